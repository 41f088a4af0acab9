package model

import (
	"cmp"
	"fmt"
	"time"
)

// Timing is how long a case is watched. A zero field takes its default.
type Timing struct {
	Hold    time.Duration // how long a state must last to count; 10 s
	Settle  time.Duration // the bug's own latency, before which nothing is decided; 0 s
	Within  time.Duration // how long the symptom may linger after a fix; 30 s
	Timeout time.Duration // when "neither" is decided; 3 min
}

// WithDefaults fills in the zero fields.
func (t Timing) WithDefaults() Timing {
	t.Hold = cmp.Or(t.Hold, 10*time.Second)
	t.Within = cmp.Or(t.Within, 30*time.Second)
	t.Timeout = cmp.Or(t.Timeout, 3*time.Minute)
	return t
}

// Validate refuses a timing under which some finding could never be made.
func (t Timing) Validate() error {
	t = t.WithDefaults()
	if min(t.Hold, t.Settle, t.Within, t.Timeout) < 0 {
		return fmt.Errorf("a duration is negative in %+v", t)
	}
	if longest := max(t.Hold, t.Settle, t.Within); t.Timeout < longest {
		return fmt.Errorf("the timeout (%s) is shorter than the longest of hold, settle and within (%s)", t.Timeout, longest)
	}
	return nil
}

// Decision is a finding and what it rests on.
type Decision struct {
	Finding Finding
	Reason  string
}

// Judge turns the rounds of one watch into a decision. It never sees an expectation.
type Judge struct {
	timing   Timing
	afterFix bool
	current  streak
	landed   time.Duration // when the fix was last seen rolling out
	overtime bool          // the timeout has passed, and the current streak is the last chance
}

// state is what must stay the same for a streak to go on.
type state struct{ symptom, healthy, improves Truth }

type streak struct {
	state  state
	since  time.Duration // the end of its first round, so that a slow probe never lengthens a hold
	rounds int
}

// NewJudge starts a watch, either before any fix or after one.
func NewJudge(timing Timing, afterFix bool) *Judge {
	return &Judge{timing: timing.WithDefaults(), afterFix: afterFix}
}

// Observe takes the next round and reports whether it settles the matter.
func (j *Judge) Observe(r Round) (Decision, bool) {
	now := stateOf(r)
	broken := j.current.rounds == 0 || now != j.current.state
	if broken {
		j.current = streak{state: now, since: r.End}
	}
	j.current.rounds++
	if r.Rolling {
		j.landed = r.End
	}
	if r.Start < j.timing.Settle {
		return Decision{}, false
	}

	expired := r.Start >= j.timing.Timeout
	if now.symptom == Unknown || now.healthy == Unknown {
		return Decision{Inconclusive, "a probe was still failing at the timeout: " + describe(r)}, expired
	}
	held := r.Final || r.Start-j.current.since >= j.timing.Hold
	// Old pods show the old symptom, so the time for lingering starts when the fix has replaced them.
	mayLinger := j.afterFix && !r.Final && !expired && r.Start < j.landed+j.timing.Within

	if now.symptom == True || now.healthy == True {
		if held && (now.symptom == False || !mayLinger) {
			return decideHeld(r), true
		}
	} else if r.Final || expired {
		switch {
		case now.improves == Unknown:
			return Decision{Inconclusive, "the improves check was still failing at the timeout: " + r.Improves.Seen}, expired
		case now.improves == False:
			return Decision{NeitherHolds, describe(r)}, true
		case held:
			return Decision{ImprovementHolds, r.Improves.Seen + "; not healthy: " + r.Healthy.Seen}, true
		}
	}

	// A state that began just before the timeout may finish its hold. One that breaks after it may not.
	if expired && j.overtime && broken {
		return Decision{NeitherHolds, fmt.Sprintf("no state lasted %s; last %s", j.timing.Hold, describe(r))}, true
	}
	j.overtime = expired
	return Decision{}, false
}

func stateOf(r Round) state {
	s := state{r.Symptom.Truth, r.Healthy.Truth, False}
	// The improves check matters only where neither of the others holds.
	if r.Improves != nil && s.symptom == False && s.healthy == False {
		s.improves = r.Improves.Truth
	}
	return s
}

func decideHeld(r Round) Decision {
	switch {
	case r.Healthy.Truth == False:
		return Decision{SymptomHolds, r.Symptom.Seen}
	case r.Symptom.Truth == False:
		return Decision{HealthHolds, r.Healthy.Seen}
	default:
		return Decision{Inconclusive, "the checks do not tell the states apart: " + describe(r)}
	}
}

func describe(r Round) string {
	return fmt.Sprintf("symptom %s (%s); healthy %s (%s)", r.Symptom.Truth, r.Symptom.Seen, r.Healthy.Truth, r.Healthy.Seen)
}
