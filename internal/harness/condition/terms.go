package condition

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
)

// Term is a part of a condition that kubectl and grep can test: a field, as a JSONPath, and a pattern that one of its
// values must match on a line of its own.
type Term struct {
	Path, Pattern string
	Equals        string // the one value that matches, if there is only one
}

// Terms splits a condition for a shell script, which has no CEL. It returns in words the parts that the terms do not
// cover exactly. Such a part may still have terms, which are then looser than it is.
func (c Condition) Terms() (terms []Term, rest []string) {
	parsed := c.parse()
	if parsed == nil {
		if c.Expression != "" {
			rest = []string{c.Expression}
		}
		return nil, rest
	}
	for _, part := range conjuncts(parsed.Expr()) {
		found, whole := termsOf(part, map[string]string{c.Variable.Name: ""})
		terms = append(terms, found...)
		if !whole {
			rest = append(rest, wording{parsed.SourceInfo(), c.Variable.Name}.claim(part, true))
		}
	}
	return terms, rest
}

// Unset returns the JSONPath of each field that the condition wants to be missing, by the words that Terms has for it.
func (c Condition) Unset() map[string]string {
	paths, parsed := map[string]string{}, c.parse()
	if parsed == nil {
		return paths
	}
	for _, part := range conjuncts(parsed.Expr()) {
		if not := part.AsCall(); not.FunctionName() == operators.LogicalNot {
			if has := not.Args()[0].AsCall(); has.FunctionName() == operators.Has && len(has.Args()) == 1 {
				if path, ok := pathOf(has.Args()[0], map[string]string{c.Variable.Name: ""}); ok {
					paths[wording{parsed.SourceInfo(), c.Variable.Name}.claim(part, true)] = path
				}
			}
		}
	}
	return paths
}

func conjuncts(e ast.Expr) []ast.Expr {
	if call := e.AsCall(); call.FunctionName() == operators.LogicalAnd {
		return append(conjuncts(call.Args()[0]), conjuncts(call.Args()[1])...)
	}
	return []ast.Expr{e}
}

// termsOf returns the terms of an expression, and whether they cover all of it. paths maps its variables to JSONPaths.
func termsOf(e ast.Expr, paths map[string]string) (terms []Term, whole bool) {
	call := e.AsCall()
	subject, operands := e, call.Args()
	if call.IsMemberFunction() {
		subject = call.Target()
	} else if len(operands) > 0 && call.FunctionName() != operators.Index {
		subject, operands = operands[0], operands[1:]
	}
	path, isPath := pathOf(subject, paths)
	if !isPath {
		return nil, false
	}
	if call.FunctionName() == "exists" && len(operands) == 2 {
		return termsOfItem(operands[1], operands[0].AsIdent(), path)
	}
	pattern, ok := patternOf(call.FunctionName(), operands)
	if !ok {
		return nil, false
	}
	term := Term{Path: path, Pattern: pattern}
	if call.FunctionName() == operators.Equals {
		term.Equals = fmt.Sprint(operands[0].AsLiteral().Value())
	}
	return []Term{term}, true
}

// plainWord can stand in a JSONPath's filter, which compares only with a string.
var plainWord = regexp.MustCompile(`^[A-Za-z][\w./-]*$`)

// termsOfItem is termsOf for what some item of a list must meet. Two terms may be met by different items, unless
// JSONPath can select the items by one of them.
func termsOfItem(e ast.Expr, item, list string) (terms []Term, whole bool) {
	whole = true
	for _, part := range conjuncts(e) {
		found, all := termsOf(part, map[string]string{item: ""})
		terms, whole = append(terms, found...), whole && all
	}
	items := list + "[*]"
	i := slices.IndexFunc(terms, func(t Term) bool {
		isString := plainWord.MatchString(t.Equals) && t.Equals != "true" && t.Equals != "false"
		return isString && !strings.Contains(t.Path, "[")
	})
	if i >= 0 && len(terms) > 1 {
		items = fmt.Sprintf("%s[?(@%s==%q)]", list, terms[i].Path, terms[i].Equals)
		terms = slices.Delete(terms, i, i+1)
	}
	for i := range terms {
		terms[i].Path = items + terms[i].Path
	}
	return terms, whole && len(terms) == 1
}

var patternFormats = map[string]string{
	operators.Equals: "^%s$",
	operators.In:     "^(%s)$",
	"startsWith":     "^%s",
	"endsWith":       "%s$",
	"contains":       "%s",
	"matches":        "%s",
}

func patternOf(function string, operands []ast.Expr) (string, bool) {
	switch function {
	case "", operators.Index:
		return "^true$", true
	case operators.LogicalNot:
		return "^false$", true
	case operators.In:
		operands = operands[0].AsList().Elements()
	}
	var values []string
	for _, operand := range operands {
		if operand.Kind() != ast.LiteralKind {
			return "", false
		}
		value := fmt.Sprint(operand.AsLiteral().Value())
		if function != "matches" {
			value = regexp.QuoteMeta(value)
		}
		values = append(values, value)
	}
	format, known := patternFormats[function]
	return fmt.Sprintf(format, strings.Join(values, "|")), known && len(values) > 0
}

func pathOf(e ast.Expr, paths map[string]string) (string, bool) {
	switch call := e.AsCall(); {
	case e.Kind() == ast.IdentKind:
		path, ok := paths[e.AsIdent()]
		return path, ok
	case e.Kind() == ast.SelectKind:
		path, ok := pathOf(e.AsSelect().Operand(), paths)
		return path + "." + e.AsSelect().FieldName(), ok
	case call.FunctionName() == operators.OptSelect:
		path, ok := pathOf(call.Args()[0], paths)
		return fmt.Sprint(path, ".", call.Args()[1].AsLiteral().Value()), ok
	case (call.FunctionName() == operators.Index || call.FunctionName() == operators.OptIndex) &&
		call.Args()[1].Kind() == ast.LiteralKind:
		path, ok := pathOf(call.Args()[0], paths)
		index := call.Args()[1].AsLiteral().Value()
		if key, isKey := index.(string); isKey {
			return path + "." + strings.ReplaceAll(key, ".", `\.`), ok
		}
		return fmt.Sprintf("%s[%v]", path, index), ok
	default:
		return "", false
	}
}
