package redact

import (
	"encoding/json"
	"path"
	"regexp"
	"strings"

	"sigs.k8s.io/yaml"
)

var documentEnd = regexp.MustCompile(`(?m)^---.*\n`)

// File is String for a whole file, whose structure shows more secrets than its labels do.
func (r *Redactor) File(text string) string { return r.String(r.Manifests(text)) }

// Manifests replaces the secrets in a file by its structure, and adds them to the known values. The file is a stream of
// YAML or JSON, or else has one setting or command on each line. A document that has no secret stays as it is written.
func (r *Redactor) Manifests(stream string) string {
	w := walker{Redactor: r}
	documents := documentEnd.Split(stream, -1)
	for i, document := range documents {
		documents[i] = w.text(document)
	}
	if !w.found {
		return stream
	}
	return strings.Join(documents, "---\n")
}

// walker replaces the secrets in one decoded document or command.
type walker struct {
	*Redactor
	inSecret bool   // the document is a patch of a Secret, and so has no kind
	depth    int    // how many commands it is inside
	script   string // the whole of the script or the text that has the command
	found    bool
}

// text redacts a string that may be a document, a file of settings or a script.
func (w *walker) text(text string) string {
	if !w.inSecret && !mentionsCredential(text) && !strings.Contains(text, "stringData") {
		return text
	}
	document, ok := decode(text)
	if !ok {
		return w.lines(text)
	}
	if !w.changes(document) {
		return text
	}
	w.found = true
	// The text keeps its comments and its layout if replacing the values that are now known is enough.
	asWritten := w.Again(text)
	if rest, ok := decode(asWritten); ok && !w.changes(rest) {
		return asWritten
	}
	encode := yaml.Marshal
	if json.Valid([]byte(text)) {
		encode = json.Marshal
	}
	encoded, _ := encode(document) // It has just been decoded.
	return string(encoded)
}

// changes redacts a decoded document, and reports whether it had a secret.
func (w *walker) changes(document any) bool {
	inner := walker{Redactor: w.Redactor, inSecret: w.inSecret, depth: w.depth, script: w.script}
	inner.value("", document)
	return inner.found
}

// decode returns the mapping or the list that a text holds, if it does.
func decode(text string) (document any, ok bool) {
	keepDigits := func(d *json.Decoder) *json.Decoder {
		d.UseNumber()
		return d
	}
	// Only the first document of a stream would be decoded.
	if documentEnd.MatchString(text) || yaml.Unmarshal([]byte(text), &document, keepDigits) != nil {
		return nil, false
	}
	switch document.(type) {
	case map[string]any, []any:
		return document, true
	default:
		return nil, false
	}
}

// value redacts the value of the field that has the name. Mappings and lists are changed in place.
func (w *walker) value(name string, value any) any {
	switch value := value.(type) {
	case map[string]any:
		w.fields(value)
	case []any:
		w.items(name, value)
	case json.Number:
		if len(value) >= shortestWord && isCredential(name, value.String()) {
			return w.credential(value.String())
		}
	case string:
		if isCredential(name, value) {
			return w.credential(value)
		}
		return w.embedded(value)
	}
	return value
}

// embedded redacts a string that is not itself a credential. One line such as "token: expired" is no document.
func (w *walker) embedded(text string) string {
	if strings.Contains(text, "\n") || strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") {
		return w.text(text)
	}
	if mentionsCredential(text) {
		return w.command(text)
	}
	return text
}

func (w *walker) credential(value string) string {
	w.found = true
	// A value of several lines may be written with any indentation.
	if strings.Contains(strings.TrimSpace(value), "\n") {
		for line := range strings.Lines(value) {
			if isCredential("secret", line) {
				w.hide(line)
			}
		}
	}
	return w.hide(value)
}

const lastApplied = "kubectl.kubernetes.io/last-applied-configuration"

func (w *walker) fields(fields map[string]any) {
	if fields["kind"] == "CustomResourceDefinition" { // Its schema is large, and only describes values.
		return
	}
	isSecret := fields["kind"] == "Secret"
	if metadata, _ := fields["metadata"].(map[string]any); isSecret {
		annotations, _ := metadata["annotations"].(map[string]any)
		if _, repeatsValues := annotations[lastApplied]; repeatsValues {
			delete(annotations, lastApplied)
			w.found = true
		}
	}
	for name, value := range fields {
		entries, isMapping := value.(map[string]any)
		switch {
		case isMapping && (name == "stringData" || name == "data" && (isSecret || w.inSecret)):
			w.secretEntries(name, entries)
		case name == "value":
			fields[name] = w.pairedValue(fields)
		default:
			fields[name] = w.value(name, value)
		}
	}
}

// pairedValue redacts the value of a container's variable or of a JSON Patch operation, which another field names.
func (w *walker) pairedValue(fields map[string]any) any {
	value := fields["value"]
	pointer, isOperation := fields["path"].(string)
	if !isOperation {
		name, _ := fields["name"].(string)
		return w.value(name, value)
	}
	field, key, _ := strings.Cut(strings.TrimPrefix(pointer, "/"), "/")
	if field == "stringData" || field == "data" && w.inSecret {
		switch value := value.(type) {
		case string:
			return w.secretEntry(field, key, value)
		case map[string]any:
			w.secretEntries(field, value)
			return value
		}
	}
	return w.value(path.Base(pointer), value)
}

// items redacts a list, whose strings may be the arguments of a command.
func (w *walker) items(name string, items []any) {
	args := make([]string, len(items))
	for i, item := range items {
		switch item := item.(type) {
		case string:
			args[i] = item
		case json.Number:
			args[i] = item.String()
		default:
			w.value("", item)
		}
	}
	for i, arg := range w.arguments(args) {
		if isCredential(name, args[i]) {
			items[i] = w.credential(args[i])
		} else if arg != args[i] {
			items[i] = arg
		}
	}
}

// setting is a line of a properties, INI or TOML file, where a value runs to the end of the line. A name in capitals is
// a variable of the shell, whose value ends at a space.
var setting = regexp.MustCompile(`^([ \t]*([\w.-]*[a-z][\w.-]*)[ \t]*(?:=|: )[ \t]*)([^\s"'|>].*?)(\s*)$`)

func (w *walker) lines(text string) string {
	defer func(outer string) { w.script = outer }(w.script)
	w.script = text
	var out strings.Builder
	for line := range strings.Lines(text) {
		if match := setting.FindStringSubmatch(line); match != nil && isCredential(match[2], match[3]) {
			line = match[1] + w.credential(match[3]) + match[4]
		} else if mentionsCredential(line) {
			line = w.command(line)
		}
		out.WriteString(line)
	}
	return out.String()
}
