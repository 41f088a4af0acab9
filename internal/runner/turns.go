package runner

import (
	"context"

	"golang.org/x/sync/semaphore"
)

// turn is one worker's place in the queue of those that want to make a cluster.
// Its methods are for one goroutine.
type turn struct {
	boots   *semaphore.Weighted
	granted chan bool // has the answer to the latest request; nil if none is open
	cancel  context.CancelFunc
}

// ask joins the queue, and calls grant when the turn has come. A turn that is already held is granted at once.
func (t *turn) ask(ctx context.Context, grant func()) {
	if t.granted != nil {
		grant()
		return
	}
	granted := make(chan bool, 1)
	ctx, t.cancel = context.WithCancel(ctx)
	t.granted = granted
	go func() {
		ok := t.boots.Acquire(ctx, 1) == nil
		if ok {
			grant()
		}
		granted <- ok
	}()
}

// await takes a turn before the worker is started, so that cells start in order and no worker sits idle.
func (t *turn) await(ctx context.Context) {
	come := make(chan struct{})
	t.ask(ctx, func() { close(come) })
	select {
	case <-come:
	case <-ctx.Done():
	}
}

// end gives up the turn, or the place in the queue.
func (t *turn) end() {
	if t.granted == nil {
		return
	}
	t.cancel()
	if <-t.granted {
		t.boots.Release(1)
	}
	t.granted = nil
}
