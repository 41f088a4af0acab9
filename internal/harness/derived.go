package harness

import (
	"slices"

	"github.com/kuberepro/kuberepro/internal/base/semver"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
	"github.com/kuberepro/kuberepro/pkg/result"
)

// AllCells lists the cells of the full tier: the case's matrix, and then those that WithEveryVersion has added.
func (c Case) AllCells() []result.Cell { return append(c.Cells(), c.derived...) }

// WithEveryVersion adds to the full tier each version of the project that source build can supply, on the oldest and
// the newest Kubernetes that both upstream and the case allow. The case's digest stays, so a new version of a project
// leaves the results of the others valid.
func (c Case) WithEveryVersion(known *catalog.Catalog) Case {
	versions := []catalog.Version{{}}
	if project := known.Projects[c.Project]; project != nil {
		versions = slices.DeleteFunc(slices.Clone(project.Versions), func(v catalog.Version) bool {
			return !project.CanBuild(v) || !semver.Satisfies(v.Version, c.Requires.Version)
		})
	}
	listed, allowed := c.Cells(), semver.Within(known.BuildableKubernetes(), c.Requires.Kubernetes)
	c.derived = nil
	for _, v := range versions {
		ends := semver.Within(allowed, v.Kubernetes)
		if len(ends) > 2 {
			ends = []string{ends[0], ends[len(ends)-1]}
		}
		isOfVersion := func(cell result.Cell) bool { return cell.Version == v.Version }
		if len(ends) == 0 && !slices.ContainsFunc(listed, isOfVersion) {
			ends = []string{listed[0].Kubernetes}
		}
		for _, kubernetes := range ends {
			cell := result.Cell{Case: c.Name, Project: c.Project, Version: v.Version, Kubernetes: kubernetes}
			if !slices.Contains(listed, cell) {
				c.derived = append(c.derived, cell)
			}
		}
	}
	return c
}
