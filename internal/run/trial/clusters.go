package trial

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/kuberepro/kuberepro/internal/cluster/mirror"
	"github.com/kuberepro/kuberepro/internal/evidence"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/pkg/result"
)

// startCluster has a cluster created in the background, once it is this cell's turn.
func (t *Trial) startCluster(isControl bool) (*testbed, error) {
	t.records.Lock()
	defer t.records.Unlock()
	bed := &testbed{trial: t, number: t.numbered + 1, isControl: isControl, created: make(chan struct{})}
	bed.alive, bed.lose = context.WithCancelCause(t.ctx)
	bed.ctx, bed.fail = context.WithCancelCause(bed.alive)
	// A kept cluster goes on pulling images after its cell has ended.
	downloads, stopDownloads := context.WithCancel(context.WithoutCancel(t.ctx))
	bed.stopDownloads = stopDownloads
	var images *mirror.Mirror
	kubernetes := t.item.Kubernetes
	images, err := t.job.NewMirror(downloads, func(ref string, err error) {
		if !bed.byHand.Load() || t.job.AddUnforeseen(downloads, images, kubernetes, ref) != nil {
			bed.fail(err)
		}
	})
	if err != nil {
		stopDownloads()
		return nil, err
	}
	for _, name := range t.item.Definition.MissingImages {
		images.Withhold(name)
	}
	if t.numbered++; isControl {
		t.controls++
	} else {
		t.clusters++
	}

	spec := t.job.ClusterSpec(bed.number, t.item.Definition.ClusterConfig(), images)
	spec.OnLost = bed.lose
	bed.name, bed.cluster = spec.Name, t.hooks.NewCluster(spec)
	bed.env = t.newEnv()
	bed.env.Cluster, bed.env.Journal = bed.cluster, t.bundle
	if isControl {
		bed.env.Journal = noJournal{}
	} else {
		bed.env.Waiting = func(seen string) { bed.tellWaiting("last seen: " + seen) }
	}
	go func() {
		defer close(bed.created)
		bed.errCreate = bed.create()
	}()
	return bed, nil
}

// noJournal keeps a control's files and Helm's log out of the bundle, which has the same from the first cluster.
type noJournal struct{}

func (noJournal) Applied(string, string) {}
func (noJournal) HelmLog(string)         {}

// newEnv returns an environment that has no cluster yet.
func (t *Trial) newEnv() *harness.Env {
	return &harness.Env{
		Cell:     t.item.Cell,
		Files:    t.item.Definition.Files,
		Releases: t.job.Supplies.Releases,
		Upgrades: t.job.Supplies.Upgrades,
		Secrets:  t.secrets,
		Patience: t.item.Timeout,
	}
}

func (b *testbed) create() error {
	done, err := b.awaitTurn()
	if err != nil {
		return err
	}
	defer done()
	defer b.phase(result.Creating)()
	_, err = b.cluster.Create(b.ctx)
	return err
}

// awaitTurn waits for the cell's other clusters, since a cell has one place in the run's queue, and then for its turn.
func (b *testbed) awaitTurn() (done func(), err error) {
	defer b.phase(result.Queueing)()
	select {
	case b.trial.creating <- struct{}{}:
	case <-b.ctx.Done():
		return nil, context.Cause(b.ctx)
	}
	endTurn, err := b.trial.hooks.Turn(b.ctx)
	if err != nil {
		<-b.trial.creating
		return nil, err
	}
	return func() {
		endTurn()
		<-b.trial.creating
	}, nil
}

// createAhead starts the next cluster while the current one is in use, if one is likely to be needed.
func (t *Trial) createAhead() (err error) {
	if t.job.Ahead && t.next == nil && t.clusters < t.wanted {
		t.next, err = t.startCluster(false)
	}
	return err
}

// controlAhead starts the first control right after the first cluster, if the host has room for both.
func (t *Trial) controlAhead() error {
	first := slices.IndexFunc(t.fixes, t.item.NeedsControl)
	if !t.job.Ahead || t.controls > 0 || first < 0 {
		return nil
	}
	return t.ensureControl(t.fixes[first])
}

// acquireCluster makes a fresh cluster the current one.
func (t *Trial) acquireCluster(prefix string) (err error) {
	if t.ctx.Err() != nil {
		return context.Cause(t.ctx)
	}
	t.current, t.next = t.next, nil
	if t.current == nil {
		if t.current, err = t.startCluster(false); err != nil {
			return err
		}
	}
	if err := t.current.open(prefix); err != nil {
		return err
	}
	t.nodes = t.current.nodes
	return t.checkPlatform()
}

// open waits until the cluster has been created, and starts to follow what happens on it.
func (b *testbed) open(prefix string) (err error) {
	if b.trial.job.Reused {
		b.announce(prefix + Resetting)
	} else {
		b.announce(prefix + "creating a cluster")
	}
	<-b.created
	if b.errCreate != nil {
		return fmt.Errorf("creating the cluster: %w", b.errCreate)
	}
	t := b.trial
	b.readyAt = time.Now()
	b.env.Mark()
	t.secrets.Add(string(b.cluster.KubernetesRestConfig().KeyData))
	if b.nodes, err = evidence.NodesOf(b.ctx, b.cluster.Kube()); err != nil {
		return err
	}
	b.monitorPods()
	return errors.Join(
		b.env.FollowLogs(b.ctx, t.item.Definition),
		b.env.WatchTargets(b.ctx, t.item.Definition),
		b.cluster.Kube().WatchSecrets(b.ctx, t.secrets),
	)
}

// releaseAll lets go of every cluster but those of the lanes.
func (t *Trial) releaseAll() {
	if t.next != nil {
		t.destroy(t.next)
		t.next = nil
	}
	t.releaseControl()
	t.releaseCluster()
}

// releaseCluster saves the current cluster's state, and then keeps it or has it deleted in the background.
func (t *Trial) releaseCluster() {
	bed := t.current
	if bed == nil {
		return
	}
	t.current = nil
	if !bed.dumped {
		bed.dump(bed.folder(), bed.fixFailed)
	}
	t.noteImages(bed)
	if bed.keptFor != "" && t.ctx.Err() == nil {
		bed.announce("keeping the cluster")
		err := t.keep(bed)
		if err == nil {
			return
		}
		t.deleting.Go(func() error { return fmt.Errorf("keeping the cluster: %w", err) })
	}
	if !t.job.Reused {
		bed.announce("deleting the cluster")
	}
	t.destroy(bed)
}

func (t *Trial) noteImages(bed *testbed) {
	t.records.Lock()
	defer t.records.Unlock()
	images := bed.cluster.Mirror()
	t.pulled = append(t.pulled, images.Substitutions()...)
	maps.Copy(t.ourImages, images.Digests())
	maps.Copy(t.officialImages, images.Official())
}

func (t *Trial) destroy(bed *testbed) {
	bed.lose(errors.New("the cluster was deleted"))
	bed.stopDownloads()
	bed.env.CloseStreams()
	t.deleting.Go(func() error {
		<-bed.created
		defer bed.phase(result.Deleting)()
		return bed.cluster.Destroy(context.WithoutCancel(t.ctx))
	})
}
