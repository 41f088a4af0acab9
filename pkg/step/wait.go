package step

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/kuberepro/kuberepro/internal/evidence/script"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

const defaultWaitTimeout = 5 * time.Minute

// Await waits until all its checks hold. Running out of time is an error, and never shows a bug.
type Await struct {
	Checks  scenario.Checks
	Timeout time.Duration // five minutes if zero
}

// Wait returns a step that waits up to five minutes until all the checks hold.
func Wait(checks ...scenario.Check) Await { return Await{Checks: checks} }

// UpTo returns the wait with another timeout.
func (s Await) UpTo(timeout time.Duration) Await {
	s.Timeout = timeout
	return s
}

func (s Await) String() string { return "wait until " + s.Checks.String() }

// Declare is for the harness.
func (s Await) Declare(d *harness.Declaration) { s.declareAs(d, "wait") }

func (s Await) declareAs(d *harness.Declaration, key string) {
	d.Require(key, len(s.Checks) > 0, "a wait needs at least one check")
	d.Require("timeout", s.Timeout >= 0, "the timeout cannot be negative")
	d.Checks(key, s.Checks)
}

// HasTimeout is for the harness.
func (Await) HasTimeout() bool { return true }

// timeoutError is a wait that ran out.
type timeoutError struct {
	after    time.Duration
	lastSeen string
	mistakes error // in its checks, which may be why
}

func (e timeoutError) Error() string {
	text := fmt.Sprintf("still waiting after %s; last seen: %s", e.after, e.lastSeen)
	if e.mistakes != nil {
		text += "; " + e.mistakes.Error()
	}
	return text
}

func (e timeoutError) Unwrap() error { return e.mistakes }

// Do waits. A check that could never hold, or that holds only because it looks in the wrong place, is an error.
func (s Await) Do(ctx context.Context, e scenario.Env) error {
	env := harness.From(e)
	timeout := cmp.Or(s.Timeout, env.Patience, defaultWaitTimeout)
	env.OpenWindows(ctx, s.Checks, 0, true)
	defer env.CloseWindows(s.Checks)
	for start := time.Now(); ; {
		if err := s.mistakes(ctx, env, false); err != nil {
			return err
		}
		last := env.Observe(ctx, s.Checks...)
		if last.Truth == result.True {
			return s.mistakes(ctx, env, true)
		}
		if env.Waiting != nil {
			env.Waiting(last.Seen)
		}
		if err := env.Pause(ctx); err != nil {
			return err
		}
		if time.Since(start) > timeout {
			return timeoutError{after: timeout, lastSeen: last.Seen, mistakes: s.mistakes(ctx, env, true)}
		}
	}
}

func (s Await) mistakes(ctx context.Context, env *harness.Env, deciding bool) error {
	err := env.Mistakes(ctx, s.Checks, deciding)
	if err == nil || ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return harness.OwnError{Err: err}
}

// Script is for the harness.
func (s Await) Script(sh *script.Script, env *harness.Env) {
	if s.Timeout > 0 && !sh.Pasted {
		sh.Line(fmt.Sprintf("local patience=%.0f", s.Timeout.Seconds()))
	}
	harness.ScriptChecks(sh, env, s.Checks...)
}
