package trial

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/kuberepro/kuberepro/internal/evidence"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/internal/judge"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

// errDelayed is for a watch whose logs, events, step results or windows may show no more than the wait for an image.
var errDelayed = errors.New("pods had to wait for the download of an image while the checks were observed")

// watch is one series of rounds that ends in a decision.
type watch struct {
	prefix string        // starts each line of progress
	fix    *scenario.Fix // nil before any fix
	timing scenario.Timing
	// amend may change a round before the judge sees it.
	amend func(*judge.Round)
}

func (t *Trial) newWatch(prefix string, fix *scenario.Fix) watch {
	return watch{prefix: prefix, fix: fix, timing: t.item.Timing(fix != nil), amend: func(*judge.Round) {}}
}

// triggerAndWatch runs the trigger and watches, with no fix in effect.
func (b *testbed) triggerAndWatch(prefix string) (finding, error) {
	if err := b.trigger(prefix); err != nil {
		return finding{}, err
	}
	b.asSetUp = b.beforeFix == nil
	return b.watchForSymptom(prefix)
}

func (b *testbed) watchForSymptom(prefix string) (finding, error) {
	found, err := b.watch(b.trial.newWatch(prefix, nil))
	b.hasSymptom = err == nil && found.Finding == judge.SymptomHolds
	b.hadSymptom = b.hadSymptom || b.hasSymptom
	return found, err
}

// watch makes rounds of observations until the judge decides.
func (b *testbed) watch(w watch) (finding, error) {
	b.announce(w.prefix + "watching")
	defer b.phase(result.Watching)()
	c := b.trial.item.Definition
	checks := c.Watched(w.fix)
	// With no trigger after a fix, what a window saw at once might be the symptom lingering.
	var windowDelay time.Duration
	if w.fix != nil && !b.triggered && !w.fix.NoTrigger {
		windowDelay = c.Timing.WithDefaults().Within
	}
	b.env.OpenWindows(b.ctx, checks, windowDelay, true)

	rules, start := judge.New(w.timing, w.fix != nil), time.Now()
	for {
		if b.trial.hooks.Abandon() {
			return finding{}, errAbandoned
		}
		if err := b.env.Mistakes(b.ctx, checks, false); err != nil {
			return finding{}, err
		}
		round := b.observe(w, start)
		if !b.isControl { // which reports its last round alone
			b.record(evidence.Entry{Round: &round})
			b.tellWaiting(awaited(round, w))
			b.tellAnswers(round)
		}

		// A pod that waits for a download shows many symptoms, so nothing seen until then counts.
		if b.cluster.Mirror().Delayed(start) {
			rules, start = judge.New(w.timing, w.fix != nil), time.Now()
		} else if decision, decided := rules.Observe(round); decided && !b.needsLonger(w, decision, round) {
			if err := b.checkEvidence(checks); err != nil {
				return finding{}, err
			}
			decision.Reason.Past = harness.Remembers(c.Symptom...)
			b.lastChecks = b.trial.forReaders(round.CheckResults())
			return finding{Decision: decision, checks: b.lastChecks}, nil
		}
		if err := b.env.PauseAtMost(b.ctx, rules.Due(round.Start)-time.Since(start)); err != nil {
			return finding{}, err
		}
	}
}

// checkEvidence must pass before a decision counts.
func (b *testbed) checkEvidence(checks scenario.Checks) error {
	if err := b.checkHealth(); err != nil {
		return err
	}
	b.noteAddons()
	if err := b.lacks(); err != nil {
		return cmp.Or(context.Cause(b.ctx), err)
	}
	if harness.Remembers(checks...) && b.cluster.Mirror().Delayed(b.env.Since(b.ctx)) {
		return errDelayed
	}
	return b.env.Mistakes(b.ctx, checks, true)
}

// observe makes one round of a watch that began at start.
func (b *testbed) observe(w watch, start time.Time) judge.Round {
	c, round := b.trial.item.Definition, judge.Round{Start: time.Since(start)}
	// Final is asked first, so that the checks after it see the final state and no earlier one.
	round.Final = b.env.Observe(b.ctx, c.Final...).Truth == result.True
	round.Rolling = w.fix != nil && !b.isControl && b.isRollingOut()
	round.Starting = cmp.Or(b.startingPod(round.Start >= w.timing.Timeout), b.startingAddon())
	round.Symptom = b.env.Observe(b.ctx, c.Symptom...)
	round.Healthy = b.env.Observe(b.ctx, c.Healthy...)
	if w.fix != nil && len(w.fix.Improves) > 0 {
		round.Improves = new(b.env.Observe(b.ctx, w.fix.Improves...))
	}
	w.amend(&round)
	round.End = time.Since(start)
	return round
}

// delayedClusters is how many clusters in a row may have to wait for a download. A later one can need an image that an
// earlier one never came to.
const delayedClusters = 3

// withoutDelays starts over if a download has spoilt the observations, whatever they showed. The image is in the cache
// by then. The function must take a fresh cluster each time.
func withoutDelays(run func() (finding, error)) (found finding, err error) {
	for range delayedClusters {
		if found, err = run(); !errors.Is(err, errDelayed) {
			break
		}
	}
	return found, err
}
