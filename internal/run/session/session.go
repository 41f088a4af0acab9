// Package session holds what the cells of a run share: the engine, the cache and the claim to their clusters.
package session

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/kuberepro/kuberepro/internal/artifact"
	"github.com/kuberepro/kuberepro/internal/artifact/lock"
	"github.com/kuberepro/kuberepro/internal/cluster"
	"github.com/kuberepro/kuberepro/internal/cluster/engine"
	"github.com/kuberepro/kuberepro/internal/cluster/lease"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
)

// Options say where a session's artifacts come from, and what its clusters are like.
type Options struct {
	Source Source
	Charts artifact.ChartPolicy
	Stock  bool              // clusters get no tunings
	Lock   *lock.File        // nil for none
	Node   *artifact.OwnNode // nil unless the user gave a node image
	// Kubernetes is the versions that will be asked for, which source auto looks for.
	Kubernetes []string
	Retest     bool // the engines are tried anew, whichever worked last
}

// Session is an engine that is open, and a lease on the clusters made in it.
type Session struct {
	Engine engine.Engine
	Source Source // never auto
	Why    string // why source auto chose it

	supplier artifact.Supplier
	layers   cluster.LayerStore
	registry lease.Registry
	lease    *lease.Lease
	prepared int // cells so far
	stock    bool
	closers  []func() error
}

// Open finds an engine. Close the session unless there is an error.
func Open(ctx context.Context, known *catalog.Catalog, options Options) (*Session, error) {
	defer cluster.KeepProxies()()
	s := &Session{stock: options.Stock}
	if err := s.open(ctx, known, options); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Session) open(ctx context.Context, known *catalog.Catalog, options Options) (err error) {
	if s.supplier, err = Supplier(known, options); err != nil {
		return err
	}
	if s.Source, s.Why, err = Choose(ctx, known, options); err != nil {
		return err
	}
	s.supplier.Official = s.Source == Registry
	store := s.supplier.Builder.Cache
	releaseCache, err := store.Use(ctx)
	if err != nil {
		return err
	}
	s.closers = append(s.closers, func() error {
		releaseCache()
		if ctx.Err() == nil && s.prepared > 0 {
			return store.DropGoCaches()
		}
		return nil // The next run may go on with a compilation.
	})

	if s.registry, err = lease.ForUser(); err != nil {
		return err
	}
	if s.lease, err = s.registry.Acquire(); err != nil {
		return err
	}
	s.closers = append(s.closers, s.lease.Release)

	if options.Retest {
		engine.Forget(s.registry.Dir)
	}
	var releaseEngine func() error
	s.Engine, releaseEngine, err = engine.Open(ctx, filepath.Join(store.Root(), "podman"), s.registry.Dir)
	if err != nil {
		return err
	}
	s.layers = cluster.LayerStore{Engine: s.Engine, StateDir: store.Root()}
	s.closers = append(s.closers, releaseEngine, func() error { return s.DeleteClusters(s.lease.Prefix) })
	return nil
}

// Close deletes any cluster that the session still has, and releases the engine.
func (s *Session) Close() (err error) {
	for i := len(s.closers) - 1; i >= 0; i-- {
		err = errors.Join(err, s.closers[i]())
	}
	s.closers = nil
	return err
}

// CacheDir is the cache's folder.
func (s *Session) CacheDir() string { return s.supplier.Builder.Cache.Root() }

// ClearLayers removes the unpacked layers from the engine.
func (s *Session) ClearLayers(ctx context.Context) error { return s.layers.Clear(ctx) }

// DeleteClusters deletes the clusters whose names have a prefix, unless they are kept.
func (s *Session) DeleteClusters(prefix string) error {
	_, err := s.deleteWhere(func(name string) bool {
		return strings.HasPrefix(name, prefix+"-") && !s.registry.IsKept(name)
	})
	return err
}

// Kept names this user's kept clusters.
func (s *Session) Kept() []string { return s.registry.Kept() }

// DeleteKept deletes a kept cluster. The process that served it then ends.
func (s *Session) DeleteKept(name string) error {
	if err := cluster.Delete(s.Engine, name); err != nil {
		return err
	}
	return s.registry.Unkeep(name)
}

// Sweep deletes what this user's dead runs left behind, and names each cluster in the log.
func (s *Session) Sweep(log io.Writer) error {
	deleted, err := s.deleteWhere(s.registry.Abandoned)
	for _, name := range deleted {
		fmt.Fprintf(log, "deleted %s, which a dead run had left\n", name)
	}
	return errors.Join(err, s.registry.Sweep())
}

func (s *Session) deleteWhere(selected func(name string) bool) (deleted []string, err error) {
	names, err := cluster.List(s.Engine)
	for _, name := range names {
		if !selected(name) {
			continue
		}
		if errDelete := cluster.Delete(s.Engine, name); errDelete != nil {
			err = errors.Join(err, errDelete)
		} else {
			deleted = append(deleted, name)
		}
	}
	return deleted, err
}
