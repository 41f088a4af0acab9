package kube

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/tools/remotecommand"
	"k8s.io/client-go/util/exec"
)

// Pods lists the selected pods that are not being deleted.
func (c *Client) Pods(ctx context.Context, q Query) ([]corev1.Pod, error) {
	pods, err := c.CoreV1().Pods(cmp.Or(q.Namespace, metav1.NamespaceDefault)).List(ctx, q.options())
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool { return pod.DeletionTimestamp != nil }), nil
}

// ReadyPod gives the newest ready pod that is selected, or nil if there is none.
func (c *Client) ReadyPod(ctx context.Context, q Query) (*corev1.Pod, error) {
	pods, err := c.Pods(ctx, q)
	pods = slices.DeleteFunc(pods, func(pod corev1.Pod) bool {
		return !slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
			return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
		})
	})
	if len(pods) == 0 {
		return nil, err
	}
	newest := slices.MaxFunc(pods, func(a, b corev1.Pod) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) })
	return &newest, nil
}

// HasRun reports whether a container has started at least once, and so has a log.
func HasRun(status corev1.ContainerStatus) bool {
	return status.State.Waiting == nil || status.LastTerminationState.Terminated != nil
}

const longestLogLine = 1 << 20

// LogLine is a line of a container's log.
type LogLine struct{ Stamp, Text string }

// FindInLog gives the first line that matches, of those that a container's latest run has written since a moment.
func (c *Client) FindInLog(ctx context.Context, pod *corev1.Pod, container string, since time.Time, wanted func(string) (bool, error)) (*LogLine, error) {
	// The API cuts at whole seconds, so the timestamps make the exact cut.
	options := &corev1.PodLogOptions{Container: container, Timestamps: true, SinceTime: &metav1.Time{Time: since}}
	stream, err := c.CoreV1().Pods(pod.Namespace).GetLogs(pod.Name, options).Stream(ctx)
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	scanner := bufio.NewScanner(stream)
	scanner.Buffer(nil, longestLogLine)
	for scanner.Scan() {
		stamp, line, _ := strings.Cut(scanner.Text(), " ")
		if at, err := time.Parse(time.RFC3339Nano, stamp); err != nil || at.Before(since) {
			continue
		}
		if found, err := wanted(line); err != nil {
			return nil, err
		} else if found {
			return &LogLine{stamp, line}, nil
		}
	}
	return nil, scanner.Err()
}

// Exec runs a command in a container. The error is for a command that could not be run, not for one that failed.
func (c *Client) Exec(ctx context.Context, pod *corev1.Pod, container string, command []string) (output string, ok bool, err error) {
	url := c.CoreV1().RESTClient().Post().Namespace(pod.Namespace).Resource("pods").Name(pod.Name).SubResource("exec").
		VersionedParams(&corev1.PodExecOptions{Container: container, Command: command, Stdout: true, Stderr: true}, scheme.ParameterCodec).URL()
	executor, err := remotecommand.NewSPDYExecutor(c.config, http.MethodPost, url)
	if err != nil {
		return "", false, err
	}
	var stdout, stderr bytes.Buffer
	err = executor.StreamWithContext(ctx, remotecommand.StreamOptions{Stdout: &stdout, Stderr: &stderr})
	if exit, exited := errors.AsType[exec.ExitError](err); err != nil && (!exited || !exit.Exited()) {
		return "", false, err
	}
	return strings.TrimSpace(stdout.String() + stderr.String()), err == nil, nil
}

// LastSeen is when an event last happened, whichever API wrote it.
func LastSeen(event corev1.Event) time.Time {
	if event.Series != nil {
		return event.Series.LastObservedTime.Time
	}
	return cmp.Or(event.LastTimestamp.Time, event.EventTime.Time)
}
