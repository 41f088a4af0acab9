package check

import (
	"context"
	"errors"
	"regexp"

	"github.com/kuberepro/kuberepro/internal/cluster/podlog"
	"github.com/kuberepro/kuberepro/internal/evidence/script"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/internal/harness/condition"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

// quoteWidth is short enough for harness.Quote to leave an excerpt whole.
const quoteWidth = 580

var logVariable = condition.Variable{Name: "log", Schema: condition.Object(condition.Fields{
	"line": condition.String, "pod": condition.String, "container": condition.String,
})}

// Log holds if a container of a selected pod has written a matching line since the latest trigger or fix.
// It needs Matches, Where or both.
//
// It reads every run of every kind of container, also in pods that are gone, except those that a fix or an earlier
// rollout has replaced. If no line matches and a part of a log is missing, it is unknown.
type Log struct {
	Namespace string `key:"namespace" default:"default" doc:"The namespace to look in."`
	Selector  string `key:"selector" doc:"A label selector for the pods, such as app=web."`
	Pod       string `key:"pod" doc:"The pod's name."`
	Container string `key:"container" doc:"The container's name. By default, all containers are read."`
	Matches   string `key:"matches" lang:"regexp" doc:"A regular expression for the line."`
	// Where is a CEL expression over log.line, log.pod and log.container.
	Where string `lang:"cel"`
}

func (c Log) what() string {
	where := logVariable.Where(c.Where).String()
	if c.Matches == "" {
		return "a line" + where
	}
	return "/" + c.Matches + "/" + where
}

func (c Log) String() string { return harness.DescribePod(c.Pod, c.Selector) + " logs " + c.what() }

// Declare is for the harness.
func (c Log) Declare(d *harness.Declaration) {
	d.Remembers()
	d.ReadsLogs()
	d.LooksAt(harness.Target{
		Kind: "Pod", Namespace: c.Namespace, Name: c.Pod, Selector: c.Selector, Container: c.Container, Required: true,
	})
	d.Selects(c.Namespace, c.Selector)
	d.Pattern("matches", c.Matches)
	d.Where(logVariable.Where(c.Where))
	if c.Matches == "" && c.Where == "" {
		d.Refuse("", "a log check needs matches or where")
	}
}

// Observe reads the logs.
func (c Log) Observe(ctx context.Context, e scenario.Env) result.Observation {
	env := harness.From(e)
	pattern, errPattern := regexp.Compile(c.Matches)
	where, errWhere := logVariable.Where(c.Where).Compile()
	if err := errors.Join(errPattern, errWhere); err != nil {
		return result.Failed(err)
	}
	query := podlog.Query{
		Namespace: c.Namespace, Pod: c.Pod, Selector: c.Selector, Container: c.Container,
		Pattern: pattern, WhereKey: c.Where,
	}
	if c.Where != "" {
		query.Where = func(line, pod, container string) (bool, error) {
			holds, _, err := where.Holds(map[string]any{"line": line, "pod": pod, "container": container})
			return holds, err
		}
	}
	match, pods, err := env.FindInLogs(ctx, query)
	switch {
	case match != nil:
		quote := harness.Quote(match.Excerpt(env.Secrets, quoteWidth))
		seen := result.Saw(true, "%s/%s logs: %s", match.Pod, match.Container, quote)
		line := match.Excerpt(env.Secrets, podlog.EvidenceWidth)
		logs := []string{"kubectl", "logs", match.Pod, "-c", match.Container}
		logs = append(logs, selectionFlags(c.Namespace, "")...)
		seen.Output = "$ " + script.Join(logs...) + "  # in part\n" + line
		return seen.With(match.Stamp + " " + line)
	case err != nil:
		return result.Failed(err)
	default:
		return result.Saw(false, "none of %d pods %s logs %s", pods, query.Pod+query.Selector, c.what())
	}
}

// Script is for the harness.
func (c Log) Script(s *script.Script, _ *harness.Env) {
	if c.Where != "" || c.Pod == "" && c.Selector == "" {
		s.Look(c.String())
		return
	}
	command := append([]string{"kubectl", "logs"}, selectionFlags(c.Namespace, c.Selector)...)
	if c.Pod != "" {
		command = append(command, c.Pod)
	}
	containers := "--all-containers"
	if c.Container != "" {
		containers = "--container=" + c.Container
	}
	s.See(c.Matches, append(command, containers, "--ignore-errors", "--tail=-1")...)
}

// Crashes returns the checks of a crash loop: a container of a selected pod has failed and been restarted at least
// twice, and has logged a line that matches the regular expression.
func Crashes(namespace, selector, matches string) scenario.Checks {
	const crashed = `object.status.containerStatuses.exists(c, ` +
		`c.restartCount >= 2 && c.lastState.terminated.exitCode != 0)`
	return scenario.Checks{
		Object{Kind: "Pod", Namespace: namespace, Selector: selector, Where: crashed},
		Log{Namespace: namespace, Selector: selector, Matches: matches},
	}
}
