package redact

import (
	"encoding/base64"
	"regexp"

	"github.com/kuberepro/kuberepro/internal/evidence/script"
)

// ForScript returns a redactor for text that will be run. It replaces the base64 of a secret with the base64 of its
// placeholder, so that a Secret's data still decodes to text, and still equals the value that a step has put there.
// What it learns, r learns too.
func (r *Redactor) ForScript() *Redactor {
	view := New(Seed{})
	view.key, view.home, view.private, view.parent = r.key, r.home, r.private, r
	for _, value := range r.values() {
		view.Add(value)
	}
	return view
}

// encodedPlaceholder returns the text that replaces the base64 of a value.
func (r *Redactor) encodedPlaceholder(value string) string {
	if r.parent == nil {
		return r.Placeholder(value)
	}
	return base64.StdEncoding.EncodeToString([]byte(r.Placeholder(value)))
}

var shellVariable = regexp.MustCompile(`^\$(\w+)$`)

// isScriptsVariable reports whether a value is a variable that the script around it sets.
func (w *walker) isScriptsVariable(value string) bool {
	name := shellVariable.FindStringSubmatch(value)
	return name != nil && script.Sets(w.script, name[1])
}
