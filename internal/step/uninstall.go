package step

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/kuberepro/kuberepro/internal/helm"
	"github.com/kuberepro/kuberepro/internal/kube"
	"github.com/kuberepro/kuberepro/internal/scenario"
)

// Uninstall is `helm uninstall`.
type Uninstall struct {
	Release Release
	Timeout time.Duration
	NoHooks bool
}

func (s Uninstall) String() string {
	text := "helm uninstall " + s.Release.Name + " --timeout " + s.Timeout.String()
	if s.NoHooks {
		text += " --no-hooks"
	}
	return text
}

// Validate insists on a timeout, without which Helm's SDK waits for a hook for ever.
func (s Uninstall) Validate() error {
	if s.Timeout <= 0 {
		return errors.New("an uninstall needs a timeout")
	}
	return nil
}

// Do uninstalls. A timeout shorter than Helm's own stands for that one only if a hook is seen to be
// failing. Otherwise the host was just slow, and that says nothing about the chart.
func (s Uninstall) Do(ctx context.Context, env *scenario.Env) error {
	err := s.Release.in(ctx, env).Uninstall(ctx, s.Timeout, s.NoHooks)
	if err == nil || s.Timeout >= helm.DefaultTimeout || !strings.Contains(err.Error(), "timed out") {
		return err
	}
	hooks, errPods := env.Cluster.Kube.Pods(ctx, kube.Query{Namespace: s.Release.Namespace, Selector: "job-name"})
	if slices.ContainsFunc(hooks, failing) {
		return err
	}
	return harnessError{errors.Join(fmt.Errorf("no hook was failing when the shortened timeout of %s ran out; is the host too busy?", s.Timeout), errPods)}
}

func failing(pod corev1.Pod) bool {
	return slices.ContainsFunc(slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses), func(c corev1.ContainerStatus) bool {
		return c.RestartCount > 0 || kube.CannotPull(c) || c.State.Terminated != nil && c.State.Terminated.ExitCode != 0
	})
}
