package run

import (
	"cmp"
	"context"
	"path/filepath"
	"sync"
	"time"

	"github.com/kuberepro/kuberepro/internal/plan"
	"github.com/kuberepro/kuberepro/internal/run/progress"
	"github.com/kuberepro/kuberepro/internal/run/trial"
	"github.com/kuberepro/kuberepro/pkg/result"
)

// Runner schedules the cells of a run onto worker processes.
type Runner struct {
	*Run
	Jobs  int // cells at once
	Boots int // clusters being created at once
	// Adapt is for Jobs that is what the host has room for, and not the user's choice. A control then counts as a cell,
	// and fewer run on a host that is seen to be slow.
	Adapt bool
	// Inotify is how many inotify instances the running cells may take together, or 0 for any number.
	Inotify int
	Display progress.Display

	Kept []trial.Kept // so far

	mu  sync.Mutex
	err error // the first in cleaning up or in saving the results
}

// task is a cell that is ready for a worker.
type task struct {
	item plan.Item
	job  trial.Job
}

// Execute runs the cells. One cell is prepared at a time, while others run. A later call adds cells to the same run.
func (r *Runner) Execute(ctx context.Context, items []plan.Item) (result.Results, error) {
	earlier := len(r.recorder.results.Cells)
	if err := r.recorder.add(r.info, items); err != nil {
		return r.recorder.results, err
	}

	file := filepath.Join(r.Session.CacheDir(), "durations.json")
	known := readDurations(file)
	tasks := make(chan task, len(items))
	go func() {
		defer close(tasks)
		r.prepare(ctx, known.inOrder(items, r.Session.Cost), tasks)
	}()
	r.dispatch(ctx, tasks, r.runTask)
	for i, item := range items {
		known.learn(item, r.recorder.results.Cells[earlier+i])
	}
	known.write(file)

	r.noteError(r.recorder.finishBundles())
	return r.recorder.results, r.err
}

// prepare sends a task for each cell that could be prepared, and records why the others could not.
func (r *Runner) prepare(ctx context.Context, items []plan.Item, tasks chan<- task) {
	var background sync.WaitGroup
	needed, stop := context.WithCancel(ctx)
	background.Go(func() { r.Session.WorkAhead(needed, items, r.Display.Doing) })
	defer background.Wait()
	defer stop()

	lanes := r.roomForLanes(items)
	ahead := lanes > 0 || r.hasRoomAhead(items)
	for _, item := range items {
		job, err := r.newJob(ctx, item, ahead, func(doing string) { r.Display.Doing(item.Attempt(), doing) })
		if err != nil {
			r.record(unjudged(ctx, item.PendingResult(r.info.ID), err))
			continue
		}
		job.Lanes = lanes
		r.Display.Queued(item.Attempt())
		tasks <- task{item, job}
	}
}

// slowBoot is about three times what a cluster takes on an idle host. A host that needs longer has enough cells.
const slowBoot = 45 * time.Second

// dispatch starts each task once there is room for it and it has a turn to create its first cluster.
func (r *Runner) dispatch(ctx context.Context, tasks <-chan task, run func(context.Context, task, *turn)) {
	boots, ended, running := newQueue(r.Boots), make(chan load, cap(tasks)), load{}
	awaitOne := func() { running = running.minus(<-ended) }
	for next := range tasks {
		needs := r.loadOf(next.item)
		// A cell that needs more than there is runs alone.
		for len(ended) > 0 || running.jobs > 0 && !r.fits(running.plus(needs)) {
			awaitOne()
		}
		place := &turn{queue: boots}
		place.await(ctx)
		if r.Adapt && running.jobs > 0 && boots.latest() > slowBoot {
			place.end() // a running cell may want it meanwhile
			awaitOne()
			place.await(ctx)
		}
		running = running.plus(needs)
		go func() {
			run(ctx, next, place)
			place.end()
			ended <- needs
		}()
	}
	for running.jobs > 0 {
		awaitOne()
	}
}

func (r *Runner) runTask(ctx context.Context, t task, place *turn) {
	if ctx.Err() != nil {
		r.record(unjudged(ctx, t.item.PendingResult(r.info.ID), context.Cause(ctx)))
		return
	}
	res, err := r.delegate(ctx, t, place)
	if err != nil {
		r.noteError(r.Session.DeleteClusters(t.job.Prefix)) // which the worker could not
		res = unjudged(ctx, t.item.PendingResult(r.info.ID), err)
	}
	r.record(res)
}

func (r *Runner) record(res result.Result) {
	stored, err := r.recorder.record(res)
	r.Display.Done(stored)
	r.noteError(err)
}

func (r *Runner) noteError(err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.err = cmp.Or(r.err, err)
}
