package casefile

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	deepest     = 100
	mostAliases = 1000
	mostNodes   = 2_000_000 // with every alias replaced
)

// hints explain the parser's complaints about what people commonly paste or type.
var hints = []struct {
	sign *regexp.Regexp
	hint string
}{
	{regexp.MustCompile("(?m)^```"), "it has a Markdown fence; delete the lines with ```"},
	{regexp.MustCompile(`(?m)^ *\t`), "it is indented with a tab; YAML needs spaces"},
	{regexp.MustCompile("(?m)^ *[\u00a0\u2000-\u200b\u3000]|[:-]\u00a0"), "it has a non-breaking space, as text from a web page does; type plain spaces there"},
	{regexp.MustCompile(`(?m)^[^#\n]*\{\{`), "it looks like a Helm template; put it in a chart, or save the rendered output"},
	{regexp.MustCompile(`(?m)^[^#"'\n]*[\[{,][^\]}"'\n]*\$\{`), "within [] or {}, a value with ${...} needs quotes"},
	{regexp.MustCompile(`(?m)^[^#"'\n]*: +[>!][^\s|+-]`), "a value that starts with > or ! needs quotes"},
	{regexp.MustCompile(`(?m)^[ -]*\w+: +[^\s"'&*\[{|>#][^#\n]*: `), `a value with ": " in it needs quotes`},
}

// hinted is an error with the likeliest cause, if the text shows one.
func hinted(text string, err error) error {
	for _, h := range hints {
		if at := h.sign.FindStringIndex(text); at != nil {
			return fmt.Errorf("line %d: %s (%w)", 1+strings.Count(text[:at[0]], "\n"), h.hint, err)
		}
	}
	return err
}

// parse gives a file's documents, without the empty ones.
func parse(text string) (documents []*yaml.Node, err error) {
	var size measure
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, hinted(text, err)
		}
		if err := size.add(&document, 0, false); err != nil {
			return nil, err
		}
		if len(document.Content) == 1 && !isNull(document.Content[0]) {
			documents = append(documents, document.Content[0])
		}
	}
}

type measure struct{ nodes, aliases int }

// add walks a node as its readers will, and stops at the first limit that it passes. An alias of itself is too deep.
func (m *measure) add(n *yaml.Node, depth int, aliased bool) error {
	children := n.Content
	if m.nodes++; n.Kind == yaml.AliasNode {
		if !aliased {
			m.aliases++
		}
		children, aliased = []*yaml.Node{n.Alias}, true
	}
	switch {
	case depth > deepest:
		return fmt.Errorf("line %d: it is nested more than %d deep, which is the limit", n.Line, deepest)
	case m.aliases > mostAliases:
		return fmt.Errorf("line %d: it has more than %d aliases, which is the limit", n.Line, mostAliases)
	case m.nodes > mostNodes:
		return fmt.Errorf("with its aliases replaced it has more than %d values, which is the limit", mostNodes)
	}
	for _, child := range children {
		if err := m.add(child, depth+1, aliased); err != nil {
			return err
		}
	}
	return nil
}

func resolve(n *yaml.Node) *yaml.Node {
	for n != nil && n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	return n
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null" }

type pair struct{ key, value *yaml.Node }

// pairs lists a mapping's own entries, and then those that << merges in and it lacks.
func pairs(n *yaml.Node) (all []pair) {
	if n = resolve(n); n == nil || n.Kind != yaml.MappingNode {
		return nil
	}
	var merged []pair
	for entry := range slices.Chunk(n.Content, 2) {
		switch key, value := resolve(entry[0]), resolve(entry[1]); {
		case key.ShortTag() != "!!merge":
			all = append(all, pair{key, value})
		case value.Kind == yaml.SequenceNode:
			for _, one := range value.Content {
				merged = append(merged, pairs(one)...)
			}
		default:
			merged = append(merged, pairs(value)...)
		}
	}
	for _, p := range merged {
		if !slices.ContainsFunc(all, func(own pair) bool { return own.key.Value == p.key.Value }) {
			all = append(all, p)
		}
	}
	return all
}

// at follows keys down from a node, and gives nil if one is missing.
func at(n *yaml.Node, keys ...string) *yaml.Node {
	for _, key := range keys {
		all := pairs(n)
		i := slices.IndexFunc(all, func(p pair) bool { return p.key.Value == key })
		if i < 0 {
			return nil
		}
		n = all[i].value
	}
	return n
}

// valueAt is the text of the scalar there, or nothing.
func valueAt(n *yaml.Node, keys ...string) string {
	if n = at(n, keys...); n == nil || isNull(n) {
		return ""
	}
	return n.Value
}
