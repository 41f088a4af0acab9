package harness

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kuberepro/kuberepro/internal/base/suggest"
	"github.com/kuberepro/kuberepro/internal/evidence/script"
	"github.com/kuberepro/kuberepro/internal/harness/casefs"
	"github.com/kuberepro/kuberepro/internal/harness/variables"
	"github.com/kuberepro/kuberepro/internal/harness/yamlfile"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
)

// usesVariables declares the variables in all the texts of a step or a check, which are those that Expanded replaces.
// It must be called before the step declares what it sets.
func (d *Declaration) usesVariables(part fmt.Stringer) {
	rewriter{text: func(f field, text string) string {
		d.uses(f, text)
		return text
	}}.part(part)
}

// Uses declares variables that a step or a check reads though none of its fields names them.
func (d *Declaration) Uses(key string, texts ...string) {
	d.uses(field{key: key}, strings.Join(texts, " "))
}

// Template declares a file of the case whose variables are replaced.
func (d *Declaration) Template(key, name string) {
	validate := d.variablesValidator()
	d.later(func(c Case, _ *catalog.Catalog) {
		text, _ := readFile(c.Files, name) // A file that cannot be read is reported where it is declared.
		// A manifest may hold scripts. They are not quoted for, but their own variables are no mistake.
		validate(c, field{key: key, language: variables.Shell}, text, "in "+name+", ")
	})
}

// Verbatim declares files of the case that are used as they are, and warns if one has a variable of the case.
func (d *Declaration) Verbatim(key string, names ...string) {
	d.later(func(c Case, _ *catalog.Catalog) {
		for _, file := range names {
			if file == casefs.CaseFile { // A kustomization gets the whole folder.
				continue
			}
			text, _ := readFile(c.Files, file) // A file that cannot be read is reported where it is declared.
			for _, name := range distinct(variables.Names(text, variables.Text)) {
				if slices.Contains(d.knownVariables(), name) && !script.Sets(text, name) {
					d.Warn(key, "${%s} is not replaced in %s; only a file applied with template: true has variables",
						name, file)
				}
			}
		}
	})
}

func (d *Declaration) uses(f field, text string) {
	if strings.Contains(text, "${") {
		validate := d.variablesValidator()
		d.later(func(c Case, _ *catalog.Catalog) { validate(c, f, text, "") })
	}
}

// variablesValidator returns a function that reports the variables of a text that would have no value at this point of
// the case. Its messages start with the prefix. It needs the whole inventory.
func (d *Declaration) variablesValidator() func(c Case, f field, text, prefix string) {
	earlier := d.knownVariables()
	// These steps are declared first, and in the order in which they run.
	inOrder := strings.HasPrefix(string(d.path), "setup") || strings.HasPrefix(string(d.path), "trigger")
	return func(c Case, f field, text, prefix string) {
		for _, name := range distinct(variables.Names(text, f.language)) {
			switch {
			case d.all.undeclared, slices.Contains(earlier, name):
			case (f.language == variables.Shell || f.inCommand) && script.Sets(text, name):
			case !slices.Contains(d.knownVariables(), name):
				d.unknownVariable(c, f, name, prefix)
			case inOrder:
				d.Refuse(f.key, "%s${%s} is used before the step that sets it", prefix, name)
			}
		}
	}
}

func (d *Declaration) knownVariables() []string {
	return append(slices.Clip(d.all.variables), "version")
}

// unknownVariable reports a name that no step sets, unless it can only be meant for a shell.
func (d *Declaration) unknownVariable(c Case, f field, name, prefix string) {
	known, inShell := d.knownVariables(), f.language == variables.Shell
	unknown := suggest.Unknown("variable", name, known)
	differsInCase := slices.ContainsFunc(known, func(other string) bool { return strings.EqualFold(other, name) })
	const advice = "%s%v; capture it in a step, or write $${%s} if it is meant literally or for a shell"
	switch possible := variableName.MatchString(name); {
	case !possible && (inShell || f.inCommand) && !differsInCase: // such as ${HOME}
	case !possible && (inShell || f.inCommand || !differsInCase), inShell && c.mayPutInEnvironment(name):
		d.Warn(f.key, advice, prefix, unknown, name)
	default:
		d.Refuse(f.key, advice, prefix, unknown, name)
	}
}

// mayPutInEnvironment reports whether a file or a step of the case may give a container a variable of this name.
func (c Case) mayPutInEnvironment(name string) bool {
	texts := []string{fmt.Sprint(c.Setup, c.Trigger)}
	for _, fix := range c.Fixes {
		texts = append(texts, fmt.Sprint(fix.Steps))
	}
	files := c.Needs(c.Fixes).Files
	if c.Folder != nil { // It also has the files of its own project.
		files = slices.Collect(maps.Keys(c.Folder.Source))
	}
	for _, file := range files {
		text, _ := readFile(c.Files, file) // A file that cannot be read is reported where it is declared.
		texts = append(texts, text)
	}
	envEntry := regexp.MustCompile(`\bname"?:\s*["']?` + name + `["']?[\s,]+"?value`)
	return slices.ContainsFunc(texts, func(text string) bool {
		documents, _ := yamlfile.Parse(text) // It need not be YAML.
		return envEntry.MatchString(text) || script.Sets(text, name) || hasDataKey(documents, name)
	})
}

var holdsData = regexp.MustCompile(`(?i)^(string)?data$|env`)

// hasDataKey reports whether the data of a ConfigMap or a Secret, or the env among a chart's values, has the key.
func hasDataKey(nodes []*yaml.Node, key string) bool {
	return slices.ContainsFunc(nodes, func(n *yaml.Node) bool {
		return hasDataKey(n.Content, key) || slices.ContainsFunc(yamlfile.Pairs(n), func(p yamlfile.Pair) bool {
			return holdsData.MatchString(p.Key.Value) && yamlfile.At(p.Value, key) != nil
		})
	})
}

// withSamples returns a text with a value in place of each variable, so that its syntax can be checked.
func withSamples(text string, language variables.Language) string {
	text, _ = variables.Replace(text, language, func(string) (string, bool) { return "1", true }) // 1 fits anywhere.
	return text
}
