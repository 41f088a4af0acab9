// Package casepage describes a case from the case itself, so that its page cannot say what its checks do not.
package casepage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kuberepro/kuberepro/internal/base/semver"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/internal/report/markdown"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

// Markdown returns the case's page.
func Markdown(c harness.Case) string {
	var page strings.Builder
	section := func(title, body string) {
		if body != "" {
			fmt.Fprintf(&page, "\n## %s\n\n%s\n", title, strings.TrimRight(body, "\n"))
		}
	}
	title := markdown.Text(c.Name + ": " + c.Title)
	fmt.Fprintf(&page, "# %s\n\n%s\n\n%s", title, origin(c), markdown.Block("sh", commands(c)))
	section("Cause", cause(c))
	section("Symptom", "All of this holds:\n\n"+checks(c.Symptom)+"\nIt is cured when this does:\n\n"+checks(c.Healthy))
	for _, heading := range []string{cures, doesNotCure, unproved} {
		section(heading, fixes(c, heading))
	}
	section("Versions", versions(c))
	section("Not covered", markdown.List(c.NotCovered, markdown.Prose))
	return page.String()
}

func origin(c harness.Case) string {
	text := "Not yet reported."
	if c.Report != "" {
		text = "Reported in " + markdown.Link(c.Report)
		if len(c.Reported) > 0 {
			text += ", on " + markdown.Text(strings.Join(c.Reported, ", "))
		}
		text += "."
	}
	if c.Race {
		text += " It is a race, so each cell is attempted several times and gives its rate."
	}
	return text + " This page gives what the case expects, and a run fails if a cluster disagrees."
}

func commands(c harness.Case) string {
	return "kuberepro run " + c.Name + "               # the default cell, with every fix\n" +
		"kuberepro run " + c.Name + " --tier full   # every version"
}

func cause(c harness.Case) string {
	if c.Cause == result.Confirmed {
		return strings.TrimSpace(markdown.Prose(c.Why) + " This is confirmed upstream.")
	}
	const inferred = " This is inferred: it is one configuration that gives the symptom, and may not be the reporter's."
	return strings.TrimSpace(markdown.Prose(c.Why) + inferred)
}

func checks(all scenario.Checks) string {
	var texts []string
	for _, check := range all {
		texts = append(texts, check.String())
	}
	return markdown.List(texts, markdown.Code)
}

// The headings of the fixes.
const (
	cures       = "What cures it"
	doesNotCure = "What does not"
	unproved    = "What is not proved, since the symptom also goes without it"
)

func headingOf(outcome result.Outcome) string {
	switch outcome {
	case result.Recovered:
		return cures
	case result.Inconclusive:
		return unproved
	default:
		return doesNotCure
	}
}

// fixes lists those whose expected outcome in the default cell belongs under the heading.
func fixes(c harness.Case, heading string) string {
	var rows [][]string
	for _, fix := range c.Fixes {
		outcome := fix.Expected(c.Cells()[0]).Is
		if headingOf(outcome) != heading {
			continue
		}
		notes := []string{string(outcome)}
		if fix.Documented {
			notes = append(notes, "the documented fix")
		}
		if fix.Kind == result.Prevent {
			notes = append(notes, "done beforehand")
		}
		if fix.Exists != (scenario.Range{}) {
			notes = append(notes, "only on "+fix.Exists.String())
		}
		note := markdown.Text(strings.Join(notes, "; "))
		for _, rule := range otherOutcomes(c, fix, outcome) {
			where := "elsewhere"
			if rule.Range != (scenario.Range{}) {
				where = "on " + rule.String()
			}
			note += markdown.Text(fmt.Sprintf("; but %s %s", rule.Is, where))
			if rule.Why != "" {
				note += ": " + markdown.Prose(rule.Why)
			}
		}
		rows = append(rows, []string{markdown.Text(fix.Name), markdown.Prose(fix.About), note})
	}
	if len(rows) == 0 {
		return ""
	}
	return markdown.Table([]string{"fix", "what to do", "outcome"}, rows)
}

// otherOutcomes returns the rules by which the fix has another outcome than the usual one, in a cell that has the bug.
func otherOutcomes(c harness.Case, fix scenario.Fix, usual result.Outcome) (rules scenario.Outcomes) {
	for _, cell := range c.AllCells() {
		rule := fix.Expected(cell)
		tried := c.Expect.For(cell).Is == result.Reproduced && rule.Is != result.Unavailable
		if tried && rule.Is != usual && !slices.Contains(rules, rule) {
			rules = append(rules, rule)
		}
	}
	return rules
}

// versions has a row for the versions that share a Kubernetes version and an expectation.
func versions(c harness.Case) string {
	type group struct {
		kubernetes string
		rule       scenario.Rule[result.Verdict]
	}
	var order []group
	members := map[group][]string{}
	for _, cell := range slices.SortedFunc(slices.Values(c.AllCells()), func(a, b result.Cell) int {
		return cmp.Or(semver.Compare(a.Kubernetes, b.Kubernetes), semver.Compare(a.Version, b.Version))
	}) {
		g := group{cell.Kubernetes, c.Expect.For(cell)}
		members[g] = append(members[g], cell.Version)
		if len(members[g]) == 1 {
			order = append(order, g)
		}
	}
	var rows [][]string
	for _, g := range order {
		list := markdown.Text(strings.Join(members[g], ", "))
		rows = append(rows, []string{list, markdown.Text(g.kubernetes), string(g.rule.Is), markdown.Prose(g.rule.Why)})
	}
	heads := []string{markdown.Text(c.Project), "Kubernetes", "expected", "why"}
	if c.Project == "" {
		heads = heads[1:]
		for i := range rows {
			rows[i] = rows[i][1:]
		}
	}
	return markdown.Table(heads, rows)
}
