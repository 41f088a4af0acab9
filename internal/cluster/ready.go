package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func (c *Cluster) awaitUsable(ctx context.Context, nodes int) error {
	for {
		err := c.usable(ctx, nodes)
		if err == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("%w; last seen: %w", context.Cause(ctx), err)
		case <-time.After(100 * time.Millisecond):
		}
	}
}

func (c *Cluster) usable(ctx context.Context, nodes int) error {
	ready, err := c.Kube.ReadyNodes(ctx)
	if err != nil {
		return err
	}
	if ready < nodes {
		return fmt.Errorf("%d of %d nodes have joined", ready, nodes)
	}
	if pending, err := c.Kube.PendingRollouts(ctx, metav1.NamespaceSystem); err != nil {
		return err
	} else if len(pending) > 0 {
		return errors.New(pending[0])
	}
	if _, err := c.Kube.CoreV1().ServiceAccounts(metav1.NamespaceDefault).Get(ctx, "default", metav1.GetOptions{}); err != nil {
		return err
	}
	return c.Kube.OpenNodes(ctx)
}
