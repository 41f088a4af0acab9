package plan

import (
	"cmp"
	"slices"

	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

// FixesInOrder returns the fixes in the order that needs the fewest clusters: those that leave the cluster usable for
// another fix come first.
func (i Item) FixesInOrder() []scenario.Fix {
	fixes := i.Fixes()
	slices.SortStableFunc(fixes, func(a, b scenario.Fix) int { return cmp.Compare(effectOf(a), effectOf(b)) })
	return fixes
}

// effect is what a fix does to its cluster.
type effect int

const (
	untouched effect = iota
	restorable
	irreversible
	ownCluster
)

func effectOf(fix scenario.Fix) effect {
	switch {
	case fix.Kind == result.Prevent:
		return ownCluster
	case fix.Inert:
		return untouched
	case len(fix.Undo) > 0:
		return restorable
	default:
		return irreversible
	}
}

// FixGroups returns, for each cluster that the cell uses if all goes as expected, the fixes that are tried on it. The
// first may have none. It is used only for scheduling.
func (i Item) FixGroups() [][]scenario.Fix {
	if i.Definition.Expect.For(i.Cell).Is != result.Reproduced {
		return [][]scenario.Fix{i.FixesInOrder()}
	}
	groups, last := [][]scenario.Fix{nil}, untouched
	for _, fix := range i.FixesInOrder() {
		if fix.Exists.Contains(i.Cell) {
			if last == irreversible || effectOf(fix) == ownCluster {
				groups = append(groups, nil)
			}
			last = effectOf(fix)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], fix)
	}
	return groups
}

// Clusters returns how many clusters the cell uses if all goes as expected, besides controls.
func (i Item) Clusters() int { return len(i.FixGroups()) }

// NeedsControl reports whether a fix is expected to help, and so to need a control. It is used only for scheduling.
func (i Item) NeedsControl(fix scenario.Fix) bool {
	outcome := fix.Expected(i.Cell).Is
	return i.Control && i.Definition.Expect.For(i.Cell).Is == result.Reproduced &&
		(outcome == result.Recovered || outcome == result.Partial || outcome == result.Inconclusive)
}

// Controls returns how many more clusters the cell uses as controls if all goes as expected: one for all its cures,
// and one for each prevent fix.
func (i Item) Controls() int {
	cures, prevents := 0, 0
	for _, fix := range i.Fixes() {
		if i.NeedsControl(fix) && fix.Kind == result.Prevent {
			prevents++
		} else if i.NeedsControl(fix) {
			cures = 1
		}
	}
	return cures + prevents
}

const secondsPerCluster = 90

// EstimatedSeconds estimates the duration in seconds of a cell that has never been timed.
func (i Item) EstimatedSeconds() float64 {
	return float64(secondsPerCluster * (i.Clusters() + i.Controls()))
}
