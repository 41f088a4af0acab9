package check

import (
	"context"
	"fmt"

	"github.com/kuberepro/kuberepro/internal/model"
	"github.com/kuberepro/kuberepro/internal/scenario"
)

// Only asks for its checks in some cells, and holds in the others.
type Only struct {
	In     model.Range
	Checks scenario.Checks
}

func (c Only) String() string { return fmt.Sprintf("%s (only on %s)", c.Checks, c.In) }

// Children gives the checks.
func (c Only) Children() []fmt.Stringer { return scenario.Parts(c.Checks...) }

// Validate parses the range.
func (c Only) Validate() error { return c.In.Validate() }

// Observe makes the checks if the cell is in the range.
func (c Only) Observe(ctx context.Context, env *scenario.Env) model.Observation {
	if !c.In.Contains(env.Cell) {
		return model.Saw(true, "nothing more is asked outside %s", c.In)
	}
	return c.Checks.Observe(ctx, env)
}
