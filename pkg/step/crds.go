package step

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kuberepro/kuberepro/internal/cluster/kube"
	"github.com/kuberepro/kuberepro/internal/harness"
)

// A new CRD has `conditions: null` until the API server's controllers have seen it. On such an object, kubectl wait
// does not wait but fails. A wait for a CRD therefore starts only once every CRD has a condition.

var (
	waitForCRDs  = Kubectl("wait", "--for=condition=Established", "crd", "--all", "--timeout=1m")
	crdCondition = regexp.MustCompile(`(?i)--for[= ]condition=(Established|NamesAccepted)\b`)
)

const scriptAwaitCRDConditions = "for _ in {1..60}; do " +
	"[[ $(kubectl get crd -o 'custom-columns=:.status.conditions[0].type') == *'<none>'* ]] || break; sleep 1; done"

func (c Command) waitsForCRD() bool {
	return slices.Contains(c.Args, "wait") && crdCondition.MatchString(strings.Join(c.Args, " "))
}

// awaitCRDConditions does nothing unless the command waits for a CRD.
func (c Command) awaitCRDConditions(ctx context.Context, env *harness.Env) error {
	if !c.waitsForCRD() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	return kube.Until(ctx, 500*time.Millisecond, func(ctx context.Context) error {
		crds, err := env.Cluster.Kube().Find(ctx, kube.Query{Kind: "CustomResourceDefinition"})
		for _, crd := range crds {
			if conditions, _, _ := unstructured.NestedSlice(crd.Object, "status", "conditions"); len(conditions) == 0 {
				return fmt.Errorf("the CRD %s has no conditions yet", crd.GetName())
			}
		}
		return err
	})
}
