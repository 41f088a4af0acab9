package check

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kuberepro/kuberepro/internal/evidence/script"
)

// excerpt returns the command that prints an object, and of its YAML the fields that matter. It folds no line, so
// that an error can be searched for.
func excerpt(object unstructured.Unstructured, shown string, fields ...[]string) string {
	get := []string{"kubectl", "get", strings.ToLower(object.GetKind()), object.GetName()}
	get = append(append(get, selectionFlags(object.GetNamespace(), "")...), "-o", "yaml")
	var document yaml.Node
	if yaml.Unmarshal([]byte(shown), &document) != nil {
		return ""
	}
	keepOnly(&document, append(fields, []string{"kind"}, []string{"metadata", "name"}))

	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	encoder.CompactSeqIndent()
	_ = encoder.Encode(&document) // It has just been parsed.
	return "$ " + script.Join(get...) + "  # in part\n" + text.String()
}

// telling keys say what the fields beside them are about.
var telling = []string{"name", "type", "reason", "message"}

// keepOnly removes all but the fields, whose paths pass through lists.
func keepOnly(node *yaml.Node, fields [][]string) {
	if slices.ContainsFunc(fields, func(field []string) bool { return len(field) == 0 }) {
		return
	}
	if node.Kind != yaml.MappingNode {
		for _, item := range node.Content {
			keepOnly(item, fields)
		}
		return
	}
	var kept []*yaml.Node
	for pair := range slices.Chunk(node.Content, 2) {
		var below [][]string
		for _, field := range fields {
			if field[0] == pair[0].Value {
				below = append(below, field[1:])
			}
		}
		if below != nil || slices.Contains(telling, pair[0].Value) {
			keepOnly(pair[1], below)
			kept = append(kept, pair...)
		}
	}
	node.Content = kept
}
