package issue

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kuberepro/kuberepro/internal/report/markdown"
	"github.com/kuberepro/kuberepro/internal/report/matrix"
	"github.com/kuberepro/kuberepro/pkg/result"
)

// parts renders each part of a draft, by the name that a template's sections use for it.
var parts = map[string]func(Draft) string{
	"summary":       Draft.summary,
	"evidence":      Draft.evidence,
	"range":         Draft.affected,
	"fixes":         Draft.fixes,
	"steps":         Draft.steps,
	"script":        Draft.script,
	"expected":      Draft.expected,
	"versions":      Draft.versions,
	"substitutions": Draft.substitutions,
}

// summary is the first screen: the error as it was printed, and what should have happened.
func (d Draft) summary() string {
	c := d.Cell
	text := "With " + markdown.Text(d.truncate(strings.TrimSpace(c.Project+" "+c.Place())))
	if symptom := held(c.Checks, "symptom"); len(symptom) > 0 && symptom[0].Says != "" {
		text += ", " + markdown.Prose(d.truncate(strings.TrimSuffix(symptom[0].Says, ".")))
	} else {
		text += ": " + markdown.Text(d.truncate(c.Title))
	}
	if c.Message != "" {
		text += ". The message is:\n\n" + markdown.Block("text", d.truncate(c.Message))
	} else {
		text += ".\n"
	}
	if healthy := d.healthy(); len(healthy) > 0 {
		text += "\nI expected that " + markdown.Prose(d.truncate(strings.Join(healthy, ", and that "))) + ".\n"
	}
	var sentences []string
	if why := markdown.Prose(d.truncate(c.Why)); why != "" && c.Cause == result.Confirmed {
		sentences = []string{"The cause, as confirmed upstream: " + why}
	} else if why != "" {
		sentences = []string{"The cause in this set-up: " + why}
	}
	if c.Report != "" {
		sentences = append(sentences, "The same symptom is reported in "+markdown.Link(d.truncate(c.Report))+".")
	}
	if c.Report != "" && c.Cause != result.Confirmed {
		sentences = append(sentences, "Its cause there may be another.")
	}
	return text + "\n" + strings.Join(sentences, " ")
}

func held(checks []result.CheckResult, role string) []result.CheckResult {
	return slices.DeleteFunc(slices.Clone(checks), func(c result.CheckResult) bool {
		return c.Role != role || c.Truth != result.True
	})
}

func (d Draft) evidence() string {
	symptom := held(d.Cell.Checks, "symptom")
	if len(symptom) == 0 {
		return "Seen: " + d.code(d.Cell.Observed)
	}
	if len(symptom) > openChecks+1 {
		return d.shown(symptom[:openChecks]) + "\n\n" + folded("What else was seen", d.shown(symptom[openChecks:])+"\n")
	}
	return d.shown(symptom)
}

// openChecks is how many checks of a long list are shown unfolded.
const openChecks = 3

// shown gives each check's sentence, and below it what the cluster printed.
func (d Draft) shown(checks []result.CheckResult) string {
	var blocks []string
	for _, check := range checks[:min(len(checks), d.budget.items)] {
		sentence := markdown.Prose(d.truncate(markdown.Sentence(check.Sentence())))
		switch {
		case check.Says == "":
			blocks = append(blocks, d.code(check.Seen))
		case check.Output == "":
			blocks = append(blocks, sentence)
		default:
			blocks = append(blocks, sentence, strings.TrimSpace(markdown.Block("console", d.truncate(check.Output))))
		}
	}
	return strings.Join(blocks, "\n\n")
}

func (d Draft) affected() string {
	cases := matrix.Cases(d.Others)
	if len(cases) == 0 {
		return ""
	}
	var bad, good []string
	for _, cell := range cases[0].Cells {
		if cell.Judged() && cell.Verdict() == result.Reproduced {
			bad = append(bad, cell.Place())
		} else if cell.Judged() {
			good = append(good, cell.Place())
		}
	}
	if len(bad)+len(good) < 2 {
		return "No other version has been tested with these steps."
	}
	text := "It happens with:\n\n" + d.list(bad, markdown.Text)
	if len(good) > 0 {
		text += "\nIt does not happen with:\n\n" + d.list(good, markdown.Text)
		for _, boundary := range cases[0].Boundaries() {
			text += "\n" + markdown.Text(d.truncate(boundary)) + "\n"
		}
	}
	return text + "\nNothing is known of any other version."
}

func (d Draft) steps() string {
	if d.Commands == "" || !d.budget.commands {
		return "On a new kind cluster:\n\n" + d.list(d.Cell.Steps, markdown.Code)
	}
	return "In an empty folder:\n\n" + markdown.Block("bash", d.Commands)
}

func (d Draft) script() string {
	if d.Script == "" || !d.budget.script {
		return ""
	}
	return folded("A script that does this, checks the result and tries the fix", markdown.Block("bash", d.Script))
}

func folded(summary, text string) string {
	return "<details><summary>" + summary + "</summary>\n\n" + text + "\n</details>"
}

// healthy returns the clauses that say what it means to work.
func (d Draft) healthy() (most []string) {
	// A list of checks ends at its first false one, so only a round in which all held has them all.
	rounds := [][]result.CheckResult{d.Cell.Checks}
	for _, fix := range d.Cell.Fixes {
		rounds = append(rounds, fix.Checks)
	}
	for _, round := range rounds {
		var clauses []string
		for _, s := range round {
			if s.Role == "healthy" {
				clauses = append(clauses, strings.TrimSuffix(s.Sentence(), "."))
			}
		}
		if len(clauses) > len(most) {
			most = clauses
		}
	}
	return most
}

func (d Draft) expected() string {
	if len(d.healthy()) == 0 {
		return "That the steps succeed."
	}
	return d.list(d.healthy(), func(clause string) string { return markdown.Prose(markdown.Sentence(clause)) })
}

func (d Draft) versions() string {
	c := d.Cell
	lines := []string{"Kubernetes " + c.Kubernetes + ", on kind"}
	if c.Platform != nil {
		lines = append(lines, c.Platform.String())
	}
	for _, other := range c.Others {
		lines = append(lines, other.String())
	}
	if c.Revision != (result.Revision{}) {
		return d.list(append([]string{c.Project + ", built from " + c.Revision.String()}, lines...), markdown.Text)
	}
	if c.ChartVersion != "" {
		lines = append([]string{"Helm chart " + c.ChartVersion}, lines...)
	}
	if c.Project != "" {
		lines = append([]string{c.Project + " " + cmp.Or(c.ProgramVersion, c.Version)}, lines...)
	}
	return d.list(lines, markdown.Text)
}

func (d Draft) substitutions() string {
	var lines []string
	for _, s := range d.Cell.Substitutions {
		lines = append(lines, s.String())
	}
	if len(lines) == 0 {
		return ""
	}
	return folded("How this cluster differs from a stock one", d.list(lines, markdown.Text))
}
