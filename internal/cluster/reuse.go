package cluster

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/kuberepro/kuberepro/internal/cluster/addon"
	"github.com/kuberepro/kuberepro/internal/cluster/kube"
	"github.com/kuberepro/kuberepro/internal/cluster/mirror"
)

// Keeper hands out one cluster again and again, and resets it in between. That is many times quicker than a new
// cluster, and is no evidence: what a pod has done to a node stays, for example.
type Keeper struct {
	Life context.Context   // of the clusters
	Say  func(text string) // is told why a cluster is replaced

	turn     sync.Mutex
	cluster  *Cluster
	baseline kube.Baseline
	system   map[string]string // the images that the cluster pulled for itself

	spoilt atomic.Pointer[string] // why the cluster cannot be reset, if it cannot
	onLost atomic.Pointer[func(error)]
}

// Provider returns a provider whose Create resets the kept cluster if it can, and whose Destroy does nothing.
func (k *Keeper) Provider(spec Spec) Provider {
	return &lent{Cluster: New(spec), keeper: k, wanted: spec}
}

// Close deletes the kept cluster.
func (k *Keeper) Close() error {
	k.turn.Lock()
	defer k.turn.Unlock()
	return k.discard()
}

func (k *Keeper) discard() error {
	old := k.cluster
	if k.cluster = nil; old == nil {
		return nil
	}
	return old.Destroy(k.Life)
}

// take returns a cluster that is like a new one of the spec. It finishes even for a trial that has been stopped,
// since the next one needs the same.
func (k *Keeper) take(spec Spec) (*Cluster, error) {
	k.turn.Lock()
	defer k.turn.Unlock()
	k.onLost.Store(&spec.OnLost)
	if k.cluster != nil {
		err := k.reset(spec)
		if err == nil || k.Life.Err() != nil {
			return k.cluster, err
		}
		k.Say("a new cluster is needed: " + err.Error())
		if err := k.discard(); err != nil {
			return nil, err
		}
	}

	c := New(spec)
	k.cluster = c
	k.spoilt.Store(new("creating it failed"))
	c.spec.OnLost = func(err error) {
		replaced := c.mirrorAlive != nil && c.mirrorAlive.Err() != nil // It has no mirror while its template is made.
		if onLost := *k.onLost.Load(); !replaced && onLost != nil {
			onLost(err)
		}
	}
	_, err := c.Create(k.Life)
	if err == nil {
		k.baseline, err = c.kube.Baseline(k.Life)
	}
	if k.system = spec.Mirror.Digests(); err == nil {
		k.spoilt.Store(nil)
	}
	return c, err
}

func (k *Keeper) reset(spec Spec) error {
	c, have := k.cluster, k.cluster.spec
	lacks := func(wanted addon.Program) bool {
		isSame := func(running addon.Program) bool { return running.Manifests() == wanted.Manifests() }
		return !slices.ContainsFunc(have.Addons, isSame)
	}
	switch why := k.spoilt.Load(); {
	case why != nil:
		return errors.New(*why)
	case have.NodeImage != spec.NodeImage || have.Profile != spec.Profile || len(have.Tunings) != len(spec.Tunings):
		return errors.New("the case asks for another kind of cluster")
	case slices.ContainsFunc(spec.Addons, lacks):
		return errors.New("the case needs another add-on")
	}
	ctx, cancel := context.WithTimeout(k.Life, deleteTimeout)
	defer cancel()
	if err := errors.Join(c.kube.Reset(ctx, k.baseline), c.CheckHealth(ctx)); err != nil {
		return err
	}
	pulled := c.Mirror().Digests()
	c.laterMirror.Store(spec.Mirror)
	maps.DeleteFunc(pulled, func(ref, _ string) bool { return k.system[ref] != "" })
	return c.forget(ctx, slices.Collect(maps.Keys(pulled)))
}

// forget removes the files of the last case from the nodes, and the names of its images, which may have changed.
func (c *Cluster) forget(ctx context.Context, images []string) error {
	c.sharing.Lock()
	c.unshared = nil
	c.sharing.Unlock()
	const remove = `find ` + caseFiles + ` -mindepth 1 -delete 2>/dev/null; [ $# = 0 ] || ctr -n k8s.io images rm "$@"`
	nodes, err := c.listNodes(ctx, "{{.Names}}")
	for node := range strings.FieldsSeq(nodes) {
		if _, err := c.OnNode(ctx, node, nil, append([]string{"sh", "-c", remove, "sh"}, images...)...); err != nil {
			return fmt.Errorf("removing images from %s: %w", node, err)
		}
	}
	return err
}

// lent is a kept cluster in the place of a new one.
type lent struct {
	*Cluster
	keeper *Keeper
	wanted Spec
}

func (l *lent) Create(ctx context.Context, _ ...string) (string, error) {
	c, err := l.keeper.take(l.wanted)
	if c != nil {
		l.Cluster = c
	}
	return l.GetKubeconfig(), errors.Join(err, context.Cause(ctx))
}

func (l *lent) Destroy(context.Context) error { return nil }

func (l *lent) Mirror() *mirror.Mirror { return l.wanted.Mirror }

func (l *lent) DisruptAPIServer(ctx context.Context, do func(context.Context) error) error {
	l.keeper.spoilt.Store(new("a step has changed the control plane"))
	return l.Cluster.DisruptAPIServer(ctx, do)
}

func (l *lent) OnNode(ctx context.Context, node string, stdin io.Reader, command ...string) (string, error) {
	if ctx.Value(onlyLooking{}) == nil {
		l.keeper.spoilt.Store(new("a step has changed a node"))
	}
	return l.Cluster.OnNode(ctx, node, stdin, command...)
}

type onlyLooking struct{}

// OnlyLooking marks the calls of OnNode that change nothing, after which a Keeper can still reset the cluster.
func OnlyLooking(ctx context.Context) context.Context {
	return context.WithValue(ctx, onlyLooking{}, true)
}
