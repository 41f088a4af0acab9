package trial_test

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberepro/kuberepro/internal/cluster/addon"
	"github.com/kuberepro/kuberepro/internal/cluster/fake"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

func TestALackIsNoVerdict(t *testing.T) {
	withPolicy := func(_ int, c *fake.Cluster) {
		c.Put(&networkingv1.NetworkPolicy{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "deny"}})
	}
	inBubble(t, "a policy that nothing enforces", func(f *fixture) {
		f.prepare = withPolicy
		f.Expect(f.run()).To(haveVerdict(result.Error, "NetworkPolicy shop/deny .* list network-policy under addons"))
	})
	inBubble(t, "a policy that is enforced", func(f *fixture) {
		f.prepare, f.job.Supplies.Addons = withPolicy, []string{addon.NetworkPolicy}
		f.Expect(f.run()).To(haveVerdict(result.Reproduced, "^$"))
		f.Expect(f.evidence()["repro.sh"]).To(ContainSubstring("kube-router"))
	})
	inBubble(t, "an add-on that nothing used is left out of the script", func(f *fixture) {
		f.job.Supplies.Addons = []string{addon.NetworkPolicy, addon.LoadBalancer}
		f.Expect(f.run()).To(haveVerdict(result.Reproduced, "^$"))
		f.Expect(f.evidence()["repro.sh"]).To(And(
			ContainSubstring("kind create"), Not(ContainSubstring("kube-router"))))
	})
	for _, c := range []struct {
		name    string
		ingress []corev1.LoadBalancerIngress
		verdict result.Verdict
		reason  string
	}{
		{"a balancer with no address", nil, result.Error, "the load balancer of Service shop/web was still starting"},
		{"a balancer with an address", []corev1.LoadBalancerIngress{{IP: "198.18.0.129"}}, result.Reproduced, "^$"},
	} {
		inBubble(t, c.name, func(f *fixture) {
			service := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "web"}}
			service.Spec.Type, service.Status.LoadBalancer.Ingress = corev1.ServiceTypeLoadBalancer, c.ingress
			f.prepare = func(_ int, c *fake.Cluster) { c.Put(service) }
			f.job.Supplies.Addons = []string{addon.LoadBalancer}
			f.Expect(f.run()).To(haveVerdict(c.verdict, c.reason))
		})
	}
	inBubble(t, "an add-on that is down", func(f *fixture) {
		f.prepare = func(_ int, c *fake.Cluster) {
			pod := fake.Pod("kube-system", "kube-router-1", map[string]string{addon.Label: "kube-router"})
			pod.Status.Conditions = nil
			c.Put(pod)
		}
		f.Expect(f.run()).To(haveVerdict(result.Error, "pod kube-system/kube-router-1 is not ready"))
	})
	inBubble(t, "another platform than the case requires", func(f *fixture) {
		f.Requires, f.job.Engine.Cgroups = scenario.Requirements{Cgroups: "2"}, "1"
		res := f.run()
		f.Expect(res).To(haveVerdict(result.NotRun, "requires cgroup v2, and this cell has cgroup v1"))
		f.Expect(res.Platform.Cgroups).To(Equal("1"))
		f.Expect(f.steps()).To(HaveExactElements(""))
	})
}

func TestWithNoDocumentedFixTheScriptHasTheFirstThatWorked(t *testing.T) {
	inBubble(t, "of two", func(f *fixture) {
		f.Fixes = []scenario.Fix{cure("hope", broken), cure("upgrade", fine)}
		f.Expect(outcomes(f.run())).To(HaveExactElements("hope: ineffective", "upgrade: recovered"))
		f.Expect(f.evidence()["repro.sh"]).To(ContainSubstring("also try upgrade"))
	})
}
