package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/kuberepro/kuberepro/internal/cluster/addon"
	"github.com/kuberepro/kuberepro/internal/cluster/kube"
)

const (
	outageTimeout = 3 * time.Minute
	// steadyFor is how long the API server must stay ready. The kubelet takes a moment to act on a changed manifest, so
	// the one that answers first may be the one that is about to stop.
	steadyFor = 5 * time.Second
)

type duringOutage struct{}

// DisruptAPIServer implements Interface.
func (c *Cluster) DisruptAPIServer(ctx context.Context, do func(context.Context) error) error {
	if ctx.Value(duringOutage{}) != nil { // A step that disrupts was also said to.
		return do(ctx)
	}
	c.outage.Lock()
	defer c.outage.Unlock()
	errDo := do(context.WithValue(ctx, duringOutage{}, true))

	bounded, cancel := context.WithTimeoutCause(ctx, outageTimeout,
		fmt.Errorf("the API server was not back after %s", outageTimeout))
	defer cancel()
	readySince := time.Now()
	err := kube.Until(bounded, 250*time.Millisecond, func(ctx context.Context) error {
		err := c.kube.CoreV1().RESTClient().Get().AbsPath("/readyz").Timeout(apiTimeout).Do(ctx).Error()
		if err != nil {
			readySince = time.Now()
			return err
		}
		if time.Since(readySince) < steadyFor {
			return errors.New("it has only just become ready")
		}
		return nil
	})
	if err == nil {
		c.kube.ForgetKinds()
		return cmp.Or(errDo, c.resumeAddons(ctx))
	}
	const lastLines = `tail -n 3 "$(ls -t /var/log/pods/kube-system_kube-apiserver-*/*/*.log | head -n 1)"`
	logged, _ := c.OnNode(ctx, c.ControlPlane(), nil, "sh", "-c", lastLines) // The message is complete without them.
	cause := fmt.Sprintf("%v\n%s", errors.Join(err, errDo), logged)
	return cmp.Or[error](context.Cause(ctx), LostError{cause})
}

// resumeAddons takes an add-on that does not come back for a loss of the cluster, since it is no doing of the case's.
func (c *Cluster) resumeAddons(ctx context.Context) error {
	bounded, cancel := context.WithTimeout(ctx, outageTimeout)
	defer cancel()
	if err := addon.Resume(bounded, c.kube); err != nil {
		return cmp.Or[error](context.Cause(ctx), LostError{err.Error()})
	}
	return nil
}
