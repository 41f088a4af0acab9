package step

import (
	"context"
	"fmt"
	"time"

	"github.com/kuberepro/kuberepro/internal/model"
	"github.com/kuberepro/kuberepro/internal/scenario"
)

const waitTimeout = 5 * time.Minute

// Await waits until its checks hold. Running out of time is an error, and so never a verdict.
type Await struct{ Checks scenario.Checks }

// Wait waits until all the checks hold.
func Wait(checks ...scenario.Check) Await { return Await{checks} }

func (s Await) String() string { return "wait until " + s.Checks.String() }

// Children gives the checks.
func (s Await) Children() []fmt.Stringer { return scenario.Parts(s.Checks...) }

// Do waits.
func (s Await) Do(ctx context.Context, env *scenario.Env) error {
	for start := time.Now(); ; {
		last := s.Checks.Observe(ctx, env)
		if last.Truth == model.True {
			return nil
		}
		if err := scenario.Pause(ctx); err != nil {
			return err
		}
		if time.Since(start) > waitTimeout {
			return fmt.Errorf("still waiting after %s; last seen: %s", waitTimeout, last.Seen)
		}
	}
}

// Try runs a step that may fail, and keeps its result under an ID for check.Step.
type Try struct {
	ID   string
	Step scenario.Step
}

func (s Try) String() string { return s.Step.String() }

// Children gives the step.
func (s Try) Children() []fmt.Stringer { return scenario.Parts(s.Step) }

// Do fails only if the cell has been stopped, which must not pass for the step's own failure.
func (s Try) Do(ctx context.Context, env *scenario.Env) error {
	var output string
	var err error
	if command, ok := s.Step.(Command); ok {
		output, err = command.output(ctx, env)
	} else {
		err = s.Step.Do(ctx, env)
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err != nil {
		output += err.Error()
	}
	env.Record(s.ID, scenario.StepResult{OK: err == nil, Output: output})
	return nil
}
