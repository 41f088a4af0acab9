// Package trial runs one cell: it reproduces the symptom, tries the fixes, and says what it saw.
package trial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/kuberepro/kuberepro/internal/engine"
	"github.com/kuberepro/kuberepro/internal/evidence"
	"github.com/kuberepro/kuberepro/internal/model"
	"github.com/kuberepro/kuberepro/internal/plan"
	"github.com/kuberepro/kuberepro/internal/scenario"
	"github.com/kuberepro/kuberepro/internal/step"
	"github.com/kuberepro/kuberepro/internal/supply"
)

// Job is what a cell runs with. It is plain data, so that a worker can be handed it.
type Job struct {
	Run       string          `json:"run"`
	Supplies  supply.Supplies `json:"supplies"`
	Engine    engine.Engine   `json:"engine"`
	NodeImage string          `json:"nodeImage"`
	Prefix    string          `json:"prefix"`   // of the cell's cluster names
	StateDir  string          `json:"stateDir"` // for its kubeconfigs and sockets
	Bundle    string          `json:"bundle"`   // the folder of its evidence
}

var errAlreadySet = errors.New("the set-up already has it")

type trial struct {
	plan.Item
	job      Job
	bundle   *evidence.Bundle
	progress func(string)

	site     *site // the current cluster, if any
	clusters int
	pulled   []model.Substitution
}

// Run runs the cell, and deletes its clusters. If the context ends first, the cell is not-run.
func Run(ctx context.Context, item plan.Item, job Job, progress func(doing string)) model.Result {
	started, result := time.Now(), item.Unrun(job.Run)
	bundle, err := evidence.Open(job.Bundle)
	if err != nil {
		result.Verdict, result.Reason = model.Error, err.Error()
		return result
	}
	defer bundle.Close()

	t := &trial{Item: item, job: job, bundle: bundle, progress: progress}
	t.judge(ctx, &result)
	if ctx.Err() != nil {
		result.Verdict, result.Reason, result.Observed, result.Fixes = model.NotRun, "interrupted", "", []model.FixResult{}
	}
	if err := t.leave(ctx); err != nil {
		result.Reason = fmt.Sprintf("it was %s, but cleaning up failed: %v", result.Verdict, err)
		result.Verdict = model.Error
	}

	release := job.Supplies.Releases[item.Version]
	result.ChartVersion, result.ProgramVersion = release.ChartVersion, release.Program
	slices.SortFunc(t.pulled, func(a, b model.Substitution) int { return cmp.Compare(a.Detail, b.Detail) })
	result.Substitutions = slices.Concat(item.Substitutions(), job.Supplies.Substitutions, slices.Compact(t.pulled))
	result.Seconds = math.Round(time.Since(started).Seconds()*10) / 10
	return result
}

func (t *trial) judge(ctx context.Context, result *model.Result) {
	decision, err := t.reproduce(ctx, "")
	result.Verdict = decision.Finding.Verdict()
	result.Reason, result.Observed = explain(decision, err)
	if _, refused := errors.AsType[scenario.RefusedError](err); refused {
		result.Verdict = model.Unsupported
	}
	if result.Verdict != model.Reproduced {
		return
	}

	// Cures that leave the cluster fit for the next come first, to save clusters.
	fixes := t.Fixes()
	slices.SortStableFunc(fixes, func(a, b scenario.Fix) int { return cmp.Compare(wear(a), wear(b)) })
	for _, fix := range fixes {
		expected := fix.Expected(t.Cell)
		tried := model.FixResult{Name: fix.Name, Kind: fix.KindOrDefault(), Documented: fix.Documented, Expected: expected.Is, ExpectedReason: expected.Shows}
		if fix.Exists.Contains(t.Cell) {
			decision, err := t.try(ctx, fix)
			if tried.Outcome = decision.Finding.Outcome(); errors.Is(err, errAlreadySet) {
				tried.Outcome = model.AlreadySet
			}
			tried.Reason, tried.Observed = explain(decision, err)
		} else {
			tried.Outcome, tried.Reason = model.Unavailable, "it does not exist on this version"
		}
		result.Fixes = append(result.Fixes, tried)
	}
}

