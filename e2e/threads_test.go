package e2e_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

// These errors are from threads other than the cases' own, with other names and surroundings. A model wrote them down
// and labelled them. A star marks a case whose very cause the text shows.
var fromOtherThreads = []struct{ thread, text, want string }{
	// The same cause.
	{"grafana/helm-charts#3126", `Failed to compare desired state to live state: failed to calculate diff from cache:
error calculating structured merge diff: errors: .spec.podReplacementPolicy: field not declared in schema`,
		"argocd-18778*"},
	{"argoproj/argo-cd#17358", `ComparisonError  error calculating structured merge diff: error building typed value
from live resource: .spec.podReplacementPolicy: field not declared in schema`, "argocd-18778*"},
	{"kubernetes/kubeadm#2028", `unable to fetch metrics from Kubelet w1 (10.1.2.3):
Get https://10.1.2.3:10250/stats/summary:
x509: cannot validate certificate for 10.1.2.3 because it doesn't contain any IP SANs`, "metrics-server-196*"},
	{"kubernetes-sigs/metrics-server#767", `unable to fully scrape metrics from node b:
Get "https://192.0.2.7:10250/stats":
x509: cannot validate certificate for 192.0.2.7 because it doesn't contain any IP SANs`, "metrics-server-196*"},
	{"argoproj/argo-helm#2887", `waiting for completion of hook batch/Job/cd-redis-secret-init`, "argocd-21055"},

	// The same error, from another cause.
	{"argoproj/argo-helm#2721", `Warning Failed 3m (x9 over 5m) kubelet Error: secret "argocd-redis" not found`,
		"argocd-18993"},
	{"bitnami/charts#8273", `- name: wait-for-redis
  state: {waiting: {reason: CreateContainerConfigError, message: secret "argocd-redis" not found}}`, "argocd-18993"},
	{"argoproj/argo-cd#5151", `OrphanedResourceWarning  Application has 4 orphaned resources`, "argocd-17361"},
	{"argoproj/argo-cd#13585", `error creating typedLive:
errors: .spec.podReplacementPolicy: field not declared in schema`,
		"argocd-18778"},

	// Neither.
	{"argoproj/argo-cd#16196", `ExcludedResourceWarning Resource rbac.authorization.k8s.io/ClusterRoleBinding web
is excluded in the settings`, ""},
	{"cloudnative-pg/cloudnative-pg#1698", `error calculating structured merge diff: errors: .spec.failoverDelay:
field not declared in schema`, ""},
	{"sighupio/permission-manager#93", `Failed to create pod sandbox: Get https://[10.96.0.1]:443/apis: x509:
cannot validate certificate for 10.96.0.1 because it doesn't contain any IP SANs`, ""},
	{"prometheus/prometheus#3790", `scrape_interval: 15s ... Get https://10.0.0.9:443/api/v1/pods: x509: cannot validate
certificate for 10.0.0.9 because it doesn't contain any IP SANs`, ""},
	{"a desktop program's terminal", `Terminal connection error: the websocket closed before it was established`, ""},
}

func TestErrorsFromOtherThreads(t *testing.T) {
	for _, c := range fromOtherThreads {
		NewWithT(t).Expect(strings.Join(ranked(t, c.text), " ")).To(Equal(c.want), c.thread)
	}
}

func TestACauseRanksAboveAnError(t *testing.T) {
	const text = `Error: secret "argocd-redis" not found; waiting for completion of hook batch/Job/x, for a long time;
pod argocd-redis-ha-haproxy-1: 3 node(s) didn't match pod anti-affinity rules`
	NewWithT(t).Expect(ranked(t, text)).To(HaveExactElements("argocd-18993-ha*", "argocd-21055", "argocd-18993"))
}
