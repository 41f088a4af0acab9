package kube

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/kubectl/pkg/polymorphichelpers"
)

// ReadyNodes counts the nodes. One that is not ready is an error.
func (c *Client) ReadyNodes(ctx context.Context) (int, error) {
	nodes, err := c.CoreV1().Nodes().List(ctx, metav1.ListOptions{})
	if err != nil {
		return 0, err
	}
	for _, node := range nodes.Items {
		if !slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
			return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
		}) {
			return 0, fmt.Errorf("node %s is not ready", node.Name)
		}
	}
	return len(nodes.Items), nil
}

// PendingRollouts says what `kubectl rollout status` would still wait for in a namespace:
// in the named workloads, or in all of them if none is named.
func (c *Client) PendingRollouts(ctx context.Context, namespace string, names ...string) ([]string, error) {
	var pending []string
	unseen := slices.Clone(names)
	for _, kind := range []string{"Deployment.apps", "StatefulSet.apps", "DaemonSet.apps"} {
		workloads, err := c.Find(ctx, Query{Kind: kind, Namespace: namespace})
		if err != nil {
			return nil, err
		}
		for _, workload := range workloads {
			if len(names) > 0 && !slices.Contains(names, workload.GetName()) {
				continue
			}
			unseen = slices.DeleteFunc(unseen, func(name string) bool { return name == workload.GetName() })
			if status := rolloutStatus(&workload); status != "" {
				pending = append(pending, fmt.Sprintf("%s %s: %s", workload.GetKind(), workload.GetName(), status))
			}
		}
	}
	for _, name := range unseen {
		pending = append(pending, fmt.Sprintf("no workload %s in %s", name, namespace))
	}
	return pending, nil
}

// rolloutStatus is empty once every pod is of the current generation and available.
func rolloutStatus(workload *unstructured.Unstructured) string {
	viewer, err := polymorphichelpers.StatusViewerFor(workload.GroupVersionKind().GroupKind())
	if err != nil {
		return err.Error()
	}
	status, done, err := viewer.Status(workload, 0)
	scheduled, _, _ := unstructured.NestedInt64(workload.Object, "status", "desiredNumberScheduled")
	switch {
	case err != nil:
		return err.Error()
	case !done:
		return strings.TrimSpace(status)
	case workload.GetKind() == "DaemonSet" && scheduled == 0:
		return "no pod is scheduled"
	default:
		return ""
	}
}

// PullFailure is a container that cannot have its image.
type PullFailure struct{ Image, Pod, Message string }

// CannotPull reports whether a container is waiting for an image that it has failed to get.
func CannotPull(status corev1.ContainerStatus) bool {
	reasons := []string{"ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName", "ImageInspectError", "RegistryUnavailable"}
	return status.State.Waiting != nil && slices.Contains(reasons, status.State.Waiting.Reason)
}

// PullFailures lists the containers of the whole cluster that cannot have their image.
func (c *Client) PullFailures(ctx context.Context) ([]PullFailure, error) {
	pods, err := c.CoreV1().Pods(metav1.NamespaceAll).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	var failures []PullFailure
	for _, pod := range pods.Items {
		for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
			if waiting := status.State.Waiting; CannotPull(status) {
				failures = append(failures, PullFailure{status.Image, pod.Namespace + "/" + pod.Name, waiting.Reason + ": " + waiting.Message})
			}
		}
	}
	return failures, nil
}
