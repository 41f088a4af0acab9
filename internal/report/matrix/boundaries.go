package matrix

import (
	"fmt"
	"strings"

	"github.com/kuberepro/kuberepro/pkg/result"
)

// Boundaries says, for each row and column of the grid, which is the first bad version and which the first good one.
// It uses only cells that were reproduced (bad) or not-affected (good) with upstream's own files.
func (c *Case) Boundaries() []string {
	if c.About.Race {
		return []string{
			"This is a race, so no version is called good: one that reproduced it 0 times may have been lucky.",
		}
	}
	byKubernetes, byVersion := map[string][]*Cell{}, map[string][]*Cell{}
	for _, cell := range c.Cells {
		verdict := cell.Verdict()
		if (verdict == result.Reproduced || verdict == result.NotAffected) && cell.Upstream() {
			byKubernetes[cell.Kubernetes] = append(byKubernetes[cell.Kubernetes], cell)
			byVersion[cell.Version] = append(byVersion[cell.Version], cell)
		}
	}
	var sentences []string
	say := func(subject string, line []*Cell, version func(*Cell) string) {
		if len(line) > 1 {
			found := strings.Join(transitions(line, version), "; ")
			sentences = append(sentences, subject+" that were judged: "+found+".")
		}
	}
	for _, kubernetes := range c.Kubernetes {
		subject := fmt.Sprintf("On Kubernetes %s, of the versions", kubernetes)
		say(subject, byKubernetes[kubernetes], func(cell *Cell) string { return cell.Version })
	}
	for _, version := range c.Versions {
		subject := "Of the Kubernetes versions"
		if version != "" {
			subject = "With " + version + ", of the Kubernetes versions"
		}
		say(subject, byVersion[version], func(cell *Cell) string { return cell.Kubernetes })
	}
	return sentences
}

// transitions describes each place where a row or column changes from good to bad, or back.
func transitions(line []*Cell, version func(*Cell) string) []string {
	var found []string
	for i := 1; i < len(line); i++ {
		before, after := line[i-1], line[i]
		if before.Verdict() == after.Verdict() {
			continue
		}
		text := fmt.Sprintf("last bad %s, first good %s", version(before), version(after))
		if after.Verdict() == result.Reproduced {
			text = fmt.Sprintf("last good %s, first bad %s", version(before), version(after))
		}
		if !sharesCase(before, after) {
			text += " (but the case changed between their runs)"
		}
		found = append(found, text)
	}
	switch first := line[0]; {
	case len(found) > 0:
		return found
	case len(line) == 2:
		both := map[bool]string{true: "bad", false: "good"}[first.Verdict() == result.Reproduced]
		return []string{fmt.Sprintf("%s and %s are both %s", version(first), version(line[1]), both)}
	case first.Verdict() == result.Reproduced:
		oldest, newest := version(first), version(line[len(line)-1])
		return []string{fmt.Sprintf("all %d are bad, the oldest being %s and the newest %s", len(line), oldest, newest)}
	default:
		return []string{fmt.Sprintf("all %d are good", len(line))}
	}
}

// sharesCase reports whether two cells got their verdicts from the same edition of their case.
func sharesCase(a, b *Cell) bool {
	for _, x := range a.Attempts {
		for _, y := range b.Attempts {
			if x.CaseDigest == y.CaseDigest && x.Verdict == a.Verdict() && y.Verdict == b.Verdict() {
				return true
			}
		}
	}
	return false
}
