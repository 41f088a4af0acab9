package issue

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kuberepro/kuberepro/internal/report/markdown"
	"github.com/kuberepro/kuberepro/internal/report/matrix"
	"github.com/kuberepro/kuberepro/pkg/result"
)

func (d Draft) fixes() string {
	if len(d.Cell.Fixes) == 0 {
		return ""
	}
	fixes := matrix.Cases([]result.Result{d.Cell})[0].Fixes()
	var cures, others []string
	shown := ""
	for _, fix := range fixes {
		switch tried := fix.About; {
		case tried.Outcome == result.Unavailable:
		case tried.Outcome != result.Recovered:
			others = append(others, d.outcome(tried))
		case len(cures) == 0:
			shown = d.cure(tried)
			fallthrough
		default:
			cures = append(cures, d.outcome(tried))
		}
	}
	var blocks []string
	if len(cures) > 0 {
		blocks = append(blocks, "This cures it: "+cures[0], shown)
	}
	if len(cures) > 1 {
		blocks = append(blocks, "So does each of these:", d.items(cures[1:]))
	}
	if len(others) > 0 {
		blocks = append(blocks, "Tried without a proven cure:", d.items(others))
	}
	return strings.Join(blocks, "\n\n")
}

// items is list for texts that are Markdown already, and have been shortened.
func (d Draft) items(texts []string) string {
	shown := texts[:min(len(texts), d.budget.items)]
	return strings.TrimSpace(markdown.List(shown, strings.TrimSpace) + more(len(texts)-len(shown)))
}

func (d Draft) cure(tried result.FixResult) string {
	text := d.list(tried.Steps, markdown.Code)
	if tried.Commands != "" && d.budget.commands {
		text = markdown.Block("bash", tried.Commands)
	}
	if after := held(tried.Checks, "healthy"); len(after) > 0 {
		return text + "\n" + folded("What was seen afterwards", d.shown(after)+"\n")
	}
	if tried.Observed == "" {
		return text
	}
	return text + "\nSeen afterwards: " + d.code(tried.Observed)
}

var outcomes = map[result.Outcome]string{
	result.Partial:         "The symptom went, but it did not come to work fully.",
	result.Ineffective:     "The symptom stayed.",
	result.FixOtherFailure: "The symptom went, and it failed in another way.",
	result.AlreadySet:      "The set-up already has that.",
	result.FixError:        "Trying it ended in an error, so nothing is known of it.",
}

// outcome says what a fix did. All that limits the claim is on the same line, where shortening cannot part the two.
func (d Draft) outcome(tried result.FixResult) string {
	var sentences []string
	add := func(applies bool, sentence string) {
		if applies && sentence != "" {
			sentences = append(sentences, sentence)
		}
	}
	add(true, markdown.Prose(d.truncate(markdown.Sentence(cmp.Or(tried.About, tried.Name)))))
	add(tried.Kind == result.Prevent, "It must be done beforehand.")
	add(true, outcomes[tried.Outcome])
	add(slices.Contains(d.ChangedNothing, tried.Name), "Its steps changed no object of the cluster.")
	add(matrix.Caveat(tried) != "" && tried.Reason != "", "Why: "+d.code(tried.Reason)+".")
	add(true, matrix.ControlText(tried))
	return strings.Join(sentences, " ")
}

func (d Draft) code(text string) string { return markdown.Code(d.truncate(text)) }
