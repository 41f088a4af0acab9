package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/e2e-framework/klient/wait"

	"github.com/kuberepro/kuberepro/internal/base/proc"
)

const (
	monitorInterval = time.Second
	apiTimeout      = 15 * time.Second
	// engineTimeout is long because Podman answers nothing while it loads an image.
	engineTimeout = 2 * time.Minute
	minFreeDisk   = 32 * humanize.MiByte
)

// LostError says why observations of a cluster can no longer be trusted. A broken cluster can look like the bug.
type LostError struct{ Cause string }

func (e LostError) Error() string { return e.Cause }

// CheckHealth returns a LostError if the engine, a node, the mirror or the API server is down, or a disk is full.
func (c *Cluster) CheckHealth(ctx context.Context) error {
	err := cmp.Or(c.checkHost(ctx), c.checkNodes(ctx, c.kube != nil))
	if err == nil && c.kube != nil {
		err = c.checkAPIServer(ctx)
	}
	return cmp.Or(context.Cause(ctx), err)
}

// monitor repeats a check until the context ends, and reports its first failure.
func (c *Cluster) monitor(ctx context.Context, check func(context.Context) error) {
	if c.spec.OnLost == nil {
		return
	}
	err := wait.For(func(ctx context.Context) (bool, error) { return false, check(ctx) },
		wait.WithContext(ctx), wait.WithInterval(monitorInterval), wait.WithTimeout(0))
	if ctx.Err() == nil {
		c.spec.OnLost(err)
	}
}

// checkHost runs the checks that need no call to the engine while all is well.
func (c *Cluster) checkHost(ctx context.Context) error {
	if free, known := c.spec.Engine.FreeDisk(); known && free < minFreeDisk {
		return LostError{fmt.Sprintf("no space left on the engine's disk: %s is free", humanize.IBytes(free))}
	}
	if c.mirrorAlive != nil && c.mirrorAlive.Err() != nil {
		gone := LostError{"the mirror has gone: " + context.Cause(c.mirrorAlive).Error()}
		return cmp.Or[error](c.checkNodes(ctx, false), gone)
	}
	return nil
}

func (c *Cluster) checkAPIServer(ctx context.Context) error {
	if !c.outage.TryRLock() {
		return nil
	}
	defer c.outage.RUnlock()
	requestCtx, cancel := context.WithTimeout(ctx, apiTimeout)
	defer cancel()
	err := c.kube.CoreV1().RESTClient().Get().AbsPath("/livez/ping").Do(requestCtx).Error()
	if _, answered := errors.AsType[*apierrors.StatusError](err); err == nil || answered {
		return nil
	}
	if requestCtx.Err() != nil {
		err = fmt.Errorf("it was silent for %s", apiTimeout)
	}
	return cmp.Or[error](c.checkNodes(ctx, true), LostError{"the API server does not answer: " + err.Error()})
}

// checkNodes asks the engine, because Kubernetes takes most of a minute to notice that a node is down. While the
// cluster is being created some nodes may not exist yet, so a missing node counts only if expectAll is set.
func (c *Cluster) checkNodes(ctx context.Context, expectAll bool) error {
	ctx, cancel := context.WithTimeout(ctx, engineTimeout)
	defer cancel()
	listed, err := c.listNodes(ctx, "{{.Names}} {{.Status}}")
	if err != nil {
		return LostError{"the engine does not answer: " + proc.Stderr(err)}
	}
	found := 0
	for line := range strings.Lines(listed) {
		found++
		node, status, _ := strings.Cut(strings.TrimSpace(line), " ")
		if !strings.HasPrefix(status, "Up") {
			return LostError{fmt.Sprintf("the node %s is not running: %s", node, status)}
		}
		if err := c.checkNodeDisk(ctx, node); err != nil {
			return err
		}
	}
	if expectAll && found < len(c.nodes) {
		return LostError{fmt.Sprintf("a node is not running: the engine has %d of %d", found, len(c.nodes))}
	}
	return nil
}

func (c *Cluster) checkNodeDisk(ctx context.Context, node string) error {
	output, err := c.spec.Engine.Run(ctx, "exec", node, "stat", "--file-system", "--format=%f %S", "/var")
	if err != nil {
		return LostError{fmt.Sprintf("the node %s is not running, or cannot be entered: %s", node, proc.Stderr(err))}
	}
	var freeBlocks, blockSize uint64
	_, err = fmt.Sscan(output, &freeBlocks, &blockSize)
	if free := freeBlocks * blockSize; err == nil && free < minFreeDisk {
		cause := fmt.Sprintf("no space left on the disk of the node %s: %s is free", node, humanize.IBytes(free))
		return LostError{cause}
	}
	return nil
}
