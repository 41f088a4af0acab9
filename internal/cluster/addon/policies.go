package addon

import (
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberepro/kuberepro/internal/cluster/kube"
)

// routers selects the pods of kube-router.
var routers = kube.Query{Namespace: metav1.NamespaceSystem, Selector: Label + "=kube-router"}

// logLines is far more than kube-router logs while it writes a node's rules.
const logLines int64 = 500

// PoliciesLag reports whether a node has yet to enforce a change to the NetworkPolicies. That takes a moment on an
// idle host, and can take longer than a case's hold on a busy one.
func PoliciesLag(ctx context.Context, client *kube.Client, stoppedNodes []string) bool {
	// Lacks sees to an add-on that does not answer.
	pods, _ := client.Pods(ctx, routers)
	return slices.ContainsFunc(pods, func(pod corev1.Pod) bool {
		if slices.Contains(stoppedNodes, pod.Spec.NodeName) {
			return false
		}
		options := &corev1.PodLogOptions{TailLines: new(logLines)}
		log, _ := client.CoreV1().Pods(pod.Namespace).GetLogs(pod.Name, options).DoRaw(ctx)
		return lags(string(log))
	})
}

// lags reads kube-router's log. A change is enforced by the first sync that starts after it and is not aborted.
func lags(log string) bool {
	var waiting, syncing bool
	for line := range strings.Lines(log) {
		switch {
		case strings.Contains(line, "] Received ") && strings.Contains(line, " network policy: "):
			waiting = true
		case strings.Contains(line, "] Starting sync of iptables"):
			waiting, syncing = false, waiting
		case strings.Contains(line, "] Aborting sync"):
			waiting = waiting || syncing
		case strings.Contains(line, "] sync iptables took"):
			syncing = false
		}
	}
	return waiting || syncing
}
