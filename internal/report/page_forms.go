package report

import (
	"slices"

	"github.com/kuberepro/kuberepro/internal/report/matrix"
)

// forms writes the filters and the upgrade view. They are hidden until the page's script shows them.
func (w *htmlWriter) forms(cases []*matrix.Case) {
	var projects []string
	for _, c := range cases {
		projects = append(projects, c.About.Project)
	}
	slices.Sort(projects)
	projects = slices.Compact(projects)
	options := func() {
		for _, project := range projects {
			if project != "" {
				w.put(`<option>%s</option>`, project)
			}
		}
	}

	w.put(`<form id="filters" role="search" hidden>` +
		`<label>Search <input type="search" name="text" placeholder="an error, a case or a version"></label>` +
		`<label>Project <select name="project"><option value="">all</option>`)
	if options(); slices.Contains(projects, "") {
		w.put(`<option value="none">none: Kubernetes, or Helm's library</option>`)
	}
	w.put(`</select></label><label><input type="checkbox" name="failed"> Only surprises and errors</label>`)
	w.put(`<fieldset><legend>Verdicts</legend>`)
	for _, k := range verdictLegend {
		w.put(`<label title="%s"><input type="checkbox" name="verdict" value="%s" checked>`, k.Meaning, k.Name)
		w.badge(k.Name, k.Name)
		w.put("</label>")
	}
	w.put(`</fieldset><output name="shown"></output></form>` + "\n")

	w.put(`<form id="upgrade" hidden><label>What if I upgrade <select name="of"><option value=""></option>`)
	options()
	w.put(`<option>%s</option></select></label>`, matrix.KubernetesItself)
	w.put(`<label>from <select name="from"></select></label><label>to <select name="to"></select></label></form>`)
	w.put(`<div id="advice" aria-live="polite"></div>` + "\n")
}
