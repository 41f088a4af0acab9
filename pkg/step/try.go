package step

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/kuberepro/kuberepro/internal/evidence/script"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

// Try runs a step that may fail, and keeps its result for a check.Step.
type Try struct {
	ID        string `lang:"none"` // the name by which a check.Step reads the result; optional
	Step      scenario.Step
	KillAfter time.Duration // if set, the step is killed after this long, and has then failed
	Strict    bool          // the result is kept, but a failure is still an error
}

func (s Try) String() string {
	if s.KillAfter > 0 {
		return fmt.Sprintf("%s, killed after %s", s.Step, s.KillAfter)
	}
	return fmt.Sprint(s.Step)
}

// Declare is for the harness.
func (s Try) Declare(d *harness.Declaration) {
	if s.ID != "" {
		d.Records("id", s.ID)
	}
	d.Require("killAfter", s.KillAfter >= 0, "killAfter cannot be negative")
	d.Wraps(s.Step)
}

// HasTimeout is for the harness.
func (s Try) HasTimeout() bool { return s.KillAfter > 0 || harness.HasTimeout(s.Step) }

// Do runs the step. Unless Strict is set, it fails only if the cell is stopped or kuberepro itself fails.
func (s Try) Do(ctx context.Context, e scenario.Env) error {
	env := harness.From(e)
	output, err := s.run(ctx, env)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if errors.As(err, new(harness.OwnError)) || s.Strict && err != nil {
		return err
	}
	if err != nil && output != "" { // The error starts a line of its own.
		output = strings.TrimSuffix(output, "\n") + "\n"
	}
	if refused, ok := errors.AsType[harness.RefusedError](err); ok { // A case looks for the reporter's words.
		output += refused.Printed + "\n"
	}
	if err != nil {
		output += err.Error()
	}
	env.Record(s.ID, harness.StepResult{OK: err == nil, Output: output})
	return nil
}

func (s Try) run(ctx context.Context, env *harness.Env) (output string, err error) {
	step, err := harness.Expanded(env, s.Step) // Env.Do would drop the output, and cut a long KillAfter short.
	if err != nil {
		return "", err
	}
	killed := fmt.Errorf("it was killed after %s", s.KillAfter)
	if s.KillAfter > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, s.KillAfter, killed)
		defer cancel()
	}
	if call, ok := step.(helmCall); ok && runsHelmItself(env, call.flags()) {
		step = call.command(env)
	}
	switch command := step.(type) {
	case Command:
		if s.Strict { // Otherwise kubectl's failure may be what the case is about.
			err = command.awaitCRDConditions(ctx, env)
		}
		if err == nil {
			output, err = command.output(ctx, env)
		}
	case HelmCommand:
		output, err = command.output(ctx, env)
	default:
		err = step.Do(ctx, env)
	}
	if err != nil && ctx.Err() != nil {
		return output, killed
	}
	return output, err
}

const killAfterFunction = "" +
	`# kill_after SECONDS: kills the latest background job, and all that it started, unless it ends in that time.
kill_after() {
  local job=$! end=$((SECONDS + $1))
  while kill -0 "$job" 2>/dev/null && ((SECONDS <= end)); do sleep 0.2; done
  ! kill -KILL -- "-$job" 2>/dev/null || echo "killed after $1s"
  wait "$job"
}`

// Script is for the harness.
func (s Try) Script(sh *script.Script, env *harness.Env) {
	file := "./" + cmp.Or(s.ID, "step") // The script of check.Step reads these two files.
	ok, output := script.Join(file+".ok"), script.Join(file+".output")
	write := func() { harness.ScriptSteps(sh, env, s.Step) }
	if command, ok := s.Step.(Command); ok && !s.Strict { // As in run, kubectl starts at once.
		command, _ = harness.Expanded(env, command)
		write = func() { command.scriptCall(sh, env) }
	}
	sh.Line("echo true >" + ok)
	if s.KillAfter == 0 {
		sh.Block("{", fmt.Sprintf("} >%s 2>&1 || echo false >%s", output, ok), write)
	} else {
		sh.Use(killAfterFunction)
		sh.Block("set -m; {", fmt.Sprintf("} >%s 2>&1 </dev/null & set +m", output), write)
		sh.Line(fmt.Sprintf("kill_after %.0f >>%s || echo false >%s", math.Ceil(s.KillAfter.Seconds()), output, ok))
	}
	sh.Line("cat " + output)
}
