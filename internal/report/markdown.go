package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kuberepro/kuberepro/internal/model"
)

const legend = `| verdict | meaning | | outcome of a fix | meaning |
|---|---|---|---|---|
| reproduced | the symptom held | | recovered | health returned |
| not-affected | the project stayed healthy | | ineffective | the symptom still held |
| other-failure | neither held | | partial | the symptom went, but health did not return |
| unsupported | the cluster refused the project | | other-failure | the symptom went, and nothing improved |
| error, not-run | nothing is known | | unavailable | the fix does not exist on that version |
| | | | already-set | the set-up already has it |
`

// Markdown renders the matrix: for each case a grid of verdicts, its fixes, and its substitutions.
func Markdown(results model.Results) string {
	var page strings.Builder
	page.WriteString("# Compatibility matrix\n\n")
	for _, run := range results.Runs {
		fmt.Fprintf(&page, "Run %s, started %s, by kuberepro %s with source %s on %s.\n\n",
			escape(run.ID), run.Started.UTC().Format("2006-01-02 15:04 MST"), escape(run.ToolVersion), escape(run.Source), escape(run.Engine))
	}
	page.WriteString(legend)

	cells := slices.SortedStableFunc(slices.Values(results.Cells), func(a, b model.Result) int {
		return cmp.Or(model.CompareVersions(a.Version, b.Version), model.CompareVersions(a.Kubernetes, b.Kubernetes))
	})
	byCase := map[string][]model.Result{}
	for _, cell := range cells {
		byCase[cell.Case] = append(byCase[cell.Case], cell)
	}
	for _, name := range distinct(cells, func(r model.Result) string { return r.Case }, strings.Compare) {
		writeCase(&page, byCase[name])
	}
	return page.String()
}

func writeCase(page *strings.Builder, cells []model.Result) {
	first := cells[0]
	fmt.Fprintf(page, "\n## %s: %s\n\n", escape(first.Case), escape(first.Title))
	if first.Report != "" {
		fmt.Fprintf(page, "Reported in <%s>. ", strings.NewReplacer("<", "%3C", ">", "%3E", " ", "%20", "\n", "").Replace(first.Report))
	}
	if first.Cause == model.Confirmed {
		page.WriteString("The cause is confirmed upstream.\n\n")
	} else {
		page.WriteString("The cause is inferred: this is one configuration that gives the symptom.\n\n")
	}
	writeGrid(page, cells)
	writeFixes(page, cells)

	var notes, substitutions []string
	for _, cell := range cells {
		for _, remark := range Remarks(cell) {
			notes = append(notes, where(cell)+": "+remark)
		}
		for _, s := range cell.Substitutions {
			substitutions = append(substitutions, fmt.Sprintf("%s: %s", s.Kind, s.Detail))
		}
	}
	writeList(page, "Notes", notes)
	writeList(page, "Substitutions", slices.Compact(slices.Sorted(slices.Values(substitutions))))
}

func writeGrid(page *strings.Builder, cells []model.Result) {
	columns := distinct(cells, func(r model.Result) string { return r.Kubernetes }, model.CompareVersions)
	header := []string{escape(cells[0].Project)}
	for _, column := range columns {
		header = append(header, "Kubernetes "+escape(column))
	}
	var rows [][]string
	for _, version := range distinct(cells, func(r model.Result) string { return r.Version }, model.CompareVersions) {
		row := make([]string, len(header))
		row[0] = escape(version)
		for _, cell := range cells {
			if cell.Version == version {
				row[1+slices.Index(columns, cell.Kubernetes)] = escape(VerdictText(cell))
			}
		}
		rows = append(rows, row)
	}
	writeTable(page, header, rows)
}

func writeFixes(page *strings.Builder, cells []model.Result) {
	header := []string{"fix"}
	var names []string
	var tried []model.Result
	for _, cell := range cells {
		if len(cell.Fixes) > 0 {
			header, tried = append(header, escape(where(cell))), append(tried, cell)
		}
	}
	var rows [][]string
	for column, cell := range tried {
		for _, fix := range cell.Fixes {
			if !slices.Contains(names, fix.Name) {
				names, rows = append(names, fix.Name), append(rows, make([]string, len(header)))
			}
			row := rows[slices.Index(names, fix.Name)]
			row[0], row[1+column] = escape(fixTitle(fix)), escape(outcomeText(fix))
		}
	}
	if len(rows) > 0 {
		page.WriteString("\n")
		writeTable(page, header, rows)
	}
}

func fixTitle(fix model.FixResult) string {
	var marks []string
	if fix.Documented {
		marks = append(marks, "documented")
	}
	if fix.Kind == model.Prevent {
		marks = append(marks, "beforehand")
	}
	return withMarks(fix.Name, marks)
}

func where(cell model.Result) string {
	if cell.Version == "" {
		return cell.Kubernetes
	}
	return cell.Version + " on " + cell.Kubernetes
}

func distinct(cells []model.Result, key func(model.Result) string, compare func(a, b string) int) []string {
	var keys []string
	for _, cell := range cells {
		keys = append(keys, key(cell))
	}
	slices.SortFunc(keys, compare)
	return slices.Compact(keys)
}

func writeTable(page *strings.Builder, header []string, rows [][]string) {
	fmt.Fprintf(page, "| %s |\n|%s\n", strings.Join(header, " | "), strings.Repeat("---|", len(header)))
	for _, row := range rows {
		fmt.Fprintf(page, "| %s |\n", strings.Join(row, " | "))
	}
}

func writeList(page *strings.Builder, title string, items []string) {
	if len(items) > 0 {
		fmt.Fprintf(page, "\n%s:\n\n", title)
	}
	for _, item := range items {
		fmt.Fprintf(page, "- %s\n", escape(item))
	}
}

var markup = strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "$", `\$`,
	"<", "&lt;", ">", "&gt;", "&", "&amp;")

// escape keeps text from logs and cases text, on one line.
func escape(text string) string { return markup.Replace(strings.Join(strings.Fields(text), " ")) }
