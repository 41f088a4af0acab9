package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kuberepro/kuberepro/internal/artifact/image"
	"github.com/kuberepro/kuberepro/internal/cluster/addon"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

// Item is a cell to run.
type Item struct {
	result.Cell
	Definition harness.Case
	Installs   *catalog.Project // nil for a case about Kubernetes itself
	known      *catalog.Catalog
	Tries      Tries
	Named      []string      // the fixes to try, with NamedFixes
	Timeout    time.Duration // if set, it replaces the case's timeout, and the default one of its waits
	Control    bool          // a fix counts only if the symptom stays on a cluster without it
	Repeat     int           // how many attempts at the cell come before this one
}

// Tries says which fixes are tried.
type Tries int

// The values of Tries.
const (
	DocumentedFix Tries = iota
	AllFixes
	NoFix
	NamedFixes
)

// ItemOf returns the item for one cell of a case. It tries only the documented fix.
func ItemOf(known *catalog.Catalog, c harness.Case, cell result.Cell) Item {
	item := Item{Cell: cell, Definition: c, Installs: known.Projects[c.Project], known: known}
	if c.Folder != nil {
		item.Installs = cmp.Or(c.Folder.Project, item.Installs)
	}
	return item
}

// Catalog returns the catalog that the item was planned with.
func (i Item) Catalog() *catalog.Catalog { return i.known }

// Given returns the path of the case's folder as the user wrote it, or empty for a case that is built in.
func (i Item) Given() string {
	if i.Definition.Folder == nil {
		return ""
	}
	return i.Definition.Folder.Given
}

// Fixes lists the fixes to try.
func (i Item) Fixes() []scenario.Fix {
	return slices.DeleteFunc(slices.Clone(i.Definition.Fixes), func(fix scenario.Fix) bool {
		return i.Tries == NoFix || i.Tries == DocumentedFix && !fix.Documented ||
			i.Tries == NamedFixes && !slices.Contains(i.Named, fix.Name)
	})
}

// Timing returns how long the checks are observed, after a fix or before any. A fix always gets the time that the case
// gives it to work.
func (i Item) Timing(afterFix bool) scenario.Timing {
	timing := i.Definition.Timing.WithDefaults()
	if i.Timeout == 0 {
		return timing
	}
	least := min(timing.Timeout, timing.Within+harness.LongestWindow(i.Definition.Watched(nil))+timing.Hold)
	if timing.Timeout = i.Timeout; afterFix {
		timing.Timeout = max(i.Timeout, least)
	}
	return timing
}

// WithoutFixes returns the item for the verdict alone, which needs no control.
func (i Item) WithoutFixes() Item {
	i.Tries, i.Control = NoFix, false
	return i
}

// IsQuickCell reports whether the cell is the one that the quick tier has of its case.
func (i Item) IsQuickCell() bool { return i.Definition.Quick && i.Cell == i.Definition.Cells()[0] }

// WithinQuickTier reports whether the quick tier has the cell and every fix that it tries.
func (i Item) WithinQuickTier() bool {
	undocumented := func(fix scenario.Fix) bool { return !fix.Documented }
	return i.Given() == "" && i.IsQuickCell() && !slices.ContainsFunc(i.Fixes(), undocumented)
}

// Attempt identifies this attempt at the cell.
func (i Item) Attempt() result.Attempt { return result.Attempt{Cell: i.Cell, Number: i.Repeat + 1} }

// RaceAttempts is the default number of attempts for a case that is a race, since a single miss proves little.
const RaceAttempts = 5

func (i Item) defaultAttempts() int {
	if i.Definition.Race {
		return RaceAttempts
	}
	return 1
}

// Repeated returns each item the given number of times. If times is 0, it uses each case's default.
func Repeated(items []Item, times int) (all []Item) {
	for _, item := range items {
		for repeat := range cmp.Or(times, item.defaultAttempts()) {
			item.Repeat = repeat
			all = append(all, item)
		}
	}
	return all
}

