package main

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"time"

	"github.com/kuberepro/kuberepro/internal/cluster"
	"github.com/kuberepro/kuberepro/internal/cluster/mirror"
	"github.com/kuberepro/kuberepro/internal/plan"
	"github.com/kuberepro/kuberepro/test/plain"
)

// resolve runs a pod that ends once it has resolved a name, and prints when that was.
// Both sides run these very commands.
const resolve = `
kubectl run resolve --image=busybox:1 --restart=Never -- \
  sh -c 'until timeout 1 nslookup -type=a kubernetes.default.svc.cluster.local. | grep -q 10.96.0.1
    do sleep 0.1; done; echo resolved'
kubectl wait pod/resolve '--for=jsonpath={.status.phase}=Succeeded' --timeout=3m
kubectl logs resolve --timestamps
`

var resolvedAt = regexp.MustCompile(`(?m)^(\S+) resolved$`)

// untilResolved times something that ends by running resolve. The pod's own log stops the clock.
func untilResolved(do func() (output string, err error)) (float64, error) {
	start := time.Now()
	output, err := do()
	found := resolvedAt.FindStringSubmatch(output)
	if err != nil || found == nil {
		return 0, errors.Join(errors.New("no pod resolved a name"), err)
	}
	end, err := time.Parse(time.RFC3339Nano, found[1])
	return end.Sub(start).Seconds(), err
}

// createWithKind is the baseline. It waits only for the service account, which a pod needs to be admitted.
const createWithKind = `
kind create cluster --name "$CLUSTER" --image "$NODE_IMAGE" --config "$KIND_CONFIG"
kubectl wait serviceaccount/default --for=create --timeout=3m
`

// create times a cluster from nothing until a pod has run and resolved a name.
func (b *bench) create(ctx context.Context) error {
	// This case's mirror has the BusyBox image.
	item := b.quick[slices.IndexFunc(b.quick, func(item plan.Item) bool { return item.Case == "rollouts-3833" })]
	measure := b.table.add("create until a pod has resolved a name, "+item.Kubernetes, "s", 0.33)
	if _, err := b.createOurs(ctx, item); err != nil { // which may have to make the template
		return err
	}
	for range b.rounds {
		ours, err := b.createOurs(ctx, item)
		if err != nil {
			return err
		}
		baseline, err := b.inShell(ctx, item, func(shell *plain.Shell) (float64, error) {
			return untilResolved(func() (string, error) { return shell.Bash(ctx, "-ec", createWithKind+resolve) })
		})
		if err != nil {
			return err
		}
		measure.take(ours, baseline)
	}
	return nil
}

func (b *bench) createOurs(ctx context.Context, item plan.Item) (float64, error) {
	job, err := b.session.Prepare(ctx, item, func(string) {})
	if err != nil {
		return 0, err
	}
	images, err := mirror.New(job.Supplies.Images, func(string) {})
	if err != nil {
		return 0, err
	}
	c := cluster.New(job.ClusterSpec(1, item.Definition.ClusterConfig(), images))
	seconds, err := untilResolved(func() (string, error) {
		if _, err := c.Create(ctx); err != nil {
			return "", err
		}
		return c.OnNode(ctx, c.ControlPlane(), nil, "bash", "-ec", resolve)
	})
	return seconds, errors.Join(err, c.Destroy(ctx))
}
