package check_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/kuberepro/kuberepro/internal/cluster/fake"
	"github.com/kuberepro/kuberepro/pkg/check"
)

func TestAnObjectIsShownByWhatItsConditionReads(t *testing.T) {
	pod, long := fake.Pod("shop", "web", nil), strings.Repeat("no room ", 20)+"left"
	pod.Status.Conditions = []corev1.PodCondition{
		{Type: "Ready", Status: "False", Message: long, ObservedGeneration: 2},
	}
	const unready = `object.status.conditions.exists(c, c.status == "False")`
	withCluster(t, func(f fixture) {
		f.Put(pod)
		seen := check.Object{Kind: "Pod", Namespace: "shop", Where: unready}.Observe(t.Context(), f.env)
		f.Expect(seen.Output).To(Equal(`$ kubectl get pod web -n shop -o yaml  # in part
kind: Pod
metadata:
  name: web
status:
  conditions:
  - message: ` + long + `
    status: "False"
    type: Ready
`))
	})
}
