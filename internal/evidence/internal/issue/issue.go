// Package issue drafts a bug report from a cell's result. Nothing here, or elsewhere, posts it.
package issue

import (
	"fmt"
	"io/fs"
	"strings"
	"unicode/utf16"

	"github.com/kuberepro/kuberepro/internal/plan/catalog"
	"github.com/kuberepro/kuberepro/internal/report/markdown"
	"github.com/kuberepro/kuberepro/internal/report/matrix"
	"github.com/kuberepro/kuberepro/pkg/result"
)

// Limit is the most characters that GitHub takes in an issue's body.
const Limit = 65536

// Draft is what a report is made from. All of it has been redacted.
type Draft struct {
	Template catalog.Template
	Cell     result.Result
	Others   []result.Result // the case's cells in the same run and in the published matrix, this one among them
	Script   string
	Commands string // the set-up and the trigger, to be pasted
	Logs     fs.FS  // NAMESPACE/POD_CONTAINER.log
	// ChangedNothing names the fixes whose diff of the cluster's objects is empty.
	ChangedNothing []string

	budget budget
}

// defaultTemplate is for a project that has no template.
var defaultTemplate = catalog.Template{
	{Heading: "What happened", Has: []string{"summary", "evidence"}},
	{Heading: "What was expected", Has: []string{"expected"}},
	{Heading: "How to reproduce it", Has: []string{"steps", "script"}},
	{Heading: "What helps", Has: []string{"fixes"}},
	{Heading: "Versions", Has: []string{"versions", "range", "substitutions"}},
}

// budget limits each part of a draft, so that the whole stays under Limit.
type budget struct {
	script     bool
	commands   bool
	logLines   int
	items      int
	characters int // of one item or line
}

// budgets are tried in turn. The last is small enough for any result.
var budgets = []budget{
	{script: true, commands: true, logLines: 5, items: 100, characters: 2000},
	{commands: true, logLines: 5, items: 100, characters: 2000},
	{commands: true, logLines: 3, items: 40, characters: 600},
	{logLines: 3, items: 40, characters: 600},
	{items: 10, characters: 300},
	{items: 3, characters: 100},
}

// String returns the text of issue.md.
func (d Draft) String() string {
	if why := matrix.WhyNoDraft(d.Cell); why != "" {
		if d.budget = budgets[0]; d.Cell.Reason != "" {
			why += " " + d.code(d.Cell.Reason)
		}
		return "There is no report to draft from this cell: " + why + "\n"
	}
	if len(d.Template) == 0 {
		d.Template = defaultTemplate
	}
	var text string
	for _, d.budget = range budgets {
		text = d.render()
		if len(utf16.Encode([]rune(text))) < Limit {
			break
		}
	}
	return text
}

func (d Draft) render() string {
	var page strings.Builder
	fmt.Fprintf(&page, "# %s\n\n", markdown.Text(d.truncate(d.Cell.Title)))
	for _, section := range d.Template {
		var blocks []string
		for _, part := range section.Has {
			if block := parts[part](d); block != "" {
				blocks = append(blocks, strings.TrimRight(block, "\n"))
			}
		}
		blocks = append(blocks, d.logs(section.Logs)...)
		if len(blocks) == 0 {
			blocks = []string{"None."}
		}
		fmt.Fprintf(&page, "### %s\n\n%s\n\n", markdown.Text(section.Heading), strings.Join(blocks, "\n\n"))
	}
	return page.String() + "All of this was seen on a real kind cluster, by kuberepro.\n"
}

func (d Draft) truncate(text string) string {
	if runes := []rune(text); len(runes) > d.budget.characters {
		return string(runes[:d.budget.characters]) + " ..."
	}
	return text
}

// list lays out as many items as the budget allows.
func (d Draft) list(items []string, format func(string) string) string {
	shown := items[:min(len(items), d.budget.items)]
	text := markdown.List(shown, func(item string) string { return format(d.truncate(item)) })
	return text + more(len(items)-len(shown))
}

// more ends a list from which so many items were left out.
func more(omitted int) string {
	if omitted == 0 {
		return ""
	}
	return fmt.Sprintf("- and %d more\n", omitted)
}
