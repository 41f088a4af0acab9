// Package supply gathers what a cell needs before its cluster is made: images, manifests and charts.
package supply

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/kuberepro/kuberepro/internal/build"
	"github.com/kuberepro/kuberepro/internal/catalog"
	"github.com/kuberepro/kuberepro/internal/helm"
	"github.com/kuberepro/kuberepro/internal/image"
	"github.com/kuberepro/kuberepro/internal/model"
)

// Request is what a cell asks for.
type Request struct {
	Cell     model.Cell
	Versions []string // of the project, which its steps install
	Images   []string // that its files name
}

// Supplies is what a cell gets. It is plain data, so that a worker can be handed it.
type Supplies struct {
	Node          image.Spec           `json:"node"`
	Images        []image.Spec         `json:"images"`
	Releases      map[string]Release   `json:"releases"` // by version
	Substitutions []model.Substitution `json:"substitutions"`
}

// Release is one version of the project, ready to install.
type Release struct {
	Chart        *helm.Chart        `json:"chart,omitempty"`
	ChartVersion string             `json:"chartVersion,omitempty"`
	ChartDigest  string             `json:"chartDigest,omitempty"` // of upstream's chart, if that is the one at hand
	ChartRepo    catalog.ChartRepo  `json:"chartRepo"`
	Program      string             `json:"program"`
	Manifests    *catalog.Manifests `json:"manifests,omitempty"`
	ManifestsDir string             `json:"manifestsDir,omitempty"`
}

// UnavailableError says that something is not to be had, which is no fault of the harness.
type UnavailableError struct{ Reason string }

func (e UnavailableError) Error() string { return e.Reason }

// Supplier gathers supplies by building them.
type Supplier struct {
	Catalog *catalog.Catalog
	Builder build.Builder
	Charts  ChartPolicy
	// Download lets it ask upstream's repository for a chart that is not in the cache.
	Download bool
}

// Cost ranks requests by how long they will take to supply.
func (s Supplier) Cost(r Request) (cost int) {
	modules, _ := s.modules(r) // one that is not to be had is the quickest of all
	for _, module := range modules {
		cost += s.Builder.Cost(module)
	}
	return cost
}

// modules gives the pins of each version that has to be compiled.
func (s Supplier) modules(r Request) (map[string]*build.Module, error) {
	project, modules := s.Catalog.Projects[r.Cell.Project], map[string]*build.Module{}
	if project == nil || project.Build == nil {
		return modules, nil
	}
	for _, version := range r.Versions {
		module, err := build.ReadPins(project, version)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, UnavailableError{fmt.Sprintf("%s %s has no build pins, so it needs source registry", project.Title, version)}
		} else if err != nil {
			return nil, err
		}
		modules[version] = module
	}
	return modules, nil
}

// Gather builds whatever the cache lacks.
func (s Supplier) Gather(ctx context.Context, r Request) (*Supplies, error) {
	// First all that may be unavailable, so that nothing is built in vain.
	modules, err := s.modules(r)
	if err != nil {
		return nil, err
	}
	packages, err := s.kubernetesPackages(r.Cell.Kubernetes)
	if err != nil {
		return nil, err
	}
	supplies, project := &Supplies{Releases: map[string]Release{}}, s.Catalog.Projects[r.Cell.Project]
	if project != nil {
		if err := s.addReleases(ctx, supplies, project, r.Versions); err != nil {
			return nil, err
		}
		r.Images = append(r.Images, project.StandIns...)
	}

	if err := s.addCluster(ctx, supplies, r, packages); err != nil {
		return nil, err
	}
	for _, version := range r.Versions {
		if module := modules[version]; module != nil {
			if err := s.addProgram(ctx, supplies, project, version, module); err != nil {
				return nil, err
			}
		}
	}
	return supplies, nil
}
