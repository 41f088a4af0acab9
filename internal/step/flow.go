package step

import (
	"context"
	"errors"
	"fmt"
	"strings"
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

// Only runs a step in some cells, and does nothing in the others.
type Only struct {
	In   model.Range
	Step scenario.Step
}

func (s Only) String() string {
	return fmt.Sprintf("%s (only on %s)", s.Step, strings.TrimSpace(s.In.Version+" "+s.In.Kubernetes))
}

// Children gives the step.
func (s Only) Children() []fmt.Stringer { return scenario.Parts(s.Step) }

// Validate parses the range.
func (s Only) Validate() error { return s.In.Validate() }

// Do runs the step if the cell is in the range.
func (s Only) Do(ctx context.Context, env *scenario.Env) error {
	if !s.In.Contains(env.Cell) {
		return nil
	}
	return s.Step.Do(ctx, env)
}

// Try runs a step that may fail, and keeps its result under an ID for check.Step.
type Try struct {
	ID   string
	Step scenario.Step
}

func (s Try) String() string { return s.Step.String() }

// Children gives the step.
func (s Try) Children() []fmt.Stringer { return scenario.Parts(s.Step) }

// harnessError is trouble of ours within a step.
type harnessError struct{ error }

// Do fails only for trouble of ours or a stopped cell, which must not pass for the step's own failure.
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
	if errors.As(err, new(harnessError)) {
		return err
	}
	if err != nil {
		output += err.Error()
	}
	env.Record(s.ID, scenario.StepResult{OK: err == nil, Output: output})
	return nil
}
