package redact

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// public matches the keys of a Secret under which Kubernetes and Argo CD keep values that are not secret.
var public = regexp.MustCompile(`^(namespace|ca\.crt|tls\.crt|usage-bootstrap-.*|auth-extra-groups|` +
	`expiration|description|token-id|.*Mtime)$`)

// AddEntry adds one value of a Secret to the known values. A short value is added only if its key names a credential,
// because Secrets also hold entries such as "type: git".
func (r *Redactor) AddEntry(key, value string) {
	namesCredential := secretName.MatchString(key) || isCredential(key, value)
	if public.MatchString(key) || len(value) < shortestAnywhere && !namesCredential {
		return
	}
	if strings.ContainsAny(value, ":\n") { // It may be a whole file of credentials.
		r.Manifests(value)
	}
	r.labelled(value)
	r.Add(value)
}

// Object replaces the secrets in an object or a list, and adds them to the known values: every value of a Secret, and
// the credentials in any other kind. It reports whether there was one.
func (r *Redactor) Object(object *unstructured.Unstructured) (found bool) {
	w := walker{Redactor: r}
	w.fields(object.Object)
	return w.found
}

// secretEntries replaces the values under a Secret's data or stringData.
func (w *walker) secretEntries(field string, entries map[string]any) {
	for key, entry := range entries {
		if entry != nil { // In a patch, null removes the entry.
			entries[key] = w.secretEntry(field, key, fmt.Sprint(entry))
		}
	}
}

func (w *walker) secretEntry(field, key, value string) string {
	if isStandIn(value) || w.isScriptsVariable(value) {
		return value
	}
	hide := w.Placeholder
	if field == "data" {
		hide = w.encodedPlaceholder
		if decoded, err := base64.StdEncoding.DecodeString(value); err == nil {
			value = string(decoded)
		}
	}
	w.AddEntry(key, value)
	w.found = true
	return hide(value)
}

var standIn = regexp.MustCompile(
	`^\s*(` + redacted.String() + `|\$\{\w+\}|\$\(.*\)|\$[A-Z_]+|\{\{.*\}\}|\x00\w+\x00)?\s*$`)

// isStandIn reports whether the whole of a Secret's value is empty, a placeholder or a variable.
func isStandIn(value string) bool { return standIn.MatchString(value) }
