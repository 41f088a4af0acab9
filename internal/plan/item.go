package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kuberepro/kuberepro/internal/model"
	"github.com/kuberepro/kuberepro/internal/scenario"
	"github.com/kuberepro/kuberepro/internal/supply"
)

// Attempt names this go at the cell.
func (i Item) Attempt() model.Attempt { return model.Attempt{Cell: i.Cell, Number: i.Repeat + 1} }

// Repeated has each cell so many times.
func Repeated(items []Item, times int) (all []Item) {
	for _, item := range items {
		for item.Repeat = 0; item.Repeat < times; item.Repeat++ {
			all = append(all, item)
		}
	}
	return all
}

// Request says what must be at hand to run the cell.
func (i Item) Request() supply.Request {
	needs := i.Of.Needs(slices.DeleteFunc(i.Fixes(), func(fix scenario.Fix) bool { return !fix.Exists.Contains(i.Cell) }))
	// Stand-ins are cheap, and someone who keeps the cluster may try any fix.
	request := supply.Request{Cell: i.Cell, Project: i.Installs, Images: append(i.Of.Needs(i.Of.Fixes).AllImages(i.Files), i.Of.Images...)}
	for _, version := range needs.Versions {
		if version = cmp.Or(version, i.Version); !slices.Contains(request.Versions, version) {
			request.Versions = append(request.Versions, version)
		}
	}
	return request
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
		Run: run, ID: i.ID(), Attempt: i.Attempt().Number, CaseDigest: i.Of.Digest(i.Files), Cell: i.Cell,
		Title: i.Of.Title, Report: i.Of.Report, Cause: cmp.Or(i.Of.Cause, model.Inferred), Why: i.Of.Why, Race: i.Of.Race,
		Verdict: model.NotRun, Expected: expected.Is, ExpectedReason: expected.Shows, Reason: model.Unfinished,
		Fixes: []model.FixResult{}, Substitutions: []model.Substitution{},
	}
}
