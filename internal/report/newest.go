package report

import (
	"cmp"
	"slices"

	"github.com/kuberepro/kuberepro/pkg/result"
)

// Newest returns the results without what a later run has outdated. Each cell keeps the attempts of the last run that
// ran it, and each case the cells that ran on its last form. The runs must be in order, as Merge leaves them.
func Newest(results result.Results) result.Results {
	order := map[string]int{}
	for i, run := range results.Runs {
		order[run.ID] = i
	}
	// A cell that did not run outdates only another that did not.
	byAge := slices.SortedStableFunc(slices.Values(results.Cells), func(a, b result.Result) int {
		if (a.Verdict == result.NotRun) == (b.Verdict == result.NotRun) {
			return cmp.Compare(order[a.Run], order[b.Run])
		}
		if a.Verdict == result.NotRun {
			return -1
		}
		return 1
	})
	lastDigest, lastRun := map[string]string{}, map[string]string{}
	for _, cell := range byAge {
		lastDigest[cell.Case] = cell.CaseDigest
	}
	for _, cell := range byAge {
		if cell.CaseDigest == lastDigest[cell.Case] {
			lastRun[cell.ID] = cell.Run
		}
	}
	results.Cells = slices.DeleteFunc(slices.Clone(results.Cells), func(cell result.Result) bool {
		return cell.CaseDigest != lastDigest[cell.Case] || cell.Run != lastRun[cell.ID]
	})
	results.Runs = slices.DeleteFunc(slices.Clone(results.Runs), func(run result.Run) bool {
		return !slices.ContainsFunc(results.Cells, func(cell result.Result) bool { return cell.Run == run.ID })
	})
	return results
}
