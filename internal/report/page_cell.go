package report

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"

	"github.com/kuberepro/kuberepro/internal/report/markdown"
	"github.com/kuberepro/kuberepro/internal/report/matrix"
	"github.com/kuberepro/kuberepro/pkg/result"
)

// details writes a dialog with what a cell saw before and after each fix. Without the page's script, CSS shows it
// when it is the target of a link.
func (w *htmlWriter) details(cell *matrix.Cell, common []string) {
	w.put(`<dialog id="%s" tabindex="-1" aria-label="%s, %s">`, anchor(cell), cell.Case, cell.Place())
	w.put(`<header><h3>%s <span>%s</span></h3><form method="dialog"><button>Close</button></form></header>`,
		cell.Case, cell.Place())
	w.put("<p><b>%s</b></p>", cell.Attempts[0].Title)
	w.cause(cell.Attempts[0])
	anchored := map[string]bool{}
	// idOf names the first attempt at each fix.
	idOf := func(fix string) string {
		if anchored[fix] {
			return ""
		}
		anchored[fix] = true
		return fixAnchor(cell, fix)
	}
	for _, attempt := range cell.Attempts {
		w.put("<article>")
		if len(cell.Attempts) > 1 {
			w.put("<h4>Run %s, attempt %s</h4>", attempt.Run, fmt.Sprint(attempt.Attempt))
		}
		w.attempt(attempt, common, idOf)
		w.put("</article>")
	}
	w.historyList(cell)
	w.put("</dialog>\n")
}

func (w *htmlWriter) attempt(r result.Result, common []string, idOf func(fix string) string) {
	if r.Verdict == result.NotRun {
		w.put("<p>%s</p>", matrix.WhyNotRun(r))
		return
	}
	if r.Failed() {
		w.list(`<ul class="alarm">`, Remarks(r))
	}
	w.put("<h4>Before any fix ")
	w.badge(string(r.Verdict), VerdictText(r))
	w.put("</h4>")
	w.steps("Set-up and trigger", r.Steps)
	w.checks(r.Checks, cmp.Or(r.Observed, r.Reason))
	for _, fix := range r.Fixes {
		w.afterFix(fix, idOf(fix.Name))
	}

	var own []string
	for _, s := range r.Substitutions {
		if !slices.Contains(common, s.String()) {
			own = append(own, s.String())
		}
	}
	w.steps("How this cluster differs from the reporter's", own)
	w.put(`<p class="dim">It took %s s, in run %s.</p>`, fmt.Sprintf("%.0f", r.Seconds), r.Run)
	if r.Evidence != "" {
		// The dot keeps the path from being read as a scheme or a host.
		folder := "./" + (&url.URL{Path: r.Evidence}).EscapedPath()
		w.put(`<p>Evidence: <a href="%s/">the bundle</a>`, folder)
		if len(r.Steps) > 0 {
			w.put(`, its <a href="%s/repro.sh">script</a>`, folder)
		}
		if matrix.WhyNoDraft(r) == "" {
			w.put(`, and its <a href="%s/issue.md">issue draft</a>`, folder)
		}
		w.put("</p>")
	}
}

func (w *htmlWriter) afterFix(fix result.FixResult, id string) {
	if id == "" {
		w.put("<h4>After %s ", fix.Name)
	} else {
		w.put(`<h4 id="%s">After %s `, id, fix.Name)
	}
	w.badge(string(fix.Outcome), matrix.OutcomeText(fix))
	w.put("</h4>")
	if caveat := matrix.Caveat(fix); caveat != "" {
		w.put("<p>%s</p>", caveat)
	}
	w.steps("Steps", fix.Steps)
	w.checks(fix.Checks, cmp.Or(fix.Observed, fix.Reason))
	if fix.Control != nil {
		w.put("<p>%s</p>", matrix.ControlText(fix))
		w.checks(fix.Control.Checks, fix.Control.Observed)
	}
}

func (w *htmlWriter) steps(title string, steps []string) {
	if len(steps) > 0 {
		w.put("<details><summary>%s</summary>", title)
		w.list(`<ul class="steps">`, steps)
		w.put("</details>")
	}
}

var answers = map[result.Truth]string{result.True: "yes", result.False: "no", result.Unknown: "unknown"}

// checks writes each check of the deciding round, or the fallback text if the result has none.
func (w *htmlWriter) checks(checks []result.CheckResult, fallback string) {
	if len(checks) == 0 {
		w.put("<p><samp>%s</samp></p>", fallback)
		return
	}
	w.put(`<dl class="checks">`)
	for _, s := range checks {
		answer := answers[s.Truth]
		w.put(`<dt class="%s">%s: %s</dt><dd>`, answer, s.Role, answer)
		if s.Says != "" {
			w.prose(markdown.Sentence(s.Says))
		}
		if s.Output != "" {
			w.put("<pre>%s</pre>", s.Output)
		} else if s.Says == "" || s.Truth != result.True {
			w.put("<p><samp>%s</samp></p>", s.Seen)
		}
		w.put("</dd>")
	}
	w.put("</dl>")
}
