package condition

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/parser"
)

// parse returns nil for an expression that is empty or invalid. Macros such as exists stay calls.
func (c Condition) parse() *ast.AST {
	env, err := cel.NewEnv(cel.OptionalTypes(), cel.ClearMacros())
	if err != nil || c.Expression == "" {
		return nil
	}
	parsed, issues := env.Parse(c.Expression)
	if issues.Err() != nil {
		return nil
	}
	return parsed.NativeRep()
}

// Words is String for a reader who does not know CEL. Backticks mark the fields and the values.
func (c Condition) Words() string {
	parsed := c.parse()
	if parsed == nil {
		return c.String()
	}
	return " where " + wording{parsed.SourceInfo(), c.Variable.Name}.claim(parsed.Expr(), true)
}

// wording names fields from one variable, whose own name it leaves out.
type wording struct {
	source  *ast.SourceInfo
	subject string
}

// verbs has what each comparison says when it is true, and when it is false.
var verbs = map[string][2]string{
	operators.Equals:        {"is", "is not"},
	operators.NotEquals:     {"is not", "is"},
	operators.Less:          {"is below", "is at least"},
	operators.LessEquals:    {"is at most", "is above"},
	operators.Greater:       {"is above", "is at most"},
	operators.GreaterEquals: {"is at least", "is below"},
	operators.In:            {"is among", "is not among"},
	"contains":              {"contains", "does not contain"},
	"matches":               {"matches", "does not match"},
	"startsWith":            {"starts with", "does not start with"},
	"endsWith":              {"ends with", "does not end with"},
}

func choose(holds bool, ifTrue, ifFalse string) string {
	if holds {
		return ifTrue
	}
	return ifFalse
}

func operands(call ast.CallExpr) []ast.Expr {
	if call.IsMemberFunction() {
		return append([]ast.Expr{call.Target()}, call.Args()...)
	}
	return call.Args()
}

// claim says that an expression holds, or that it does not.
func (w wording) claim(e ast.Expr, holds bool) string {
	name, args := e.AsCall().FunctionName(), operands(e.AsCall())
	verb, compares := verbs[name]
	switch {
	case name == operators.LogicalNot:
		return w.claim(args[0], !holds)
	case name == operators.LogicalAnd && holds || name == operators.LogicalOr && !holds:
		return w.claim(args[0], holds) + " and " + w.claim(args[1], holds)
	case name == operators.LogicalAnd || name == operators.LogicalOr:
		return "(" + w.claim(args[0], holds) + ", or " + w.claim(args[1], holds) + ")"
	case compares && len(args) == 2:
		return w.value(args[0]) + " " + choose(holds, verb[0], verb[1]) + " " + w.value(args[1])
	case (name == operators.Has || name == "hasValue") && len(args) == 1:
		return w.value(args[0]) + choose(holds, " is set", " is not set")
	case (name == operators.Exists || name == operators.All) && len(args) == 3:
		// All items meet a condition if there is none that fails it.
		exists := name == operators.Exists
		item := wording{w.source, args[1].AsIdent()}.claim(args[2], exists)
		return w.value(args[0]) + choose(holds == exists, " has an item", " has no item") + " (where " + item + ")"
	default:
		return w.value(e) + choose(holds, " is true", " is false")
	}
}

func (w wording) value(e ast.Expr) string {
	if path, ok := pathOf(e, map[string]string{w.subject: ""}); ok {
		return cmp.Or(code(strings.ReplaceAll(strings.TrimPrefix(path, "."), `\.`, ".")), "it")
	}
	switch name, args := e.AsCall().FunctionName(), operands(e.AsCall()); {
	case e.Kind() == ast.LiteralKind:
		return cmp.Or(code(fmt.Sprint(e.AsLiteral().Value())), "empty")
	case e.Kind() == ast.ListKind && e.AsList().Size() > 0:
		var items []string
		for _, item := range e.AsList().Elements() {
			items = append(items, w.value(item))
		}
		return strings.Join(items, ", ")
	case name == "size" && len(args) == 1:
		return "the size of " + w.value(args[0])
	case name == "orValue" && len(args) == 2:
		return w.value(args[0]) + " (" + w.value(args[1]) + " if unset)"
	default:
		text, _ := parser.Unparse(e, w.source) // It has just been parsed.
		return code(text)
	}
}

func code(text string) string {
	if text == "" {
		return ""
	}
	return "`" + strings.NewReplacer("`", "'", "\n", `\n`).Replace(text) + "`"
}

// index matches the steps of a JSONPath that enter a list.
var index = regexp.MustCompile(`\[[^]]*\]`)

// Reads returns the fields of its variable that the condition reads. A path goes on through the items of a list.
func (c Condition) Reads() (fields [][]string) {
	parsed := c.parse()
	if parsed == nil {
		return nil
	}
	paths := map[string]string{c.Variable.Name: ""}
	var visit func(e ast.NavigableExpr)
	visit = func(e ast.NavigableExpr) {
		if path, ok := pathOf(e, paths); ok && path != "" {
			field := strings.Split(strings.ReplaceAll(index.ReplaceAllString(path, ""), `\.`, "\x00"), ".")[1:]
			for i := range field {
				field[i] = strings.ReplaceAll(field[i], "\x00", ".")
			}
			fields = append(fields, field)
			return
		}
		children := e.Children()
		name := e.AsCall().FunctionName()
		if (name == operators.Exists || name == operators.All) && len(children) == 3 {
			if list, ok := pathOf(children[0], paths); ok {
				paths[children[1].AsIdent()], children = list, children[2:]
			}
		}
		for _, child := range children {
			visit(child)
		}
	}
	visit(ast.NavigateAST(parsed))
	return fields
}
