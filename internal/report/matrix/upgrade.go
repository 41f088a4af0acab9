package matrix

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kuberepro/kuberepro/internal/base/semver"
	"github.com/kuberepro/kuberepro/pkg/result"
)

// KubernetesItself stands in the place of a project's name.
const KubernetesItself = "kubernetes"

// Upgrade is a change from one version of a project to another. A version of two numbers stands for the newest of its
// series that a case ran on.
type Upgrade struct {
	Project, From, To string
	Kubernetes        string // any if empty
}

// Advice sorts the known bugs by what an upgrade does to them. It rests on results alone, never on expectations.
type Advice struct {
	Fixed      []Bug `json:"fixed"`
	Introduced []Bug `json:"introduced"`
	Remains    []Bug `json:"remains"`
	Untested   []Bug `json:"untested"`
	Unaffected []Bug `json:"unaffected"` // at both ends
}

// Bug is one case in advice.
type Bug struct {
	Case   string `json:"case"`
	Title  string `json:"title"`
	Report string `json:"report,omitempty"`
	// Cells are the IDs of the two cells that were compared. An untested bug has none.
	Cells []string `json:"cells,omitempty"`
	// Notes say where it was seen, what was seen elsewhere that differs, or why it is untested.
	Notes []string `json:"notes"`
	Cures []Cure   `json:"cures,omitempty"`
}

// Cure is a fix that recovered, on a version that has the bug.
type Cure struct {
	Name    string `json:"name"`
	About   string `json:"about,omitempty"`
	Control bool   `json:"control"` // the symptom was seen to stay without it
}

// Judged reports whether a cell shows that a release has the bug, or that it has not.
func (c *Cell) Judged() bool { return c.WhyNotJudged() == "" }

