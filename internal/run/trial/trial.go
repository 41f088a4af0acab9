// Package trial runs one cell: it reproduces the symptom, tries the fixes, and records what it saw.
package trial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/kuberepro/kuberepro/internal/artifact"
	"github.com/kuberepro/kuberepro/internal/cluster"
	"github.com/kuberepro/kuberepro/internal/evidence"
	"github.com/kuberepro/kuberepro/internal/evidence/redact"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/internal/judge"
	"github.com/kuberepro/kuberepro/internal/plan"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

// Trial is one attempt at a cell. Each of its methods returns the cell's result so far, redacted.
type Trial struct {
	*shared
	ctx         context.Context // the clusters live on between calls, so no call has a context of its own
	hooks       Hooks
	restoreLogs func()

	mu       sync.Mutex // a worker calls Finish even if a spec that was interrupted has not yet returned
	result   result.Result
	judged   bool
	finished bool

	fixes []scenario.Fix // that it is to try itself, in order
	lanes lanes          // which try the others

	current  *testbed // nil between clusters
	next     *testbed // created ahead; no step has touched it
	control  *control // nil while no fix needs one
	wanted   int      // how many clusters it is expected to use, besides controls
	clusters int      // how many of them have been started
	controls int
	lost     error // why a cluster was lost, if one was

	ran   scenario.Steps // up to the verdict
	nodes []evidence.Node
}

// shared is what a trial has in common with its lanes.
type shared struct {
	item    plan.Item
	job     Job
	secrets *redact.Redactor
	bundle  *evidence.Bundle // nil if it could not be opened
	clock   stopwatch

	creating chan struct{} // full while a cluster is being created
	deleting errgroup.Group

	usedAddons sync.Map // their names are its keys

	records        sync.Mutex // guards the rest, and the hooks NewCluster and Kept
	numbered       int        // clusters so far
	pulled         []result.Substitution
	ourImages      map[string]string // digests by name
	officialImages map[string]string
}

// finding is a decision, and what each check saw in the round that it was made in.
type finding struct {
	judge.Decision
	checks        []result.CheckResult
	relapsedAfter time.Duration // how long a fix had helped before this, if it had
}

func (f finding) helped() bool {
	return f.Finding == judge.HealthHolds || f.Finding == judge.ImprovementHolds
}

// Start begins a trial, which has no cluster yet. Always call Finish. If the context ends first, the cell is not-run.
func Start(ctx context.Context, item plan.Item, job Job, hooks Hooks) *Trial {
	t := &Trial{
		ctx: ctx, hooks: hooks.withDefaults(), result: item.PendingResult(job.Run),
		fixes: item.FixesInOrder(), wanted: item.Clusters(),
		shared: &shared{
			item: item, job: job,
			secrets:        redact.New(job.Secrets),
			clock:          stopwatch{started: time.Now()},
			creating:       make(chan struct{}, 1),
			ourImages:      map[string]string{},
			officialImages: map[string]string{},
		},
	}
	bundle, err := evidence.Open(job.Bundle, t.secrets)
	if err != nil {
		t.result.Verdict, t.result.Reason = result.Error, err.Error()
		t.judged, t.finished = true, true
		return t
	}
	t.bundle, t.restoreLogs = bundle, redactLibraryLogs(t.secrets)
	t.learnSecrets()
	t.planLanes()
	return t
}

// Reproduce sets the case up on a fresh cluster, triggers it, and watches until there is a verdict.
// A second call only returns the result.
func (t *Trial) Reproduce() result.Result {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.reachVerdict()
	return t.snapshot()
}

// TryFix adds a fix's outcome to the result. It adds none unless the symptom was reproduced and no cluster was lost.
func (t *Trial) TryFix(fix scenario.Fix) result.Result {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.reachVerdict()
	if t.result.Verdict == result.Reproduced && !t.finished && t.ctx.Err() == nil {
		t.result.Fixes = append(t.result.Fixes, t.tryOrAwait(fix))
		if t.lost != nil {
			t.result.SetError(t.lost)
		}
	}
	return t.snapshot()
}

// Finish saves the evidence, and then deletes the clusters. A second call only returns the result.
func (t *Trial) Finish() result.Result {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.finished {
		return t.secrets.Result(t.result)
	}
	t.judged, t.finished = true, true
	defer t.restoreLogs()

	t.noteInterrupt()
	t.releaseAll()
	t.endLanes()
	t.addProvenance()
	if err := errors.Join(t.writeEnvironment(), t.writeScript(), t.bundle.Close(), t.deleting.Wait()); err != nil {
		t.result.SetError(fmt.Errorf("keeping the evidence or cleaning up failed: %w", err))
	}
	t.clock.stop(&t.result)
	return t.secrets.Result(t.result)
}

