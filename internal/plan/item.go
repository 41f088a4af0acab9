package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kuberepro/kuberepro/internal/model"
	"github.com/kuberepro/kuberepro/internal/scenario"
)

// Attempt names this go at the cell.
func (i Item) Attempt() model.Attempt { return model.Attempt{Cell: i.Cell, Number: i.Repeat + 1} }

// RaceAttempts is how many a race's cell has unless told, since one that misses says little.
const RaceAttempts = 5

func (i Item) usualAttempts() int {
	if i.Of.Race {
		return RaceAttempts
	}
	return 1
}

// Repeated has each cell so many times, or with 0 as often as is usual for it.
func Repeated(items []Item, times int) (all []Item) {
	for _, item := range items {
		for item.Repeat = 0; item.Repeat < cmp.Or(times, item.usualAttempts()); item.Repeat++ {
			all = append(all, item)
		}
	}
	return all
}

// Releases lists the project's versions that the cell installs.
func (i Item) Releases() (versions []string) {
	for _, version := range i.Of.Needs(slices.DeleteFunc(i.Fixes(), func(fix scenario.Fix) bool { return !fix.Exists.Contains(i.Cell) })).Versions {
		if version = cmp.Or(version, i.Version); !slices.Contains(versions, version) {
			versions = append(versions, version)
		}
	}
	return versions
}

// Images lists those that the case names, with any fix: stand-ins are cheap, and someone who keeps the cluster may try one.
func (i Item) Images() []string {
	return append(i.Of.Needs(i.Of.Fixes).AllImages(i.Files), i.Of.Images...)
}

// Digest changes whenever the case does. A folder's is that of its files, which no release of ours changes.
func (i Item) Digest() string {
	if i.Folder != nil {
		return i.Folder.Digest()
	}
	return i.Of.Digest(i.Files)
}

// Substitutions lists those that the case itself makes in this cell.
func (i Item) Substitutions() []model.Substitution {
	substitutions := slices.Clone(i.Of.Substitutions)
	// Only the default version stands for the report. Any other is in the matrix for its own sake.
	if len(i.Of.Reported) > 0 && i.Version == i.Of.Cells()[0].Version && !slices.Contains(i.Of.Reported, i.Version) {
		substitutions = append(substitutions, model.Substitution{
			Kind: model.NearestVersion, Detail: i.Version + " in place of the reported " + strings.Join(i.Of.Reported, ", "),
		})
	}
	return substitutions
}

// Unrun is the cell's result before anything is observed.
func (i Item) Unrun(run string) model.Result {
	expected := i.Of.Expect.For(i.Cell)
	return model.Result{
		Run: run, ID: i.ID(), Attempt: i.Attempt().Number, CaseDigest: i.Digest(), Cell: i.Cell,
		Title: i.Of.Title, Report: i.Of.Report, Cause: cmp.Or(i.Of.Cause, model.Inferred), Why: i.Of.Why, Race: i.Of.Race,
		Verdict: model.NotRun, Expected: expected.Is, ExpectedReason: expected.Shows, Reason: model.Unfinished,
		Fixes: []model.FixResult{}, Substitutions: []model.Substitution{},
	}
}
