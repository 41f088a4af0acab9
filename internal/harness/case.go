// Package harness is the side of a case that its author does not see: what it needs, whether it is valid, and the
// environment that its steps and checks run in.
package harness

import (
	"cmp"
	"slices"

	"github.com/kuberepro/kuberepro/internal/base/gittree"
	"github.com/kuberepro/kuberepro/internal/cluster"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

// Case is a case together with the folder that it was read from, if any.
type Case struct {
	scenario.Case
	Folder *Folder // nil for a case in Go

	derived []result.Cell // see WithEveryVersion
}

// WithDefaults fills in what an author may leave out: the title is the name, Kubernetes 1.34 is its newest known
// patch, a workspace's project is taken from the working tree, and a lone fix is the documented one.
func (c Case) WithDefaults(known *catalog.Catalog) Case {
	c.Title = cmp.Or(c.Title, c.Name)
	c.Matrix = slices.Clone(c.Matrix)
	for i, grid := range c.Matrix {
		if len(grid.Versions) == 0 && known.Projects[c.Project].FromGit("") {
			grid.Versions = []string{gittree.Worktree}
		}
		c.Matrix[i] = fullVersions(grid, known)
	}
	if len(c.Fixes) == 1 {
		c.Fixes = slices.Clone(c.Fixes)
		c.Fixes[0].Documented = true
	}
	return c
}

// ClusterConfig returns kind's configuration for the case's clusters.
func (c Case) ClusterConfig() string {
	profile, _ := cluster.Profile(c.Profile) // Validate reports an unknown profile.
	return cmp.Or(c.KindConfig, profile)
}

// Watched lists the checks that are observed after a fix, or with nil before any fix.
func (c Case) Watched(fix *scenario.Fix) scenario.Checks {
	checks := slices.Concat(c.Symptom, c.Healthy, c.Final)
	if fix != nil {
		checks = append(checks, fix.Improves...)
	}
	return checks
}

// InWholeSeconds reports whether a check reads timestamps that have no fractions of a second.
func (c Case) InWholeSeconds() bool { return c.declare().all.wholeSeconds }
