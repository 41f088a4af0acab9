package report

import (
	"fmt"

	"github.com/kuberepro/kuberepro/internal/report/matrix"
	"github.com/kuberepro/kuberepro/pkg/result"
)

// legendEntry explains a verdict or an outcome. Its symbol and name let a reader do without its colour (Tone).
type legendEntry struct{ Name, Symbol, Tone, Meaning string }

var (
	verdictLegend = []legendEntry{
		{string(result.Reproduced), "●", "bad", "the symptom held"},
		{string(result.NotAffected), "✓", "good", "the project stayed healthy"},
		{string(result.OtherFailure), "▲", "odd", "neither held: something else is wrong"},
		{string(result.Unsupported), "⊘", "none", "the cluster refused the project"},
		{string(result.Error), "!", "fault", "trouble of ours: nothing is known"},
		{string(result.NotRun), "–", "idle", "it was not run: nothing is known"},
	}
	outcomeLegend = []legendEntry{
		{string(result.Recovered), "✓", "good", "health returned"},
		{string(result.Partial), "◐", "odd", "the symptom went, but health did not return"},
		{string(result.Inconclusive), "?", "none", "the symptom went, but it also went without the fix"},
		{string(result.Ineffective), "●", "bad", "the symptom still held, or returned"},
		{string(result.FixOtherFailure), "▲", "odd", "the symptom went, and nothing improved"},
		{string(result.AlreadySet), "=", "none", "the set-up already has it"},
		{string(result.Unavailable), "–", "idle", "it does not exist on that version"},
	}
	legendByName = func() map[string]legendEntry {
		all := map[string]legendEntry{}
		for _, k := range append(outcomeLegend, verdictLegend...) {
			all[k.Name] = k
		}
		return all
	}()
)

// legendOf returns the look of a cell. A race that did not show has not been seen to be gone.
func legendOf(cell *matrix.Cell) legendEntry {
	if cell.Verdict() == result.NotAffected && cell.Attempts[0].Race {
		return legendByName[string(result.Inconclusive)]
	}
	return legendByName[string(cell.Verdict())]
}

const boundaryCaveat = "A boundary rests on the cells that were judged, " +
	"and claims nothing of a version between or beyond them."

const controlLegend = "A control is a second cluster that gets the same steps and time, but not the fix. " +
	"“" + matrix.WithControl + "” means that the symptom stayed there. " +
	"“" + matrix.NoControl + "” means that none ran, so the symptom may have gone by itself."

func causeText(about result.Result) string {
	if about.Cause == result.Confirmed {
		return "The cause is confirmed upstream."
	}
	return "The cause is inferred: this is one configuration that gives the symptom."
}

func runText(run result.Run) string {
	text := fmt.Sprintf("Run %s, started %s, by kuberepro %s with source %s",
		run.ID, run.Started.UTC().Format("2006-01-02 15:04 MST"), run.ToolVersion, run.Source)
	if run.Engine != "" {
		text += " on " + run.Engine
	}
	return text + "."
}

// totals counts attempts by whether they were as expected.
type totals struct{ Passed, Failed, Skipped int }

func count(cells []result.Result) (t totals) {
	for _, cell := range cells {
		switch {
		case cell.Failed():
			t.Failed++
		case cell.Verdict == result.NotRun:
			t.Skipped++
		default:
			t.Passed++
		}
	}
	return t
}

// countCells counts as the grids do, in which repeats are one cell.
func countCells(cases []*matrix.Case) (t totals) {
	for _, c := range cases {
		for _, cell := range c.Cells {
			switch {
			case cell.Failed():
				t.Failed++
			case cell.Verdict() == result.NotRun:
				t.Skipped++
			default:
				t.Passed++
			}
		}
	}
	return t
}

func (t totals) String() string {
	return fmt.Sprintf("%d as expected, %d with a surprise or an error, %d not run", t.Passed, t.Failed, t.Skipped)
}
