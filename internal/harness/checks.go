package harness

import (
	"context"
	"strings"
	"time"

	"github.com/kuberepro/kuberepro/internal/evidence/redact"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

const (
	checkTimeout = 30 * time.Second
	longestQuote = 600
)

// Observe is false if any check is false, and otherwise unknown if any is unknown. It stops at the first that is
// false, so cheap checks should come first. An empty list is false, because nothing was observed.
func (e *Env) Observe(ctx context.Context, checks ...scenario.Check) result.Observation {
	var seen, failures []string
	var parts []result.CheckResult
	for _, check := range checks {
		e.rounds.reach(check)
		observation := e.observeOne(ctx, check)
		parts = append(parts, observation.Parts...)
		switch observation.Truth {
		case result.False:
			return result.Observation{Truth: result.False, Seen: observation.Seen, Parts: parts}
		case result.True:
			seen = append(seen, observation.Seen)
		default:
			failures = append(failures, e.Describe(check)+": "+observation.Seen)
		}
	}
	if len(failures) > 0 {
		return result.Observation{Truth: result.Unknown, Seen: strings.Join(failures, "; "), Parts: parts}
	}
	all := result.Saw(len(checks) > 0, "%s", strings.Join(seen, "; "))
	all.Parts = parts
	return all
}

// Glance makes a check only to show its answer. No decision rests on it.
func (e *Env) Glance(ctx context.Context, check scenario.Check) []result.CheckResult {
	return e.observeOne(ctx, check).Parts
}

// ObserveInner is Observe for a check that stands for another, and passes on all that the other saw.
func (e *Env) ObserveInner(ctx context.Context, check scenario.Check) result.Observation {
	e.rounds.reach(check)
	return e.observeOne(ctx, check)
}

// observeOne returns an observation that has at least one part.
func (e *Env) observeOne(ctx context.Context, check scenario.Check) result.Observation {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	expanded, err := Expanded(e, check)
	var o result.Observation
	if err != nil {
		o = result.Failed(err)
	} else {
		o = expanded.Observe(ctx, e)
	}
	if len(o.Parts) == 0 {
		o.Parts = []result.CheckResult{{
			Check: e.Describe(check), Says: e.Sentence(check),
			Truth: o.Truth, Seen: o.Seen, Raw: o.Raw, Output: o.Output,
		}}
	}
	return o
}

// Quote shortens what a cluster said to one line of a message.
func Quote(text string) string {
	text, cut := redact.Cut(strings.Join(strings.Fields(text), " "), longestQuote)
	if cut {
		return text + " ..."
	}
	return text
}

// DescribePod names the pod that a check selects, for a message.
func DescribePod(name, selector string) string {
	if name != "" {
		return "pod " + name
	}
	return strings.TrimSpace("a pod " + selector)
}
