package check

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kuberepro/kuberepro/internal/cluster/kube"
	"github.com/kuberepro/kuberepro/internal/evidence/script"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

const samplingInterval = 500 * time.Millisecond

// Window holds if its check holds at any time within a period, or with Never if it holds at no time. It is unknown
// until the check has held or the period is over.
//
// The period starts with the trigger, or with the step that waits for the window, and ends Within after it.
// It lasts longer if what the check looks at comes later. With Never it is unknown while there is nothing to look at.
// An [Object] or an [Event] is watched, so no state is missed. Any other check is made twice a second.
type Window struct {
	Check  scenario.Check
	Within time.Duration
	Never  bool
}

// watchable is a check that looks at objects one at a time.
type watchable interface {
	fmt.Stringer
	query() kube.Query
	evaluate(ctx context.Context, env *harness.Env, object unstructured.Unstructured) result.Observation
}

func (c Window) String() string {
	if c.Never {
		return fmt.Sprintf("never in %s: %s", c.Within, c.Check)
	}
	return fmt.Sprintf("at some time in %s: %s", c.Within, c.Check)
}

// Declare is for the harness.
func (c Window) Declare(d *harness.Declaration) {
	d.Require("", c.Within > 0, "a window needs a length, such as 30s")
	_, watched := c.Check.(watchable)
	d.Window(harness.Windowed{Check: c, Length: c.Within, Never: c.Never, Sampled: !watched, Follow: c.follow}, c.Check)
}

func (c Window) follow(ctx context.Context, env *harness.Env, report func(result.Observation)) {
	ticks := time.Tick(samplingInterval)
	for ctx.Err() == nil {
		if watched, ok := c.Check.(watchable); ok {
			report(result.Failed(watch(ctx, env, watched, report)))
		} else {
			report(env.Observe(ctx, c.Check))
		}
		select {
		case <-ticks:
		case <-ctx.Done():
		}
	}
}

// watch returns why the watch ended or could not start.
func watch(ctx context.Context, env *harness.Env, check watchable, report func(result.Observation)) error {
	check, err := harness.Expanded(env, check) // A step of the trigger may still set a variable.
	if event, isEvent := check.(Event); isEvent && err == nil {
		check, err = event.resolved(ctx, env)
	}
	if err != nil {
		return err
	}
	// An object for which the condition cannot be evaluated is a gap, whatever is seen of others meanwhile.
	failing := map[string]result.Observation{}
	return env.Cluster.Kube().Watch(ctx, check.query(),
		func() { report(result.Saw(false, "no %s", check.query())) },
		func(object unstructured.Unstructured, gone bool) {
			seen := check.evaluate(ctx, env, object)
			delete(failing, object.GetName())
			switch {
			case seen.Truth == result.Unknown && gone:
				seen = result.Saw(false, "%s %s has gone", object.GetKind(), object.GetName())
			case seen.Truth == result.Unknown:
				failing[object.GetName()] = seen
			}
			if seen.Truth == result.False && len(failing) > 0 {
				seen = failing[slices.Min(slices.Collect(maps.Keys(failing)))]
			}
			report(seen)
		})
}

// Observe returns what has been seen so far.
func (c Window) Observe(_ context.Context, env scenario.Env) result.Observation {
	window := harness.From(env).Window(c)
	if window == nil {
		return result.Failed(errors.New("its window is not open"))
	}
	seen := window.Ever()
	seen.Parts = nil
	if c.Never && seen.Truth != result.Unknown {
		return result.Saw(seen.Truth == result.False, "%s", seen.Seen).With(seen.Raw)
	}
	return seen
}

// Script is for the harness.
func (c Window) Script(s *script.Script, env *harness.Env) {
	object, isObject := c.Check.(Object)
	object, _ = harness.Expanded(env, object) // Validate has reported an unknown variable.
	terms, rest := objectVariable.Where(object.Where).Terms()
	switch {
	case c.Never:
		s.Look(env.Sentence(c))
	case !isObject || len(terms) == 0 || len(rest) > 0:
		harness.ScriptChecks(s, env, c.Check)
	default: // The script watches too, so that it does not miss a short state.
		exact := len(terms) == 1 // Several may have held at different times.
		for _, t := range terms {
			// kubectl follows a range only for a watch's first event, so the items of a list share a line.
			if strings.Contains(t.Path, "[*]") || strings.Contains(t.Path, "[?") {
				t.Pattern, exact = strings.TrimSuffix(strings.TrimPrefix(t.Pattern, "^"), "$"), false
			}
			timeout, format := "--request-timeout="+c.Within.String(), "jsonpath={"+t.Path+`}{"\n"}`
			s.See(t.Pattern, kubectlGet(object.query(), "--watch", timeout, "-o", format)...)
		}
		if !exact {
			s.Look(env.Sentence(c))
		}
	}
}