func (t *Trial) snapshot() result.Result {
	if !t.finished {
		t.noteInterrupt()
	}
	return t.secrets.Result(t.result)
}

// noteInterrupt drops what an interrupted cell has seen, since the interrupt itself may have caused it.
func (t *Trial) noteInterrupt() {
	if t.ctx.Err() != nil {
		t.result.Verdict, t.result.Reason = result.NotRun, result.Interrupted
		t.result.Observed, t.result.Message, t.result.Checks, t.result.Fixes = "", "", nil, []result.FixResult{}
	}
}

func (t *Trial) reachVerdict() {
	if t.judged {
		return
	}
	t.judged = true
	t.recordVerdict(t.guarded(func() (finding, error) { return t.reproduce("") }))
}

func (t *Trial) recordVerdict(found finding, err error) {
	t.result.Verdict, t.result.Checks = found.Finding.Verdict(), found.checks
	t.result.Reason, t.result.Observed = explain(found.Decision, err)
	t.result.Message = t.message(found.checks)
	if _, refused := errors.AsType[harness.RefusedError](err); refused {
		t.result.Verdict = result.Unsupported
	} else if errors.As(err, new(artifact.UnavailableError)) {
		t.result.Verdict = result.NotRun
	}
	if bed := t.current; bed != nil {
		if t.result.Verdict == result.OtherFailure {
			t.result.Reason += bed.warnings()
		}
		t.result.Steps = bed.performed
		t.ran = slices.Concat(t.item.Definition.Setup, t.item.Definition.Trigger)[:len(bed.performed)]
		// A fix may replace the very pods whose logs show the symptom.
		bed.dump(evidence.AtVerdict(bed.number), t.result.Verdict == result.Error)
		t.bundle.Observations(evidence.ObservationsFile, t.item.ID()+": "+string(t.result.Verdict), found.checks)
	}
	t.considerKeeping(t.result, "it is "+string(t.result.Verdict))
}

// guarded runs a case's steps and checks on the current cluster, and finds the cause of any error.
func (t *Trial) guarded(run func() (finding, error)) (finding, error) {
	found, err := withoutDelays(func() (finding, error) { return t.withoutPanic(run) })
	return found, t.diagnose(err)
}

// withoutPanic makes a panic an error of this cell alone, since steps and checks may be a user's own code.
func (t *Trial) withoutPanic(run func() (finding, error)) (found finding, err error) {
	defer func() {
		if value := recover(); value != nil {
			t.bundle.Write("panic.txt", fmt.Sprintf("%v\n\n%s", value, debug.Stack()))
			err = fmt.Errorf("a step or a check panicked: %v; its stack is in panic.txt", value)
		}
	}()
	return run()
}

// explain returns what a clear finding rests on as observed, and anything else as the reason.
func explain(decision judge.Decision, err error) (reason, observed string) {
	switch {
	case err != nil:
		return err.Error(), ""
	case decision.Finding == judge.SymptomHolds || decision.Finding == judge.HealthHolds:
		return "", decision.Reason.String()
	default:
		return decision.Reason.String(), ""
	}
}

// reproduce sets the case up on a fresh cluster, triggers it and watches. The prefix starts each line of progress.
func (t *Trial) reproduce(prefix string) (finding, error) {
	if err := t.setUp(prefix); err != nil {
		return finding{}, err
	}
	return t.current.triggerAndWatch(prefix)
}

func (t *Trial) setUp(prefix string) error {
	t.releaseCluster()
	if err := t.acquireCluster(prefix); err != nil {
		return err
	}
	if err := t.controlAhead(); err != nil {
		return err
	}
	if err := t.current.setUp(prefix); err != nil {
		return err
	}
	return errors.Join(t.createAhead(), t.prepareLanes())
}

// addProvenance records what the cell ran on, and how that differs from the reporter's world.
func (t *Trial) addProvenance() {
	supplies := t.job.Supplies
	if origin := supplies.Node.Origin; origin != nil {
		t.officialImages[origin.Name] = origin.Digest
		t.result.Images = t.officialImages
	}
	release := supplies.Releases[t.item.Version]
	t.result.ChartVersion, t.result.ProgramVersion = release.ChartVersion, release.Program
	slices.SortFunc(t.pulled, func(a, b result.Substitution) int { return cmp.Compare(a.Detail, b.Detail) })
	t.result.Substitutions = slices.Concat(
		t.item.Substitutions(), supplies.Substitutions, slices.Compact(t.pulled), cluster.Substitutions(t.job.Tunings))
}
