// Package judge turns rounds of observations into a decision. It does no I/O, reads no clock and never sees an
// expectation.
package judge

import (
	"math"
	"time"

	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

// Decision is a finding and what it rests on.
type Decision struct {
	Finding Finding
	Reason  Reason
}

// Judge turns the rounds of one watch into a decision.
type Judge struct {
	timing    scenario.Timing
	afterFix  bool
	current   streak
	rolledOut time.Duration // when the fix was last seen rolling out
	started   time.Duration // when a pod was last seen starting
	deadline  time.Duration // the timeout, or later if pods were slow to start
	overtime  bool          // the timeout has passed, and the current streak is the last chance
}

// state is what must stay the same for a streak to go on.
type state struct{ symptom, healthy, improves result.Truth }

// streak is a run of consecutive rounds with the same state.
type streak struct {
	state  state
	since  time.Duration // the end of its first round, so that a slow probe never lengthens a hold
	rounds int
}

// New starts a watch, either before any fix or after one.
func New(timing scenario.Timing, afterFix bool) *Judge {
	timing = timing.WithDefaults()
	return &Judge{timing: timing, afterFix: afterFix, deadline: timing.Timeout}
}

// longestWait is how many timeouts a watch may take while pods are starting.
const longestWait = 3

// Observe takes the next round. The decision counts only if the second result is true.
func (j *Judge) Observe(r Round) (Decision, bool) {
	now := stateOf(r)
	broken := j.current.rounds == 0 || now != j.current.state
	if broken {
		j.current = streak{state: now, since: r.End}
	}
	j.current.rounds++
	if r.Rolling {
		j.rolledOut = r.End
	}
	// While a pod starts, much looks broken that is not, and much looks fine that will break.
	if r.Starting != "" && !r.Final {
		limit := longestWait * j.timing.Timeout
		j.started, j.rolledOut = r.End, r.End
		j.deadline = max(j.deadline, min(r.End+j.timing.Within, limit))
		return j.decide(StillStarting, r), r.Start >= limit
	}
	if r.Start < j.timing.Settle {
		return Decision{}, false
	}

	expired := r.Start >= j.deadline
	if now.symptom == result.Unknown || now.healthy == result.Unknown {
		return j.decide(ProbeFailing, r), expired
	}
	since := j.current.since
	if !expired { // a case in which pods start all the time is decided in the end all the same
		since = max(since, j.started)
	}
	held := r.Final || r.Start-since >= j.timing.Hold
	// Old pods still show the symptom, so the time that a fix has to work starts when it has replaced them.
	mayLinger := j.afterFix && !r.Final && !expired && r.Start < j.rolledOut+j.timing.Within

	if now.symptom == result.True || now.healthy == result.True {
		if held && (now.symptom == result.False || !mayLinger) {
			return j.decide(heldReason(r), r), true
		}
	} else if r.Final || expired {
		switch {
		case now.improves == result.Unknown:
			return j.decide(ImprovesProbeFailing, r), expired
		case now.improves == result.False:
			return j.decide(NeitherSeen, r), true
		case held:
			return j.decide(ImprovementSeen, r), true
		}
	}

	// A state that began just before the timeout may finish its hold. One that breaks after it may not.
	if expired && j.overtime && broken {
		return j.decide(NothingLasted, r), true
	}
	j.overtime = expired
	return Decision{}, false
}

// Due returns the next time after now at which a round that saw nothing new might be decided, so that the caller need
// not look later than that.
func (j *Judge) Due(now time.Duration) time.Duration {
	due := time.Duration(math.MaxInt64)
	held := max(j.current.since, j.started) + j.timing.Hold
	for _, at := range []time.Duration{j.timing.Settle, held, j.rolledOut + j.timing.Within, j.deadline} {
		if at > now {
			due = min(due, at)
		}
	}
	return due
}

func stateOf(r Round) state {
	s := state{r.Symptom.Truth, r.Healthy.Truth, result.False}
	// The improves check matters only where neither of the others holds.
	if r.Improves != nil && s.symptom == result.False && s.healthy == result.False {
		s.improves = r.Improves.Truth
	}
	return s
}

// heldReason is for a round in which the symptom or health has lasted.
func heldReason(r Round) ReasonKind {
	switch {
	case r.Healthy.Truth == result.False:
		return SymptomSeen
	case r.Symptom.Truth == result.False:
		return HealthSeen
	default:
		return BothSeen
	}
}

func (j *Judge) decide(kind ReasonKind, r Round) Decision {
	reason := Reason{Kind: kind, Symptom: r.Symptom, Healthy: r.Healthy, Hold: j.timing.Hold, Starting: r.Starting}
	if r.Improves != nil {
		reason.Improves = *r.Improves
	}
	return Decision{Finding: kind.finding(), Reason: reason}
}
