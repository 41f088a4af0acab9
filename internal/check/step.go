package check

import (
	"context"

	"github.com/kuberepro/kuberepro/internal/model"
	"github.com/kuberepro/kuberepro/internal/scenario"
)

// Step holds if a tried step has run since the latest trigger or fix, and its result meets Where:
// a CEL expression over `step`, which has `ok` and `output`.
type Step struct{ ID, Where string }

func (c Step) condition() condition { return condition{"step", c.Where} }

func (c Step) String() string { return "step " + c.ID + " has ended" + c.condition().String() }

// Validate compiles the expression.
func (c Step) Validate() error { return c.condition().validate() }

// Observe reads the result.
func (c Step) Observe(_ context.Context, env *scenario.Env) model.Observation {
	result, ran := env.Result(c.ID)
	if !ran {
		return model.Saw(false, "step %s has not run since the latest trigger or fix", c.ID)
	}
	holds, why, err := c.condition().in(env).holds(map[string]any{"ok": result.OK, "output": result.Output})
	if err != nil {
		return model.Failed(err)
	}
	if result.OK {
		return model.Saw(holds, "%s succeeded%s%s", c.ID, why, prefixed(": ", Quote(result.Output))).With(result.Output)
	}
	return model.Saw(holds, "%s failed%s: %s", c.ID, why, Quote(result.Output)).With(result.Output)
}

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}
