package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kuberepro/kuberepro/internal/base/gittree"
	"github.com/kuberepro/kuberepro/internal/base/semver"
	"github.com/kuberepro/kuberepro/internal/base/suggest"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
	"github.com/kuberepro/kuberepro/pkg/result"
)

// Selection is what the user asked for. An empty one is the quick tier.
type Selection struct {
	Cases, Versions, Kubernetes []string
	Tier                        string
	// AddLatest adds a cell of each case's newest release, as the version "latest" does, and takes none away.
	AddLatest bool
	// NoControl takes the control away from the cells that would have one.
	NoControl bool
	// Latest returns the number of a project's newest release.
	Latest func(*catalog.Project) (string, error)

	// oneProject is set if all selected cases have the same project. Only then is an unlisted version unambiguous.
	oneProject bool
}

func chooseCases(all []harness.Case, s Selection) ([]harness.Case, error) {
	var names []string
	for _, c := range all {
		names = append(names, c.Name)
	}
	for _, name := range s.Cases {
		if !slices.Contains(names, name) {
			return nil, suggest.Unknown("case", name, names)
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(c harness.Case) bool {
		if len(s.Cases) > 0 {
			return !slices.Contains(s.Cases, c.Name)
		}
		return s.Tier != Full && !c.Quick
	}), nil
}

// normalize spells the versions as the catalog does, removes duplicates, and rejects unknown versions.
func (s Selection) normalize(cases []Item, known *catalog.Catalog) (Selection, error) {
	var offered, versions, kubernetes []string
	all := len(cases)
	cases = slices.DeleteFunc(slices.Clone(cases), func(c Item) bool { return c.Installs == nil })
	hasOtherProject := func(c Item) bool { return c.Definition.Project != cases[0].Definition.Project }
	// A named case without a project is left alone, so it does not make a version ambiguous.
	s.oneProject = len(cases) > 0 && !slices.ContainsFunc(cases, hasOtherProject) &&
		(len(s.Cases) > 0 || len(cases) == all)
	for _, c := range cases {
		offered = append(offered, versionsOf(c)...)
	}
	for _, version := range s.Versions {
		version = strings.TrimPrefix(version, "v")
		switch taken := slices.ContainsFunc(cases, func(c Item) bool { return s.runsOn(c, version) }); {
		case taken, len(cases) == 0 && gittree.IsName(version):
		case len(cases) > 0 && (gittree.IsName(version) || cases[0].Installs.FromGit(version)):
			_, err := cases[0].Installs.Resolve(version)
			return s, err
		default:
			return s, suggest.Unknown("version", version, offered)
		}
		versions = append(versions, version)
	}
	for _, version := range s.Kubernetes {
		release, err := known.FindKubernetes(version)
		if err != nil {
			return s, err
		}
		kubernetes = append(kubernetes, release.Version)
	}
	s.Versions = slices.Compact(slices.SortedFunc(slices.Values(versions), semver.Compare))
	s.Kubernetes = slices.Compact(slices.SortedFunc(slices.Values(kubernetes), semver.Compare))
	return s, nil
}

func versionsOf(c Item) []string {
	if c.Installs == nil {
		return nil
	}
	return c.Installs.VersionNames()
}

func (s Selection) runsOn(c Item, version string) bool {
	if c.Installs == nil {
		return false
	}
	release, err := c.Installs.Resolve(version)
	return err == nil && (release.Like == "" || s.oneProject)
}

// leavesAlone reports whether a named case runs as if no version had been asked for. That is so if it has no project,
// and for a folder whose project is not the one that is being built from git.
func (s Selection) leavesAlone(c Item) bool {
	isOfOthers := func(version string) bool { return gittree.IsName(version) && !s.runsOn(c, version) }
	return len(s.Cases) > 0 && (c.Installs == nil ||
		c.Given() != "" && !slices.ContainsFunc(s.Versions, func(version string) bool { return !isOfOthers(version) }))
}

// cells returns the selected cells of one case. The full tier filters the case's matrix by the requested versions. A
// case folder with no tier and no versions gets its whole matrix. Otherwise the case's default cell is repeated for
// each requested version.
func (s Selection) cells(c Item) []result.Cell {
	matrix := c.Definition.Cells()
	if s.leavesAlone(c) {
		s.Versions = nil
	}
	wholeFolder := s.Tier == "" && c.Given() != "" && len(s.Versions)+len(s.Kubernetes) == 0
	if s.Tier == Full && !slices.ContainsFunc(s.Versions, c.Installs.FromGit) || wholeFolder {
		return slices.DeleteFunc(c.Definition.AllCells(), func(cell result.Cell) bool {
			return len(s.Versions) > 0 && !slices.Contains(s.Versions, cell.Version) ||
				len(s.Kubernetes) > 0 && !slices.Contains(s.Kubernetes, cell.Kubernetes)
		})
	}

	versions := []string{matrix[0].Version}
	if len(s.Versions) > 0 {
		versions = slices.DeleteFunc(slices.Clone(s.Versions), func(v string) bool { return !s.runsOn(c, v) })
	}
	var cells []result.Cell
	for _, version := range versions {
		// By default a version runs on the first Kubernetes that the matrix pairs it with.
		first := slices.IndexFunc(matrix, func(cell result.Cell) bool { return cell.Version == version })
		cell := matrix[max(0, first)]
		cell.Version = version
		if len(s.Kubernetes) == 0 {
			cells = append(cells, cell)
		}
		for _, kubernetes := range s.Kubernetes {
			cell.Kubernetes = kubernetes
			cells = append(cells, cell)
		}
	}
	return cells
}

// latestCells returns the cells of a case's newest release: one for each requested Kubernetes version, or else one on
// the Kubernetes version of the case's newest cell. If required is set, a named case that has no project is an error.
func (s Selection) latestCells(c Item, required bool) (cells []result.Cell, err error) {
	switch {
	case !s.AddLatest:
		return nil, nil
	case c.Installs == nil && required && len(s.Cases) > 0:
		return nil, fmt.Errorf("%s has no project, and so no latest version; for Kubernetes itself write --k8s latest",
			c.Definition.Name)
	case c.Installs == nil:
		return nil, nil
	case s.Latest == nil:
		return nil, errors.New("the version latest cannot be used here; name a number")
	}
	cell := slices.MaxFunc(c.Definition.Cells(), func(a, b result.Cell) int {
		return cmp.Or(semver.Compare(a.Version, b.Version), semver.Compare(a.Kubernetes, b.Kubernetes))
	})
	if cell.Version, err = s.Latest(c.Installs); err != nil {
		return nil, err
	}
	if len(s.Kubernetes) == 0 {
		return []result.Cell{cell}, nil
	}
	for _, kubernetes := range s.Kubernetes {
		cell.Kubernetes = kubernetes
		cells = append(cells, cell)
	}
	return cells, nil
}
