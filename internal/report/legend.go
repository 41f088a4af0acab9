package report

import (
	"fmt"

	"github.com/kuberepro/kuberepro/internal/model"
)

// key explains a verdict or an outcome. Its symbol and its word say all that its colour does.
type key struct{ Name, Symbol, Tone, Meaning string }

var (
	verdictKeys = []key{
		{string(model.Reproduced), "●", "bad", "the symptom held"},
		{string(model.NotAffected), "✓", "good", "the project stayed healthy"},
		{string(model.OtherFailure), "▲", "odd", "neither held: something else is wrong"},
		{string(model.Unsupported), "⊘", "none", "the cluster refused the project"},
		{string(model.Error), "!", "fault", "trouble of ours: nothing is known"},
		{string(model.NotRun), "–", "idle", "it was not run: nothing is known"},
	}
	outcomeKeys = []key{
		{string(model.Recovered), "✓", "good", "health returned"},
		{string(model.Partial), "◐", "odd", "the symptom went, but health did not return"},
		{string(model.Ineffective), "●", "bad", "the symptom still held"},
		{string(model.FixOtherFailure), "▲", "odd", "the symptom went, and nothing improved"},
		{string(model.AlreadySet), "=", "none", "the set-up already has it"},
		{string(model.Unavailable), "–", "idle", "it does not exist on that version"},
	}
	keys = func() map[string]key {
		all := map[string]key{}
		for _, k := range append(outcomeKeys, verdictKeys...) {
			all[k.Name] = k
		}
		return all
	}()
)

const boundaryCaveat = "A boundary rests on the cells that were judged, and claims nothing of a version between or beyond them."

func causeText(about model.Result) string {
	if about.Cause == model.Confirmed {
		return "The cause is confirmed upstream."
	}
	return "The cause is inferred: this is one configuration that gives the symptom."
}

func runText(run model.Run) string {
	text := fmt.Sprintf("Run %s, started %s, by kuberepro %s with source %s", run.ID, run.Started.UTC().Format("2006-01-02 15:04 MST"), run.ToolVersion, run.Source)
	if run.Engine != "" {
		text += " on " + run.Engine
	}
	return text + "."
}

// totals counts attempts as the closing line of a run does.
type totals struct{ Passed, Failed, Skipped int }

func count(cells []model.Result) (t totals) {
	for _, cell := range cells {
		switch {
		case cell.Failed():
			t.Failed++
		case cell.Verdict == model.NotRun:
			t.Skipped++
		default:
			t.Passed++
		}
	}
	return t
}

func (t totals) String() string {
	return fmt.Sprintf("%d as expected, %d with a surprise or an error, %d not run", t.Passed, t.Failed, t.Skipped)
}
