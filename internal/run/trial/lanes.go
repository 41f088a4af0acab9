package trial

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

// lane tries the fixes that share a later cluster, beside those on the first. It does on that cluster just what the
// trial would have done there later, so nothing waits between a set-up and its watch.
type lane struct {
	trial  *Trial
	cancel context.CancelFunc

	stages   chan string // what it has announced, for the goroutine that asks for an outcome
	outcomes map[string]chan laneOutcome
	awaited  atomic.Bool
}

type laneOutcome struct {
	result.FixResult
	lost error
}

// lanes is all of a trial's. The first cluster holds a place too, until its own fixes have been tried.
type lanes struct {
	all       []*lane
	started   bool
	places    chan struct{}
	freeFirst func()
	running   sync.WaitGroup
}

// planLanes gives a lane to each group of fixes that is expected to need a new cluster, if the host has room.
func (t *Trial) planLanes() {
	groups := t.item.FixGroups()
	if t.job.Lanes == 0 || len(groups) == 1 {
		return
	}
	t.fixes, t.wanted = groups[0], 1
	for _, fixes := range groups[1:] {
		l := &lane{stages: make(chan string, 256), outcomes: map[string]chan laneOutcome{}}
		for _, fix := range fixes {
			l.outcomes[fix.Name] = make(chan laneOutcome, 1)
		}
		l.trial = &Trial{shared: t.shared, hooks: l.hooks(t.hooks), fixes: fixes, wanted: 1}
		l.trial.ctx, l.cancel = context.WithCancel(t.ctx)
		t.lanes.all = append(t.lanes.all, l)
	}
}

func (l *lane) hooks(own Hooks) Hooks {
	hooks := own
	hooks.Progress = func(doing string) {
		select {
		case l.stages <- doing:
		default: // The timeline has it.
		}
	}
	hooks.Waiting = func(text string) {
		if l.awaited.Load() {
			own.Waiting(text)
		}
	}
	return hooks
}

// prepareLanes has the clusters created for the lanes that will start first.
func (t *Trial) prepareLanes() (err error) {
	if t.lanes.started {
		return nil
	}
	for _, l := range t.lanes.all[:min(t.job.Lanes, len(t.lanes.all))] {
		err = errors.Join(err, l.trial.createAhead(), l.trial.controlAhead())
	}
	return err
}

// startLanes is called once the symptom has been reproduced. The lanes start in order, as places become free.
func (t *Trial) startLanes() {
	s := &t.lanes
	if s.started || len(s.all) == 0 {
		return
	}
	s.started, s.places = true, make(chan struct{}, t.job.Lanes+1)
	s.places <- struct{}{}
	s.freeFirst = sync.OnceFunc(func() { <-s.places })
	s.running.Go(func() {
		for _, l := range s.all {
			s.places <- struct{}{}
			s.running.Go(func() {
				defer func() { <-s.places }()
				l.work()
			})
		}
	})
}

func (l *lane) work() {
	t := l.trial
	for _, fix := range t.fixes {
		if t.lost == nil && t.ctx.Err() == nil {
			tried := t.reachOutcome(fix)
			l.outcomes[fix.Name] <- laneOutcome{tried, t.lost}
		}
		close(l.outcomes[fix.Name])
	}
	t.releaseAll()
}

// tryOrAwait returns a fix's outcome from its lane, if it has one that got so far, and otherwise tries it.
func (t *Trial) tryOrAwait(fix scenario.Fix) result.FixResult {
	t.startLanes()
	i := slices.IndexFunc(t.lanes.all, func(l *lane) bool { return l.outcomes[fix.Name] != nil })
	if i < 0 {
		return t.reachOutcome(fix)
	}
	t.releaseAll()
	t.lanes.freeFirst()
	l := t.lanes.all[i]
	l.awaited.Store(true)
	defer l.awaited.Store(false)
	for {
		select {
		case doing := <-l.stages:
			t.hooks.Progress(doing)
		case outcome, ok := <-l.outcomes[fix.Name]:
			for range len(l.stages) { // It may have ended before anyone asked.
				t.hooks.Progress(<-l.stages)
			}
			if !ok {
				return t.reachOutcome(fix)
			}
			t.lost = outcome.lost
			return outcome.FixResult
		}
	}
}

// endLanes stops the lanes whose outcomes nobody has asked for, and waits until all have let go of their clusters.
func (t *Trial) endLanes() {
	for _, l := range t.lanes.all {
		last := l.trial.fixes[len(l.trial.fixes)-1].Name
		if !slices.ContainsFunc(t.result.Fixes, func(tried result.FixResult) bool { return tried.Name == last }) {
			l.cancel()
		}
	}
	t.lanes.running.Wait()
	for _, l := range t.lanes.all {
		l.trial.releaseAll() // if it never started
		l.cancel()
	}
}
