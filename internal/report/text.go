package report

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/kuberepro/kuberepro/internal/model"
)

// VerdictText is a verdict with what a reader must see beside it.
func VerdictText(cell model.Result) string {
	var marks []string
	if cell.Substituted(model.ReducedChart) {
		marks = append(marks, "reduced chart")
	}
	if cell.Verdict != cell.Expected && cell.Verdict != model.NotRun && cell.Verdict != model.Error {
		marks = append(marks, "expected "+string(cell.Expected))
	}
	return withMarks(string(cell.Verdict), marks)
}

func outcomeText(fix model.FixResult) string {
	if fix.Outcome == fix.Expected || fix.Outcome == model.FixError {
		return string(fix.Outcome)
	}
	return withMarks(string(fix.Outcome), []string{"expected " + string(fix.Expected)})
}

// FixesText lists a cell's fixes with their outcomes.
func FixesText(cell model.Result) string {
	var fixes []string
	for _, fix := range cell.Fixes {
		fixes = append(fixes, fix.Name+": "+outcomeText(fix))
	}
	return strings.Join(fixes, ", ")
}

func withMarks(text string, marks []string) string {
	if len(marks) == 0 {
		return text
	}
	return text + " (" + strings.Join(marks, ", ") + ")"
}

// Remarks is what needs saying about a cell: errors, surprises, and the reason for an unusual verdict.
func Remarks(cell model.Result) []string {
	var remarks []string
	for _, trouble := range cell.Troubles() {
		remarks = append(remarks, "error: "+trouble)
	}
	remarks = append(remarks, cell.Surprises()...)
	if len(remarks) == 0 && cell.Reason != "" {
		remarks = append(remarks, fmt.Sprintf("%s: %s", cell.Verdict, cell.Reason))
	}
	return remarks
}

// Printable takes out what a terminal would act on, since the text may come from a cluster.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' {
			return ' '
		}
		return r
	}, text)
}

// Summary writes the closing table of a run that is in the folder.
func Summary(w io.Writer, results model.Results, folder Folder) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "CASE\tVERSION\tKUBERNETES\tVERDICT\tTIME\tFIXES")
	for _, cell := range results.Cells {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%.0fs\t%s\n", cell.Case, cell.Version, cell.Kubernetes, VerdictText(cell), cell.Seconds, FixesText(cell))
	}
	if err := table.Flush(); err != nil {
		return err
	}

	var passed, failed, skipped int
	for _, cell := range results.Cells {
		switch {
		case len(slices.Concat(cell.Troubles(), cell.Surprises())) > 0:
			failed++
		case cell.Verdict == model.NotRun:
			skipped++
		default:
			passed++
			continue
		}
		fmt.Fprintf(w, "\n%s\n", cell.ID)
		for _, remark := range Remarks(cell) {
			fmt.Fprintf(w, "  %s\n", strings.ReplaceAll(Printable(remark), "\n", "\n    "))
		}
		if cell.Evidence != "" {
			fmt.Fprintf(w, "  evidence: %s\n", filepath.Join(string(folder), cell.Evidence))
		}
	}
	_, err := fmt.Fprintf(w, "\nmatrix: %s\ncells: %d passed, %d failed, %d skipped\n", filepath.Join(string(folder), MatrixFile), passed, failed, skipped)
	return err
}