// explain gives what a clear finding rests on as observed, and anything else as the reason.
func explain(decision model.Decision, err error) (reason, observed string) {
	switch {
	case err != nil:
		return err.Error(), ""
	case decision.Finding == model.SymptomHolds || decision.Finding == model.HealthHolds:
		return "", decision.Reason
	default:
		return decision.Reason, ""
	}
}

// wear ranks fixes by what they leave of a cluster.
func wear(fix scenario.Fix) int {
	switch {
	case fix.Kind == model.Prevent:
		return 3
	case fix.Inert:
		return 0
	case len(fix.Undo) > 0:
		return 1
	default:
		return 2
	}
}

// reproduce sets the case up on a fresh cluster, triggers it and watches.
func (t *trial) reproduce(ctx context.Context, purpose string) (model.Decision, error) {
	if err := t.setUp(ctx, purpose); err != nil {
		return model.Decision{}, err
	}
	return t.site.provoke(purpose)
}

func (t *trial) setUp(ctx context.Context, purpose string) error {
	if err := t.leave(ctx); err != nil {
		return err
	}
	if err := t.enter(ctx, purpose); err != nil {
		return err
	}
	return t.site.perform(purpose+"set-up", t.Of.Setup)
}

// try applies one fix, where no other can have helped it, and watches.
func (t *trial) try(ctx context.Context, fix scenario.Fix) (model.Decision, error) {
	purpose := "fix " + fix.Name + ", "
	var err error
	if fix.Kind == model.Prevent {
		err = t.setUp(ctx, purpose)
	} else {
		err = t.standSymptom(ctx, purpose)
	}
	if err != nil {
		return model.Decision{}, err
	}

	s := t.site
	steps := fix.Steps
	if len(fix.InEffect) > 0 {
		s.env.Mark()
		switch before := fix.InEffect.Observe(s.ctx, s.env); before.Truth {
		case model.True:
			return model.Decision{}, fmt.Errorf("%w: %s", errAlreadySet, before.Seen)
		case model.Unknown:
			return model.Decision{}, fmt.Errorf("cannot tell whether the fix is already set: %s", before.Seen)
		}
		steps = append(slices.Clip(steps), step.Wait(fix.InEffect...))
	}
	if err := s.noteWorkloads(); err != nil {
		return model.Decision{}, err
	}
	s.standing, s.undo = false, nil
	if err := s.perform(purpose+"applying", steps); err != nil {
		return model.Decision{}, err
	}
	if !fix.NoTrigger {
		if err := s.perform(purpose+"trigger", t.Of.Trigger); err != nil {
			return model.Decision{}, err
		}
	}
	decision, err := s.watch(purpose, &fix)
	if err == nil && decision.Finding != model.Inconclusive {
		// An inert fix is taken at its word only if the symptom has just been seen again.
		s.standing, s.undo = fix.Inert && decision.Finding == model.SymptomHolds, fix.Undo
	}
	return decision, err
}

// standSymptom gives a cure what it needs: a symptom that has been seen to hold, with no earlier fix in effect.
func (t *trial) standSymptom(ctx context.Context, purpose string) error {
	if t.site != nil && t.site.standing {
		return nil
	}
	var decision model.Decision
	var err error
	if t.site == nil || len(t.site.undo) == 0 {
		decision, err = t.reproduce(ctx, purpose)
	} else if err = t.site.perform(purpose+"undoing the last fix", t.site.undo); err == nil {
		decision, err = t.site.provoke(purpose)
	}
	if t.site != nil {
		t.site.undo = nil
	}
	if err == nil && decision.Finding != model.SymptomHolds {
		err = fmt.Errorf("the symptom did not come back before the fix, but %s: %s", decision.Finding.Verdict(), decision.Reason)
	}
	return err
}
