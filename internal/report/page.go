package report

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/kuberepro/kuberepro/internal/report/matrix"
	"github.com/kuberepro/kuberepro/pkg/result"
)

var (
	//go:embed page/colours.css
	colours string
	//go:embed page/page.css
	pageStyle string
	//go:embed page/search.js
	searchScript string
	//go:embed page/upgrade.js
	upgradeScript string
	//go:embed page/page.js
	mainScript string

	pageScript = searchScript + upgradeScript + mainScript
)

func hashOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// page renders index.html. It is self-contained, and its security policy lets it load and run nothing else.
func (v view) page() []byte {
	policy := fmt.Sprintf("default-src 'none'; base-uri 'none'; style-src %s; script-src %s",
		hashOf(colours+pageStyle), hashOf(pageScript))
	w := &htmlWriter{}
	w.put(`<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="%s">
<title>Compatibility matrix</title>
<style>`, policy)
	w.WriteString(colours + pageStyle)
	w.put("</style></head>\n<body><header><h1>Compatibility matrix</h1>")
	w.put("<p>Bug reports, run on real clusters. Cells: %s. "+
		"Choose a cell to see it before and after each fix.</p></header>\n<main>", v.Totals.String())
	w.legend()
	w.forms(v.Cases)
	if v.Against != nil {
		w.history = v.Against.History
		w.put(`<section id="changes"><h2>Changes since the earlier run</h2>`)
		w.list("<ul>", v.Against.Changes)
		if len(v.Against.Changes) == 0 {
			w.put("<p>None.</p>")
		}
		w.put("</section>\n")
	}
	for _, c := range v.Cases {
		w.caseSection(c)
	}
	w.put("</main><footer>")
	for _, run := range v.Runs {
		w.put("<p>%s</p>\n", runText(run))
	}
	w.put("</footer><script>")
	w.WriteString(pageScript)
	w.put("</script></body></html>\n")
	return w.Bytes()
}

func (w *htmlWriter) legend() {
	w.put(`<details id="legend"><summary>Legend</summary><div class="pair">`)
	w.legendGroup("Verdicts, before any fix", verdictLegend)
	w.legendGroup("Outcomes, after a fix", outcomeLegend)
	w.put("</div><p>%s</p><p>“3 of 5” counts repeats, and an empty place in a grid was not run. %s</p></details>\n",
		controlLegend, boundaryCaveat)
}

func (w *htmlWriter) legendGroup(title string, entries []legendEntry) {
	w.put("<div><h2>%s</h2><dl>", title)
	for _, entry := range entries {
		w.put("<dt>")
		w.badge(entry.Name, entry.Name)
		w.put("</dt><dd>%s</dd>", entry.Meaning)
	}
	w.put("</dl></div>")
}

// anchor names a cell's details. It is the same in every report, so that links to it keep working.
func anchor(cell *matrix.Cell) string { return url.PathEscape(cell.ID()) }

func fixAnchor(cell *matrix.Cell, fix string) string { return anchor(cell) + "/" + url.PathEscape(fix) }

func (w *htmlWriter) caseSection(c *matrix.Case) {
	about := c.About
	w.caseHeading(c)
	w.put(`<div class="pair"><div><div class="scroll"><table class="grid" aria-label="Verdicts of %s">`, about.Case)
	w.put(`<thead><tr><th scope="col">%s</th>`, cmp.Or(about.Project, "version"))
	for _, kubernetes := range c.Kubernetes {
		w.put(`<th scope="col"><small>Kubernetes</small> %s</th>`, kubernetes)
	}
	w.put("</tr></thead><tbody>\n")
	for _, version := range c.Versions {
		w.put(`<tr><th scope="row">%s</th>`, version)
		for _, kubernetes := range c.Kubernetes {
			w.gridCell(c.At(version, kubernetes))
		}
		w.put("</tr>\n")
	}
	w.put("</tbody></table></div>")
	w.list(`<ul class="boundaries">`, c.Boundaries())
	w.put("</div>")
	w.fixes(c.Fixes())
	w.put("</div>\n")
	common := c.CommonSubstitutions()
	if len(common) > 0 {
		w.put(`<details class="common"><summary>How all its clusters differ from the reporter's</summary>`)
		w.list("<ul>", common)
		w.put("</details>")
	}
	for _, cell := range c.Cells {
		w.details(cell, common)
	}
	w.put("</section>\n")
}

