package check

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kuberepro/kuberepro/internal/kube"
	"github.com/kuberepro/kuberepro/internal/model"
	"github.com/kuberepro/kuberepro/internal/scenario"
	"github.com/kuberepro/kuberepro/internal/script"
)

// Log holds if a container of a selected pod has written a matching line since the latest trigger or fix.
type Log struct {
	Namespace, Selector string
	Matches             string // a regular expression
}

func (c Log) String() string { return fmt.Sprintf("a pod %s logs /%s/", c.Selector, c.Matches) }

// Validate compiles the expression.
func (c Log) Validate() error {
	if c.Matches == "" {
		return errors.New("a log check needs something to match")
	}
	_, err := regexp.Compile(c.Matches)
	return err
}

// Observe reads the logs.
func (c Log) Observe(ctx context.Context, env *scenario.Env) model.Observation {
	wanted, err := regexp.Compile(c.Matches)
	if err != nil {
		return model.Failed(err)
	}
	selector := env.Expand(c.Selector)
	pods, err := env.Cluster.Kube.Pods(ctx, env.Expand(c.Namespace), selector)
	for _, pod := range pods {
		for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
			if !kube.HasRun(container) {
				continue
			}
			line, errLog := env.Cluster.Kube.FindInLog(ctx, &pod, container.Name, env.Since(), wanted)
			if line != nil {
				return model.Saw(true, "%s/%s logs: %s", pod.Name, container.Name, Quote(line.Text)).With(line.Stamp + " " + line.Text)
			}
			err = errors.Join(err, errLog)
		}
	}
	if err != nil {
		return model.Failed(err)
	}
	return model.Saw(false, "none of %d pods %s logs /%s/", len(pods), selector, c.Matches)
}

// Crashes gives the checks of a crash loop: a container of a selected pod has failed and been restarted, and logs a matching line.
func Crashes(namespace, selector, matches string) scenario.Checks {
	return scenario.Checks{
		Object{Kind: "Pod", Namespace: namespace, Selector: selector,
			Where: `object.status.containerStatuses.exists(c, c.restartCount >= 2 && c.lastState.terminated.exitCode != 0)`},
		Log{Namespace: namespace, Selector: selector, Matches: matches},
	}
}

// Exec holds if a command, run in a ready pod, succeeds and prints something.
type Exec struct {
	Namespace, Selector, Container string
	Command                        []string
	Prints                         string
}

func (c Exec) String() string {
	return fmt.Sprintf("%s, run in a pod %s, prints %q", script.Join(c.Command...), c.Selector, c.Prints)
}

// Observe runs the command.
func (c Exec) Observe(ctx context.Context, env *scenario.Env) model.Observation {
	selector := env.Expand(c.Selector)
	pod, err := env.Cluster.Kube.ReadyPod(ctx, env.Expand(c.Namespace), selector)
	if err != nil {
		return model.Failed(err)
	}
	if pod == nil {
		return model.Saw(false, "no pod %s is ready", selector)
	}
	output, ok, err := env.Cluster.Kube.Exec(ctx, pod, c.Container, c.Command)
	if err != nil {
		return model.Failed(err)
	}
	return model.Saw(ok && strings.Contains(output, c.Prints), "%s answers: %s", pod.Name, Quote(output)).
		With("$ " + script.Join(c.Command...) + "\n" + output)
}
