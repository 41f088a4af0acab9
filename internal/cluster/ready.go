package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberepro/kuberepro/clusters"
)

// finish gives CoreDNS its configuration and waits for the cluster to be of use.
func (c *Cluster) finish(ctx context.Context, nodes int) error {
	coreDNS, err := clusters.FS.ReadFile("coredns.yaml")
	if err != nil {
		return err
	}
	if _, err := c.Kubectl(ctx, bytes.NewReader(coreDNS), "apply", "--server-side", "--force-conflicts", "-f", "-"); err != nil {
		return err
	}
	if err := c.Kube.CoreV1().Pods(metav1.NamespaceSystem).DeleteCollection(ctx, *metav1.NewDeleteOptions(0), metav1.ListOptions{LabelSelector: "k8s-app=kube-dns"}); err != nil {
		return err
	}
	for {
		err := c.usable(ctx, nodes)
		if err == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("%w; last seen: %w", context.Cause(ctx), err)
		case <-time.After(250 * time.Millisecond):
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
	_, err = c.Kube.CoreV1().ServiceAccounts(metav1.NamespaceDefault).Get(ctx, "default", metav1.GetOptions{})
	return err
}
