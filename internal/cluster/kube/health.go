package kube

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ReadyNodes returns the number of nodes, or an error if one is not ready that is not among the excused.
func (c *Client) ReadyNodes(ctx context.Context, excused ...string) (int, error) {
	nodes, err := c.CoreV1().Nodes().List(ctx, metav1.ListOptions{})
	if err != nil {
		return 0, err
	}
	for _, node := range nodes.Items {
		if !slices.Contains(excused, node.Name) && !NodeIsReady(node) {
			return 0, fmt.Errorf("node %s is not ready", node.Name)
		}
	}
	return len(nodes.Items), nil
}

// NodeIsReady reports whether a node has the condition Ready.
func NodeIsReady(node corev1.Node) bool {
	return slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
		return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
	})
}

// PullFailure is a container that cannot pull its image.
type PullFailure struct{ Image, Pod, Message string }

// CannotPull reports whether a container is waiting for an image that it has failed to get.
func CannotPull(status corev1.ContainerStatus) bool {
	reasons := []string{
		"ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName", "ImageInspectError",
		"RegistryUnavailable",
	}
	return status.State.Waiting != nil && slices.Contains(reasons, status.State.Waiting.Reason)
}

// PullFailures lists the containers of the whole cluster that cannot pull their image.
func (c *Client) PullFailures(ctx context.Context) ([]PullFailure, error) {
	pods, err := c.CoreV1().Pods(metav1.NamespaceAll).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	var failures []PullFailure
	for i := range pods.Items {
		failures = append(failures, PullFailuresOf(&pods.Items[i])...)
	}
	return failures, nil
}

// PullFailuresOf lists the containers of one pod that cannot pull their image.
func PullFailuresOf(pod *corev1.Pod) (failures []PullFailure) {
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if CannotPull(status) {
			failures = append(failures, PullFailure{
				Image:   status.Image,
				Pod:     pod.Namespace + "/" + pod.Name,
				Message: status.State.Waiting.Reason + ": " + status.State.Waiting.Message,
			})
		}
	}
	return failures
}
