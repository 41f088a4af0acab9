// Package plan turns a selection into the cells to run.
package plan

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/kuberepro/kuberepro/internal/catalog"
	"github.com/kuberepro/kuberepro/internal/model"
	"github.com/kuberepro/kuberepro/internal/scenario"
	"github.com/kuberepro/kuberepro/internal/suggest"
)

// The tiers.
const (
	Quick = "quick"
	Full  = "full"
)

// Selection is what the user asked for. An empty one is the quick tier.
type Selection struct {
	Cases, Versions, Kubernetes []string
	Tier                        string
}

// Item is a cell to run.
type Item struct {
	model.Cell
	Of       scenario.Case
	Files    fs.FS
	AllFixes bool // otherwise only the documented one
}

// Fixes lists the fixes to try.
func (i Item) Fixes() []scenario.Fix {
	return slices.DeleteFunc(slices.Clone(i.Of.Fixes), func(fix scenario.Fix) bool { return !i.AllFixes && !fix.Documented })
}

// Make checks the selection and the cases that it names, and lists the cells.
func Make(suite scenario.Suite, known *catalog.Catalog, s Selection) ([]Item, error) {
	if s.Tier == "" && len(s.Cases)+len(s.Versions)+len(s.Kubernetes) == 0 {
		s.Tier = Quick
	}
	if s.Tier != "" && s.Tier != Quick && s.Tier != Full {
		return nil, suggest.Unknown("tier", s.Tier, []string{Quick, Full})
	}
	cases, err := chooseCases(suite.Cases, s)
	if err != nil {
		return nil, err
	}
	for _, c := range cases {
		if err := c.Validate(suite.Files, known); err != nil {
			return nil, err
		}
	}
	if s, err = s.normalize(cases, known); err != nil {
		return nil, err
	}

	var items []Item
	for _, c := range cases {
		cells := s.cells(c, known)
		if len(cells) == 0 && len(s.Cases) > 0 {
			return nil, nothingFor(c, s, known)
		}
		for _, cell := range cells {
			items = append(items, Item{Cell: cell, Of: c, Files: suite.Files, AllFixes: s.Tier != Quick})
		}
	}
	if len(items) == 0 {
		return nil, errors.New("no cell matches; `kuberepro list` shows them all")
	}
	return items, nil
}

func chooseCases(all []scenario.Case, s Selection) ([]scenario.Case, error) {
	var names []string
	for _, c := range all {
		names = append(names, c.Name)
	}
	for _, name := range s.Cases {
		if !slices.Contains(names, name) {
			return nil, suggest.Unknown("case", name, names)
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(c scenario.Case) bool {
		if len(s.Cases) > 0 {
			return !slices.Contains(s.Cases, c.Name)
		}
		return s.Tier != Full && !c.Quick
	}), nil
}

// normalize writes the versions as the catalog does, once each, and refuses those that it lacks.
func (s Selection) normalize(cases []scenario.Case, known *catalog.Catalog) (Selection, error) {
	var offered, versions, kubernetes []string
	for _, c := range cases {
		offered = append(offered, versionsOf(c, known)...)
	}
	for _, version := range s.Versions {
		version = strings.TrimPrefix(version, "v")
		if !slices.Contains(offered, version) {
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
	s.Versions = slices.Compact(slices.SortedFunc(slices.Values(versions), model.CompareVersions))
	s.Kubernetes = slices.Compact(slices.SortedFunc(slices.Values(kubernetes), model.CompareVersions))
	return s, nil
}

func versionsOf(c scenario.Case, known *catalog.Catalog) []string {
	if project := known.Projects[c.Project]; project != nil {
		return project.VersionNames()
	}
	return nil
}

// cells narrows the case's matrix in the full tier. Otherwise it moves the default cell to the versions asked for.
func (s Selection) cells(c scenario.Case, known *catalog.Catalog) []model.Cell {
	matrix := c.Cells()
	if s.Tier == Full {
		return slices.DeleteFunc(matrix, func(cell model.Cell) bool {
			return len(s.Versions) > 0 && !slices.Contains(s.Versions, cell.Version) ||
				len(s.Kubernetes) > 0 && !slices.Contains(s.Kubernetes, cell.Kubernetes)
		})
	}

	versions := []string{matrix[0].Version}
	if len(s.Versions) > 0 {
		versions = slices.DeleteFunc(slices.Clone(s.Versions), func(v string) bool { return !slices.Contains(versionsOf(c, known), v) })
	}
	var cells []model.Cell
	for _, version := range versions {
		// By default a version runs on the first Kubernetes that the matrix pairs it with.
		cell := matrix[max(0, slices.IndexFunc(matrix, func(cell model.Cell) bool { return cell.Version == version }))]
		cell.Version = version
		if len(s.Kubernetes) == 0 {
			cells = append(cells, cell)
		}
		for _, cell.Kubernetes = range s.Kubernetes {
			cells = append(cells, cell)
		}
	}
	return cells
}

func nothingFor(c scenario.Case, s Selection, known *catalog.Catalog) error {
	if s.Tier == Full {
		return fmt.Errorf("the full tier has no such cell of %s; leave out the tier to run one outside it", c.Name)
	}
	return suggest.Unknown("version of "+c.Name, strings.Join(s.Versions, ", "), versionsOf(c, known))
}
