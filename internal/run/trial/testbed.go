package trial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/kuberepro/kuberepro/internal/cluster"
	"github.com/kuberepro/kuberepro/internal/cluster/kube"
	"github.com/kuberepro/kuberepro/internal/evidence"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

// testbed is one cluster of a trial, and what has been done to it.
type testbed struct {
	trial   *Trial
	cluster cluster.Provider
	env     *harness.Env
	name    string
	number  int // among the trial's clusters, from 1
	// isControl is set for a cluster that no fix touches, and whose work is done in the background.
	isControl bool

	created   chan struct{} // closed once creating it has ended
	errCreate error
	nodes     []evidence.Node
	readyAt   time.Time
	setUpAt   time.Time // when its set-up ended
	changedAt time.Time // when its set-up or the latest fix began

	// ctx ends, with the cause, once nothing seen on this cluster can be trusted.
	ctx  context.Context
	fail context.CancelCauseFunc
	// alive ends, and ctx with it, once the cluster itself is lost or the run is interrupted.
	alive context.Context
	lose  context.CancelCauseFunc

	stopDownloads context.CancelFunc
	byHand        atomic.Bool // someone may be working on it, and may ask for any image

	triggered  bool            // the latest steps were the trigger
	triggers   int             // how often the trigger has run
	asSetUp    bool            // the set-up and the trigger have run, and no step since
	hadSymptom bool            // the symptom has held at some time
	hasSymptom bool            // the symptom was the last thing seen, and no fix is in effect
	undo       scenario.Steps  // takes back the fix that is in effect
	beforeFix  []kube.Workload // the workloads just before the latest fix

	performed  []string             // the steps begun since the cluster was created, or since the latest fix began
	lastChecks []result.CheckResult // of the latest decision
	dumped     bool                 // nothing has been done since the latest dump
	fixFailed  bool                 // a fix ended in error here
	keptFor    string               // why it is to outlive the cell, if it is
}

// age returns the time since the end of the set-up.
func (b *testbed) age() time.Duration { return time.Since(b.setUpAt) }

// folder names the place of the cluster's last state in the bundle.
func (b *testbed) folder() string { return evidence.AtEnd(b.number, b.isControl) }

func (b *testbed) announce(doing string) {
	if !b.isControl {
		b.trial.hooks.Progress(b.trial.secrets.String(doing))
	}
	b.record(evidence.Entry{Doing: doing})
}

func (b *testbed) tellWaiting(text string) { b.trial.hooks.Waiting(b.trial.secrets.String(text)) }

// record adds to the timeline, and stops the cell if its evidence cannot be written.
func (b *testbed) record(entry evidence.Entry) {
	entry.Cluster = b.number
	b.trial.bundle.Add(entry)
	if err := b.trial.bundle.Err(); err != nil {
		b.fail(err)
	}
}

var stageNames = map[result.Activity]string{
	result.SettingUp:  "set-up",
	result.Triggering: "trigger",
	result.Fixing:     "applying",
	result.Undoing:    "undoing the last fix",
}

func (b *testbed) setUp(prefix string) error {
	b.changedAt = time.Now()
	err := b.runSteps(prefix, result.SettingUp, b.trial.item.Definition.Setup)
	b.setUpAt = time.Now()
	return err
}

func (b *testbed) trigger(prefix string) error {
	return b.runSteps(prefix, result.Triggering, b.trial.item.Definition.Trigger)
}

// mark begins a stage. Logs and events from before it no longer count.
func (b *testbed) mark(activity result.Activity) {
	c := b.trial.item.Definition
	if c.InWholeSeconds() { // so that nothing from just before the mark is taken for new
		time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second)))
	}
	b.env.Mark()
	b.triggered = activity == result.Triggering
	if b.triggered {
		b.triggers++
		b.env.OpenWindows(b.ctx, c.Watched(nil), 0, false)
	}
}

// runSteps runs the steps of one stage, if it has any.
func (b *testbed) runSteps(prefix string, activity result.Activity, steps scenario.Steps) error {
	if len(steps) == 0 {
		return nil
	}
	defer b.phase(activity)()
	b.asSetUp = false
	b.mark(activity)
	for _, step := range steps {
		described := b.trial.secrets.Command(b.env.Describe(step))
		b.performed, b.dumped = append(b.performed, described), false
		b.announce(prefix + stageNames[activity] + ": " + described)
		if err := b.runStep(step); err != nil {
			return fmt.Errorf("%s: %w", described, err)
		}
	}
	return nil
}

func (b *testbed) runStep(step scenario.Step) error {
	err := b.env.Do(b.ctx, step)
	b.noteAddons()
	if _, refused := errors.AsType[harness.RefusedError](err); err != nil && !refused && b.ctx.Err() == nil {
		if lack := b.lacks(); lack != nil && b.cluster.CheckHealth(b.ctx) == nil {
			err = fmt.Errorf("%w; %s", err, lack.Error())
		}
		err = fmt.Errorf("%w%s", err, b.warnings())
	}
	return cmp.Or(context.Cause(b.ctx), err)
}
