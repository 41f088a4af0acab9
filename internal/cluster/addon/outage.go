package addon

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberepro/kuberepro/internal/cluster/kube"
)

// Resume replaces kube-router's pods once the API server is back, and waits for the new ones. An old pod can take a
// minute to hear of a NetworkPolicy. If it has lost its lease it never asks for it again, and so gives out no address.
func Resume(ctx context.Context, client *kube.Client) error {
	old, err := client.Pods(ctx, routers)
	if err != nil {
		return err
	}
	for _, pod := range old {
		node, err := client.CoreV1().Nodes().Get(ctx, pod.Spec.NodeName, metav1.GetOptions{})
		if err != nil {
			return err
		}
		if !kube.NodeIsReady(*node) {
			continue
		}
		if err := replace(ctx, client, pod); err != nil {
			return fmt.Errorf("replacing the add-on's %s: %w", describe("pod", &pod), err)
		}
	}
	return nil
}

func replace(ctx context.Context, client *kube.Client, old corev1.Pod) error {
	if err := client.CoreV1().Pods(old.Namespace).Delete(ctx, old.Name, metav1.DeleteOptions{}); err != nil {
		return err
	}
	return kube.Until(ctx, 250*time.Millisecond, func(ctx context.Context) error {
		pods, err := client.Pods(ctx, routers)
		if err != nil || slices.ContainsFunc(pods, func(pod corev1.Pod) bool {
			return pod.Spec.NodeName == old.Spec.NodeName && pod.Name != old.Name && kube.IsReady(pod)
		}) {
			return err
		}
		return fmt.Errorf("node %s has no new one that is ready", old.Spec.NodeName)
	})
}