// needs returns what the cell needs for the fixes that it tries.
func (i Item) needs() harness.Needs {
	return i.Definition.Needs(
		slices.DeleteFunc(i.Fixes(), func(fix scenario.Fix) bool { return !fix.Exists.Contains(i.Cell) }))
}

// Others lists the releases of other projects that the cell uses.
func (i Item) Others() []result.ProjectVersion {
	others := i.needs().Others
	for n, other := range others {
		if other.Version == "" {
			others[n].Version = i.known.Projects[other.Project].Command.Default
		}
	}
	return others
}

// Upgrades lists the Kubernetes versions that the cell's steps upgrade its cluster to, as the case writes them.
func (i Item) Upgrades() []string { return i.needs().Upgrades }

// Addons lists the add-ons that the case asks for or has a use for, in any of its fixes.
func (i Item) Addons() []string {
	c := i.Definition
	return append(c.Needs(c.Fixes).AddonsIn(c.Files, addon.Usual...), c.Addons...)
}

// Releases lists the project's versions that the cell installs.
func (i Item) Releases() (versions []string) {
	wanted := i.needs().Versions
	if i.Installs.FromGit(i.Version) { // The case's own pods may run its images.
		wanted = append(wanted, "")
	}
	for _, version := range wanted {
		version = cmp.Or(version, i.Version)
		if !slices.Contains(versions, version) {
			versions = append(versions, version)
		}
	}
	return versions
}

// Images lists the images that the case names, including those of fixes that are not tried. Stand-ins are cheap to
// build, and someone who keeps the cluster may try such a fix by hand.
func (i Item) Images() []string {
	c := i.Definition
	isMissing := func(ref string) bool { return image.Matches(c.MissingImages, ref) }
	return slices.DeleteFunc(append(c.Needs(c.Fixes).AllImages(c.Files), c.Images...), isMissing)
}

// Substitutions lists the substitutions that the case itself makes in this cell.
func (i Item) Substitutions() []result.Substitution {
	substitutions := slices.Clone(i.Definition.Substitutions)
	// Only the default version stands for the report. Any other is in the matrix for its own sake.
	reported := i.Definition.Reported
	if len(reported) > 0 && i.Version == i.Definition.Cells()[0].Version && !slices.Contains(reported, i.Version) {
		substitutions = append(substitutions, result.Substitution{
			Kind:   result.NearestVersion,
			Detail: i.Version + " in place of the reported " + strings.Join(reported, ", "),
		})
	}
	if own := i.Definition.Timing.WithDefaults().Timeout; i.Timeout > 0 && i.Timeout != own {
		detail := fmt.Sprintf("a timeout of %s in place of the case's %s", i.Timeout, own)
		substitutions = append(substitutions, result.Substitution{Kind: result.Tuning, Detail: detail})
	}
	return substitutions
}

// PendingResult returns the cell's result before anything is observed.
func (i Item) PendingResult(run string) result.Result {
	expected := i.Definition.Expect.For(i.Cell)
	return result.Result{
		Run:            run,
		ID:             i.ID(),
		Attempt:        i.Attempt().Number,
		CaseDigest:     i.Definition.Digest(),
		Cell:           i.Cell,
		Others:         i.Others(),
		Title:          i.Definition.Title,
		Report:         i.Definition.Report,
		Cause:          cmp.Or(i.Definition.Cause, result.Inferred),
		Why:            i.Definition.Why,
		Signatures:     slices.Concat(i.Definition.Signatures, i.Definition.CauseSignatures),
		Race:           i.Definition.Race,
		Untouched:      i.Definition.Folder != nil && i.Definition.Folder.Untouched,
		Verdict:        result.NotRun,
		Expected:       expected.Is,
		ExpectedReason: expected.Shows,
		Reason:         result.Unfinished,
		Fixes:          []result.FixResult{},
		Substitutions:  []result.Substitution{},
	}
}