// WhyNotJudged is empty for a cell that is judged.
func (c *Cell) WhyNotJudged() string {
	switch verdict := c.Verdict(); {
	case verdict == result.NotRun:
		return "it was not run"
	case verdict == result.Error:
		return "its run ended in an error"
	case verdict == result.Unsupported:
		return "the cluster refused to install it"
	case verdict == result.OtherFailure:
		return "it failed in another way"
	case !c.Upstream():
		return "it did not run with upstream's own files"
	case verdict == result.NotAffected && c.Attempts[0].Race:
		return "the bug is a race, and it did not show in " + count(len(c.Attempts), "attempt")
	default:
		return ""
	}
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Advise compares the two ends of an upgrade in each case of its project.
func (u Upgrade) Advise(results []result.Result) Advice {
	advice := Advice{[]Bug{}, []Bug{}, []Bug{}, []Bug{}, []Bug{}}
	for _, c := range Cases(results) {
		if u.Project != KubernetesItself && c.About.Project != u.Project {
			continue
		}
		bug := Bug{Case: c.About.Case, Title: c.About.Title, Report: c.About.Report}
		from, to := u.pair(c)
		if from == nil {
			bug.Notes = u.whyUntested(c)
			advice.Untested = append(advice.Untested, bug)
			continue
		}
		bug.Cells = []string{from.ID(), to.ID()}
		bug.Notes = slices.Concat([]string{finding(from) + ", and " + finding(to)},
			u.differing(c, from), u.differing(c, to))
		if !sharesCase(from, to) {
			bug.Notes = append(bug.Notes, "the case changed between these two runs")
		}
		list := &advice.Unaffected
		switch had, has := from.Verdict() == result.Reproduced, to.Verdict() == result.Reproduced; {
		case had && has:
			list, bug.Cures = &advice.Remains, curesOf(to)
		case had:
			list, bug.Cures = &advice.Fixed, curesOf(from)
		case has:
			list, bug.Cures = &advice.Introduced, curesOf(to)
		}
		*list = append(*list, bug)
	}
	return advice
}

// axes returns the version that the upgrade changes, and the one that it leaves.
func (u Upgrade) axes(c *Cell) (changed, kept string) {
	if u.Project == KubernetesItself {
		return c.Kubernetes, c.Version
	}
	return c.Version, c.Kubernetes
}

func isOf(version, asked string) bool {
	return asked == "" || version == asked || semver.Minor(version) == asked
}

// at returns a case's cells at one end of the upgrade, oldest first.
func (u Upgrade) at(c *Case, end string) []*Cell {
	return slices.DeleteFunc(slices.Clone(c.Cells), func(cell *Cell) bool {
		changed, _ := u.axes(cell)
		return !isOf(changed, end) || !isOf(cell.Kubernetes, u.Kubernetes)
	})
}

// pair returns the newest two judged cells that differ in the upgrade alone, or nil.
func (u Upgrade) pair(c *Case) (from, to *Cell) {
	for _, to := range slices.Backward(u.at(c, u.To)) {
		for _, from := range slices.Backward(u.at(c, u.From)) {
			_, before := u.axes(from)
			if _, after := u.axes(to); before == after && from != to && from.Judged() && to.Judged() {
				return from, to
			}
		}
	}
	return nil, nil
}

func finding(c *Cell) string {
	if c.Verdict() == result.Reproduced {
		return "seen with " + c.Place()
	}
	return "not seen with " + c.Place()
}

// differing tells of the same version where it had the other verdict.
func (u Upgrade) differing(c *Case, end *Cell) (notes []string) {
	version, _ := u.axes(end)
	for _, cell := range c.Cells {
		if changed, _ := u.axes(cell); changed == version && cell.Judged() && cell.Verdict() != end.Verdict() {
			notes = append(notes, "but "+finding(cell))
		}
	}
	return notes
}

func (u Upgrade) whyUntested(c *Case) (notes []string) {
	judgedEnds := 0
	for _, end := range []string{u.From, u.To} {
		cells := u.at(c, end)
		judged := slices.DeleteFunc(slices.Clone(cells), func(cell *Cell) bool { return !cell.Judged() })
		if len(judged) > 0 {
			judgedEnds++
			notes = append(notes, findings(judged))
			continue
		}
		why := "it was not run"
		if len(cells) > 0 {
			why = cells[len(cells)-1].WhyNotJudged()
		} else if u.Kubernetes != "" {
			why += " on Kubernetes " + u.Kubernetes
		}
		nearest := cmp.Or(findings(u.neighbours(c, end)), "none")
		notes = append(notes, fmt.Sprintf("%s: %s; the nearest results: %s", end, why, nearest))
	}
	if judgedEnds == 2 {
		notes = append(notes, "no two of these differ in this upgrade alone")
	}
	return notes
}

// neighbours returns the judged cells of a version itself, or else of the nearest on either side of it.
func (u Upgrade) neighbours(c *Case, end string) []*Cell {
	byVersion, versions := map[string][]*Cell{}, []string{end}
	var itself []*Cell
	for _, cell := range c.Cells {
		if changed, _ := u.axes(cell); cell.Judged() && isOf(changed, end) {
			itself = append(itself, cell)
		} else if cell.Judged() {
			byVersion[changed], versions = append(byVersion[changed], cell), append(versions, changed)
		}
	}
	if len(itself) > 0 {
		return itself
	}
	versions = semver.Sort(versions)
	i := slices.Index(versions, end)
	return slices.Concat(byVersion[versions[max(i-1, 0)]], byVersion[versions[min(i+1, len(versions)-1)]])
}

func findings(cells []*Cell) string {
	var texts []string
	for _, cell := range cells {
		texts = append(texts, finding(cell))
	}
	return strings.Join(texts, ", ")
}

func curesOf(cell *Cell) (cures []Cure) {
	for _, fix := range (&Case{Cells: []*Cell{cell}}).Fixes() {
		if fix.Outcomes[0].Outcome == result.Recovered {
			cures = append(cures, Cure{fix.About.Name, fix.About.About, fix.About.Control != nil})
		}
	}
	return cures
}
