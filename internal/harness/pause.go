package harness

import (
	"context"
	"time"
)

const (
	longestPause = time.Second
	// reaction gives controllers time to act on a pod's change, and lets a burst of changes pass.
	reaction = 200 * time.Millisecond
)

// Pause waits for the next look at the cluster: a second, or less if a pod changes.
// If the context ends first, it returns the cause.
func (e *Env) Pause(ctx context.Context) error { return e.PauseAtMost(ctx, longestPause) }

// PauseAtMost is Pause for a caller with something due.
func (e *Env) PauseAtMost(ctx context.Context, limit time.Duration) error {
	changes, end := e.Changes, time.Now().Add(min(limit, longestPause))
	for timer := time.NewTimer(time.Until(end)); ; {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-timer.C:
			return nil
		case <-changes:
			changes = nil
			timer.Reset(min(reaction, time.Until(end)))
		}
	}
}
