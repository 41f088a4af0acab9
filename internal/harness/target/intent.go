package target

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kuberepro/kuberepro/internal/harness/yamlfile"
)

// Intent is what a case's files and steps name. It tells a name that is meant, although nothing has ever had it, from
// a slip. The checks are no part of it, since a slip would vouch for itself.
type Intent struct {
	objects []sighting // in manifests
	files   []string   // the text of each
	steps   []string   // what each says of itself
}

// makingVerbs are the commands of kubectl that bring about an object, a label or a container without a manifest.
var makingVerbs = []string{"run", "create", "expose", "label", "patch", "debug"}

// NewIntent takes what each of a case's steps says of itself, and the text of each of its files.
func NewIntent(steps, files []string) Intent {
	i := Intent{steps: steps, files: files}
	for _, text := range files {
		nodes, _ := yamlfile.Objects(text) // A template or a file of values is only text.
		for _, node := range nodes {
			var object unstructured.Unstructured
			if node.Decode(&object.Object) == nil {
				i.objects = append(i.objects, describe(object))
			}
		}
	}
	return i
}

func hasWord(text, word string) bool {
	return strings.Contains(text, word) && slices.Contains(strings.FieldsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.", r)
	}), word)
}

// mentions reports whether a file or a step has the word.
func (i Intent) mentions(word string) bool {
	return slices.ContainsFunc(slices.Concat(i.files, i.steps), func(text string) bool { return hasWord(text, word) })
}

// mentionsPair reports whether a file or a step gives the value to a key, which is a regular expression.
func (i Intent) mentionsPair(key, value string) bool {
	pair := regexp.MustCompile(`(^|[^\w./-])(` + key + `)["':=/ ]+` + regexp.QuoteMeta(value) + `($|[^\w.-])`)
	return slices.ContainsFunc(slices.Concat(i.files, i.steps), pair.MatchString)
}

func (i Intent) hasNamespace(name string) bool {
	defines := func(object sighting) bool { return object.kind == namespaceKind && object.name == name }
	return slices.ContainsFunc(i.objects, defines) || i.mentionsPair(`\w*[nN]amespace|--namespace|ns|-n`, name)
}

// hasCommandFor reports whether one kubectl command makes something, and has all the words.
func (i Intent) hasCommandFor(words ...string) bool {
	return len(words) > 0 && slices.ContainsFunc(i.steps, func(step string) bool {
		has := func(word string) bool { return hasWord(step, word) }
		return slices.ContainsFunc(makingVerbs, has) &&
			!slices.ContainsFunc(words, func(word string) bool { return !has(word) })
	})
}

// hasReleaseFor reports whether a helm command installs something, and has one of the words. A chart's objects are
// known only once it is rendered, but their names and labels commonly have the release's name.
func (i Intent) hasReleaseFor(words ...string) bool {
	return slices.ContainsFunc(i.steps, func(step string) bool {
		has := func(word string) bool { return hasWord(step, word) }
		return strings.HasPrefix(step, "helm ") && (has("install") || has("upgrade")) && slices.ContainsFunc(words, has)
	})
}

// manifestsFor returns the objects in the case's files that the target would select, or whose pods it would.
func (i Intent) manifestsFor(t Target, kinds []string) []sighting {
	return filter(i.objects, func(object sighting) bool {
		isKind := func(kind string) bool { return bare(kind) == object.kind }
		ofKind := t.Kind == "" || slices.ContainsFunc(kinds, isKind)
		return ofKind && object.matches(t) || slices.Contains(kinds, podKind) && object.makes(t)
	})
}
