package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberepro/kuberepro/internal/cluster/kube"
)

// waitUntilUsable replaces kind's own wait, which returns success when it times out.
func (c *Cluster) waitUntilUsable(ctx context.Context) error {
	return kube.Until(ctx, 100*time.Millisecond, c.checkUsable)
}

func (c *Cluster) checkUsable(ctx context.Context) error {
	ready, err := c.kube.ReadyNodes(ctx)
	if err != nil {
		return err
	}
	if ready < len(c.nodes) {
		return fmt.Errorf("%d of %d nodes have joined", ready, len(c.nodes))
	}
	pending, err := c.kube.PendingRollouts(ctx, metav1.NamespaceSystem)
	if err != nil {
		return err
	}
	if len(pending) > 0 {
		return errors.New(pending[0])
	}
	// No pod can be created until the default service account exists.
	accounts := c.kube.CoreV1().ServiceAccounts(metav1.NamespaceDefault)
	if _, err := accounts.Get(ctx, "default", metav1.GetOptions{}); err != nil {
		return err
	}
	return c.kube.OpenNodes(ctx)
}
