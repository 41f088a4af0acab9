package artifact

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/kuberepro/kuberepro/internal/artifact/image"
	"github.com/kuberepro/kuberepro/internal/artifact/internal/build"
	"github.com/kuberepro/kuberepro/internal/artifact/lock"
	"github.com/kuberepro/kuberepro/internal/artifact/pull"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
)

// Supplier gathers supplies by building or downloading them.
type Supplier struct {
	Catalog *catalog.Catalog
	Builder build.Builder
	Charts  ChartPolicy
	// Download allows asking upstream's repository for a chart that is not in the cache.
	Download bool
	// Official selects source registry: upstream's own images and manifests are used, and nothing is built.
	Official   bool
	Registries *pull.Client
	Lock       *lock.File
	// Local holds the user's images, which take precedence over any other image of the same name.
	Local []image.Spec
	// OwnNode, if set, is the user's node image, which takes the place of a built or an official one.
	OwnNode *OwnNode
	Engine  Engine
}

// Engine is the container engine that builds Dockerfiles.
type Engine = build.Engine

// unresolvedCost is the cost of a release whose dependencies are not resolved yet. It exceeds that of any pinned one.
const unresolvedCost = 1000

// Cost ranks requests by how long Gather will take. A release that is not available costs nothing.
func (s Supplier) Cost(r Request) (cost int) {
	if s.Official {
		return 0
	}
	cost = s.kubernetesCost(r.Cell.Kubernetes)
	if !r.Project.IsCompiled() {
		return cost
	}
	for _, version := range r.Versions {
		if module, err := build.ReadPins(r.Project, version); err == nil {
			cost += s.Builder.Cost(module)
		} else if _, err := r.Project.Find(version); err != nil {
			cost += unresolvedCost
		}
	}
	return cost
}

// modules returns the pins of each version that has to be compiled.
func (s Supplier) modules(ctx context.Context, r Request) (map[string]*build.Module, error) {
	modules := map[string]*build.Module{}
	if !r.Project.IsCompiled() {
		return modules, nil
	}
	for _, version := range r.Versions {
		module, err := build.ReadPins(r.Project, version)
		_, unlisted := r.Project.Find(version)
		switch {
		case unlisted != nil:
			if module, err = s.Builder.Pin(ctx, r.Project, version); err != nil {
				return nil, cmp.Or(context.Cause(ctx), unavailableModule(fmt.Sprintf("%v; %v", err, unlisted)))
			}
		case errors.Is(err, fs.ErrNotExist):
			reason := fmt.Sprintf("%s %s has no build pins, so it needs source registry", r.Project.Title, version)
			return nil, UnavailableError{reason}
		case err != nil:
			return nil, err
		}
		modules[version] = module
	}
	return modules, nil
}

// Gather builds or downloads whatever the cache lacks.
func (s Supplier) Gather(ctx context.Context, r Request) (*Supplies, error) {
	supplies := &Supplies{Releases: map[string]Release{}, Images: slices.Clone(s.Local)}
	if node := s.OwnNode; node != nil {
		supplies.Node, supplies.OwnNode = node.Image, true
		supplies.Substitutions = append(supplies.Substitutions, *node.Image.Substitution)
	}
	for _, add := range []func(context.Context, *Supplies, Request) error{
		s.addStandIns, s.add, s.addOthers, s.addUpgrades, s.addAddons,
	} {
		if err := add(ctx, supplies, r); err != nil {
			return nil, err
		}
	}
	return supplies, nil
}

func (s Supplier) needsNode(r Request) bool { return s.OwnNode == nil && !r.part }

// add adds one project's releases, the images that the request names, and the node.
func (s Supplier) add(ctx context.Context, supplies *Supplies, r Request) error {
	if slices.ContainsFunc(r.Versions, r.Project.FromGit) {
		if err := s.addFromGit(ctx, supplies, r); err != nil {
			return err
		}
		isBuilt := func(ref string) bool { return image.Matches(r.Project.ImageNames(), ref) }
		r.Images = slices.DeleteFunc(slices.Concat(r.Images, imagesOf(supplies.Releases)), isBuilt)
		r.Versions = slices.DeleteFunc(slices.Clone(r.Versions), r.Project.FromGit)
	}
	if !s.Official {
		return s.addBuilt(ctx, supplies, r)
	}
	if err := s.addProject(ctx, supplies, r); err != nil {
		return err
	}
	if err := s.addOfficial(ctx, supplies, r); err != nil {
		return err
	}
	return digestDownloads(supplies.Releases, r.Project, s.Lock.Releases)
}

// gatherPart adds the images and substitutions of a request to the supplies, and returns the rest.
func (s Supplier) gatherPart(ctx context.Context, supplies *Supplies, r Request) (*Supplies, error) {
	part := &Supplies{Releases: map[string]Release{}}
	if err := s.add(ctx, part, r); err != nil {
		return nil, err
	}
	supplies.Images = append(supplies.Images, part.Images...)
	supplies.Substitutions = append(supplies.Substitutions, part.Substitutions...)
	return part, nil
}

func (s Supplier) addProject(ctx context.Context, supplies *Supplies, r Request) error {
	switch {
	case r.Project == nil || len(r.Versions) == 0:
		return nil
	case r.Project.Command != nil:
		return s.addCommands(ctx, supplies, r.Project, r.Versions)
	case r.Project.Own != nil:
		return s.addOwnReleases(ctx, supplies, r.Project, r.Versions)
	default:
		return s.addReleases(ctx, supplies, r.Project, r.Versions)
	}
}

func (s Supplier) addBuilt(ctx context.Context, supplies *Supplies, r Request) error {
	// Everything that may be unavailable is checked first, so that nothing is built for a cell that cannot run.
	kubernetes, err := s.kubernetesRelease(r.Cell.Kubernetes)
	if err != nil {
		return err
	}
	modules, err := s.modules(ctx, r)
	if err != nil {
		return err
	}
	if err := s.addProject(ctx, supplies, r); err != nil {
		return err
	}
	if err := digestDownloads(supplies.Releases, r.Project, s.Lock.Releases); err != nil {
		return err
	}
	if project := r.Project; project != nil {
		r.Images = slices.Concat(r.Images, project.StandIns)
		if project.Build == nil && len(project.StandIns) == 0 {
			r.Images = append(r.Images, imagesOf(supplies.Releases)...)
		}
	}

	if err := s.addCluster(ctx, supplies, r, kubernetes); err != nil {
		return err
	}
	for _, version := range r.Versions {
		if r.Project.Build != nil {
			if err := s.addProgram(ctx, supplies, r.Project, version, modules[version]); err != nil {
				return err
			}
		}
	}
	return nil
}