// caseHeading opens a case's section, with all that a search looks at.
func (w *htmlWriter) caseHeading(c *matrix.Case) {
	about, seen := c.About, c.Reproduction()
	signatures, _ := json.Marshal(slices.Concat(about.Signatures, seen.Signatures)) // Texts can always be encoded.
	w.put(`<section class="case" id="%s" data-name="%s" data-project="%s" data-text="%s" data-signatures="%s">`,
		url.PathEscape(about.Case), about.Case, about.Project, about.Report+" "+seen.Observed, string(signatures))
	w.put(`<h2>%s <span>%s</span></h2>`, about.Case, about.Title)
	if seen.Message != "" {
		w.put("<pre>%s</pre>", seen.Message)
	}
	w.cause(about)
}

func (w *htmlWriter) cause(about result.Result) {
	w.put("<p>")
	w.prose(about.Why)
	w.put(` <span class="dim">%s</span>`, causeText(about))
	if strings.HasPrefix(about.Report, "https://") || strings.HasPrefix(about.Report, "http://") {
		w.put(` <a href="%s" rel="noreferrer">The report</a>`, about.Report)
	}
	w.put("</p>")
}

func (w *htmlWriter) gridCell(cell *matrix.Cell) {
	if cell == nil {
		w.put("<td></td>")
		return
	}
	judged := ""
	if cell.Judged() && cell.Verdict() == result.Reproduced {
		judged = "bad"
	} else if cell.Judged() {
		judged = "good"
	}
	w.put(`<td><a href="#%s" data-verdict="%s" data-failed="%s" aria-label="%s: %s" `,
		anchor(cell), string(cell.Verdict()), fmt.Sprint(cell.Failed()), cell.Place(), cell.Text())
	w.put(`data-version="%s" data-k8s="%s" data-place="%s" data-judged="%s" data-why="%s">`,
		cell.Version, cell.Kubernetes, cell.Place(), judged, cell.WhyNotJudged())
	w.badge(legendOf(cell).Name, cell.Tally())
	for _, mark := range cell.Marks() {
		w.put("<strong>%s</strong>", mark)
	}
	w.historyTicks(cell)
	w.put("</a></td>")
}

func (w *htmlWriter) fixes(fixes []*matrix.Fix) {
	if len(fixes) == 0 {
		return
	}
	w.put(`<ul class="fixes" aria-label="Fixes">`)
	for _, fix := range fixes {
		cures := slices.ContainsFunc(fix.Outcomes, func(o *matrix.Outcome) bool {
			return o.Outcome == result.Recovered
		})
		w.put(`<li><b>%s</b> <span class="dim">%s</span><p data-cure="%s">`,
			fix.About.Name, strings.Join(fix.Marks(), ", "), fmt.Sprint(cures))
		w.prose(cmp.Or(fix.About.About, fix.About.Name))
		w.put("</p>")
		if commands, place := fix.Commands(); commands != "" {
			w.put(`<details class="change"><summary>The change, as it was made with %s</summary>`, place)
			w.put(`<pre>%s</pre><button class="copy" type="button">Copy</button></details>`, commands)
		}
		for _, outcome := range fix.Outcomes {
			w.put("<p>")
			w.badge(string(outcome.Outcome), outcome.Text)
			for _, cell := range outcome.Cells {
				w.put(` <a href="#%s">%s</a>`, fixAnchor(cell, fix.About.Name), shortPlace(cell))
			}
			w.put("</p>")
		}
		w.put("</li>\n")
	}
	w.put("</ul>")
}
