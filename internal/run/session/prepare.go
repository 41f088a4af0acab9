package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/kuberepro/kuberepro/internal/artifact"
	"github.com/kuberepro/kuberepro/internal/artifact/image"
	"github.com/kuberepro/kuberepro/internal/artifact/pull"
	"github.com/kuberepro/kuberepro/internal/cluster"
	"github.com/kuberepro/kuberepro/internal/cluster/addon"
	"github.com/kuberepro/kuberepro/internal/cluster/engine"
	"github.com/kuberepro/kuberepro/internal/cluster/mirror"
	"github.com/kuberepro/kuberepro/internal/plan"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
	"github.com/kuberepro/kuberepro/pkg/result"
)

// Prepared is all that one cell's clusters are created from. It is plain data, so that it can be sent to a worker.
type Prepared struct {
	Supplies  artifact.Supplies `json:"supplies"`
	Engine    engine.Engine     `json:"engine"`
	NodeImage string            `json:"nodeImage"`
	Tunings   []cluster.Tuning  `json:"tunings"`
	Prefix    string            `json:"prefix"`   // of the clusters' names
	StateDir  string            `json:"stateDir"` // for their kubeconfigs
}

// ClusterSpec describes one of the cell's clusters, which are numbered from 1.
func (p Prepared) ClusterSpec(number int, profile string, images *mirror.Mirror) cluster.Spec {
	name := fmt.Sprintf("%s-%d", p.Prefix, number)
	return cluster.Spec{
		Name:      name,
		Dir:       filepath.Join(p.StateDir, name),
		Engine:    p.Engine,
		NodeImage: p.NodeImage,
		Official:  !p.Supplies.BuiltNode,
		Patches:   p.Supplies.KubeadmPatches,
		Profile:   profile,
		Tunings:   p.Tunings,
		Addons:    addon.ProgramsFor(p.Supplies.Addons, p.Supplies.BuiltNode),
		Mirror:    images,
	}
}

// NewMirror returns a mirror for one cluster, which calls onMissing for each image that it cannot serve.
// With source registry it downloads on request. A download lasts as long as the context, even if the node gives up.
func (p Prepared) NewMirror(ctx context.Context, onMissing func(ref string, err error)) (*mirror.Mirror, error) {
	images, err := mirror.New(p.Supplies.Images, func(ref string) {
		onMissing(ref, fmt.Errorf("the cluster asked for the image %s, which this run does not have", ref))
	})
	if err != nil || p.Supplies.Registries == nil {
		return images, err
	}
	client, err := pull.New(*p.Supplies.Registries)
	if err != nil {
		return nil, err
	}
	images.PullThrough(mirror.Upstream{
		Manifest: func(ref string) (image.Manifest, error) { return client.Manifest(ctx, ref) },
		Blob:     func(ref string, digest v1.Hash) (string, error) { return client.Blob(ctx, ref, digest) },
		Failed: func(ref string, cause error) {
			onMissing(ref, fmt.Errorf("the cluster asked for the image %s: %w", ref, cause))
		},
	})
	return images, nil
}

// AddUnforeseen has a mirror serve an image that no case has named, if source build can make it. That is for a cluster
// that someone works on by hand.
func (p Prepared) AddUnforeseen(ctx context.Context, images *mirror.Mirror, kubernetes, ref string) error {
	if p.Supplies.Registries != nil { // The mirror has already asked the registry.
		return errNoImage
	}
	known, err := catalog.Load()
	if err != nil {
		return err
	}
	supplier, err := Supplier(known, Options{Source: Build, Charts: artifact.ChartsAuto})
	if err != nil {
		return err
	}
	defer cluster.KeepProxies()()
	supplier.Builder.Progress = func(string) {}
	specs, err := supplier.Unforeseen(ctx, kubernetes, ref)
	if err != nil || len(specs) == 0 {
		return cmp.Or(err, errNoImage)
	}
	for _, spec := range specs {
		err = errors.Join(err, images.Add(spec))
	}
	return err
}

var errNoImage = errors.New("this source does not have it")

// request says which artifacts a cell needs.
func request(item plan.Item) artifact.Request {
	return artifact.Request{
		Cell:     item.Cell,
		Project:  item.Installs,
		Versions: item.Releases(),
		Images:   item.Images(),
		StandIns: item.Definition.StandIns,
		Others:   item.Others(),
		Upgrades: item.Upgrades(),
		Addons:   item.Addons(),
	}
}

// Cost ranks cells by how long Prepare will take.
func (s *Session) Cost(item plan.Item) int { return s.supplier.Cost(request(item)) }

// WorkAhead does the slowest part of preparing the cells, beside Prepare.
func (s *Session) WorkAhead(ctx context.Context, items []plan.Item, progress func(result.Attempt, string)) {
	var requests []artifact.Request
	first := map[result.Cell]result.Attempt{}
	for _, item := range items {
		if _, repeat := first[item.Cell]; !repeat {
			first[item.Cell] = item.Attempt()
			requests = append(requests, request(item))
		}
	}
	s.supplier.WorkAhead(ctx, requests, func(cell result.Cell, doing string) { progress(first[cell], doing) })
}

// Prepare builds or pulls what a cell needs, and loads its node image. Call it for one cell at a time.
func (s *Session) Prepare(ctx context.Context, item plan.Item, progress func(doing string)) (Prepared, error) {
	defer cluster.KeepProxies()()
	supplier := s.supplier
	supplier.Builder.Progress = progress
	supplier.Engine = artifact.Engine{Program: s.Engine.Program, Private: s.Engine.Namespace != ""}
	supplier.Catalog = cmp.Or(item.Catalog(), supplier.Catalog)
	if err := s.Engine.CheckRootless(item.Kubernetes); err != nil {
		return Prepared{}, artifact.UnavailableError{Reason: err.Error()}
	}
	if reason := item.Definition.Unmet(item.Cell, result.Platform{Cgroups: s.Engine.Cgroups}, false); reason != "" {
		return Prepared{}, artifact.UnavailableError{Reason: reason}
	}
	supplies, err := supplier.Gather(ctx, request(item))
	if err != nil {
		return Prepared{}, err
	}
	nodeImage, err := cluster.LoadNodeImage(ctx, s.Engine, supplies.Node, progress)
	if err != nil {
		return Prepared{}, err
	}
	tunings, err := cluster.TuningsFor(cluster.Traits{
		Kubernetes: item.Kubernetes,
		Official:   !supplies.BuiltNode,
		// kubeadm would carry a tuning over to releases that it is not meant for.
		Stock:    s.stock || item.Definition.Stock || len(supplies.Upgrades) > 0,
		CgroupV1: s.Engine.Cgroups == "1",
		Profile:  item.Definition.ClusterConfig(),
	})
	if err != nil {
		return Prepared{}, err
	}
	for i, tuning := range tunings {
		if tuning.FromTemplate {
			tunings[i].Cache = s.CacheDir()
		}
		if tuning.SharesLayers {
			if tunings[i].Layers, err = s.layers.Share(ctx, nodeImage, supplies.Images, progress); err != nil {
				return Prepared{}, err
			}
		}
	}
	s.prepared++
	return Prepared{
		Supplies:  *supplies,
		Engine:    s.Engine,
		NodeImage: nodeImage,
		Tunings:   tunings,
		Prefix:    fmt.Sprintf("%s-%d", s.lease.Prefix, s.prepared),
		StateDir:  s.lease.Dir,
	}, nil
}
