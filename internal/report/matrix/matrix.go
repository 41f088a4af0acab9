// Package matrix arranges results for reading: by case, in grids, with repeats counted and boundaries found.
package matrix

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/kuberepro/kuberepro/internal/base/semver"
	"github.com/kuberepro/kuberepro/pkg/result"
)

// Case is all that the results hold of one case.
type Case struct {
	About      result.Result // one of its results, for the title and the like
	Versions   []string      // in order
	Kubernetes []string
	Cells      []*Cell // by version, and then by Kubernetes version

	at map[[2]string]*Cell
}

// Cases groups results, in an order that does not depend on theirs.
func Cases(results []result.Result) []*Case {
	byName := map[string]*Case{}
	for _, result := range Sorted(Counted(results)) {
		c := byName[result.Case]
		if c == nil {
			c = &Case{About: result, at: map[[2]string]*Cell{}}
			byName[result.Case] = c
		}
		key := [2]string{result.Version, result.Kubernetes}
		if c.at[key] == nil {
			c.at[key] = &Cell{Cell: result.Cell}
			c.Cells = append(c.Cells, c.at[key])
			c.Versions = append(c.Versions, result.Version)
			c.Kubernetes = append(c.Kubernetes, result.Kubernetes)
		}
		c.at[key].Attempts = append(c.at[key].Attempts, result)
	}

	cases := slices.SortedFunc(maps.Values(byName), func(a, b *Case) int {
		return strings.Compare(a.About.Case, b.About.Case)
	})
	for _, c := range cases {
		c.Versions = slices.Compact(c.Versions)
		c.Kubernetes = semver.Sort(c.Kubernetes)
	}
	return cases
}

// Counted returns the attempts that count. It drops a not-run attempt if another attempt ran the same cell, and
// applies result.WithMisses.
func Counted(results []result.Result) []result.Result {
	judged := map[result.Cell]bool{}
	for _, r := range results {
		judged[r.Cell] = judged[r.Cell] || ran(r)
	}
	return slices.DeleteFunc(slices.Clone(result.WithMisses(results)), func(r result.Result) bool {
		return judged[r.Cell] && !ran(r)
	})
}

func ran(r result.Result) bool { return r.Verdict != result.NotRun }

// Sorted puts results in order of case, version, Kubernetes version, run and attempt.
func Sorted(results []result.Result) []result.Result {
	var versions []string
	numbers := map[[2]string]string{} // a branch moves, and its cells stay together at its newest place
	order := make([]int, len(results))
	for i := range results {
		r := &results[i]
		key := [2]string{r.Case, r.Version}
		if had := numbers[key]; had == "" || had != r.CountsAs() && semver.Compare(r.CountsAs(), had) > 0 {
			numbers[key] = r.CountsAs()
		}
		versions = append(versions, r.CountsAs(), r.Kubernetes)
		order[i] = i
	}
	rank := map[string]int{}
	for i, version := range semver.Sort(versions) {
		rank[version] = i
	}
	slices.SortFunc(order, func(i, j int) int {
		a, b := &results[i], &results[j]
		if a.Case != b.Case {
			return strings.Compare(a.Case, b.Case)
		}
		byNumber := rank[numbers[[2]string{a.Case, a.Version}]] - rank[numbers[[2]string{b.Case, b.Version}]]
		return cmp.Or(byNumber, strings.Compare(a.Version, b.Version), rank[a.Kubernetes]-rank[b.Kubernetes],
			strings.Compare(a.Run, b.Run), a.Attempt-b.Attempt, strings.Compare(a.ID, b.ID))
	})
	sorted := make([]result.Result, len(results))
	for to, from := range order {
		sorted[to] = results[from]
	}
	return sorted
}

// At returns a cell of the grid, or nil if there is none.
func (c *Case) At(version, kubernetes string) *Cell { return c.at[[2]string{version, kubernetes}] }

// Reproduction returns the newest result that shows the bug, or the zero result if none does.
func (c *Case) Reproduction() result.Result {
	for _, cell := range slices.Backward(c.Cells) {
		for _, attempt := range cell.Attempts {
			if attempt.Verdict == result.Reproduced {
				return attempt
			}
		}
	}
	return result.Result{}
}
