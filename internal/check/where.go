// Package check has the observations that cases are made of.
package check

import (
	"fmt"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"

	"github.com/kuberepro/kuberepro/internal/redact"
)

// condition is a CEL expression over one variable, which is named as the check is.
type condition struct{ variable, expression string }

func (c condition) compile() (cel.Program, error) {
	env, err := cel.NewEnv(cel.Variable(c.variable, cel.DynType))
	if err != nil {
		return nil, err
	}
	expression := c.expression
	if expression == "" {
		expression = "true"
	}
	ast, issues := env.Compile(expression)
	if issues.Err() != nil {
		return nil, fmt.Errorf("bad expression: %w", issues.Err())
	}
	if t := ast.OutputType(); !t.IsExactType(cel.BoolType) && !t.IsExactType(cel.DynType) {
		return nil, fmt.Errorf("the expression %q gives a %s, not true or false", c.expression, t)
	}
	return env.Program(ast)
}

func (c condition) validate() error {
	_, err := c.compile()
	return err
}

// holds evaluates the condition. A field that is not there yet makes it false, and why says which;
// any other fault of the expression is an error.
func (c condition) holds(value map[string]any) (holds bool, why string, err error) {
	program, err := c.compile()
	if err != nil {
		return false, "", err
	}
	result, _, err := program.Eval(map[string]any{c.variable: value})
	if err != nil {
		for _, missing := range []string{"no such key", "index out of"} {
			if strings.HasPrefix(err.Error(), missing) {
				return false, " (" + err.Error() + ")", nil
			}
		}
		return false, "", fmt.Errorf("evaluating %q: %w", c.expression, err)
	}
	if result.Type() != types.BoolType {
		return false, "", fmt.Errorf("the expression %q gave %v, not true or false", c.expression, result)
	}
	return result == types.True, "", nil
}

func (c condition) String() string {
	if c.expression == "" {
		return ""
	}
	return " where " + strings.Join(strings.Fields(c.expression), " ")
}

const longestQuote = 600

// Quote makes what a cluster said fit on one line of a message.
func Quote(text string) string {
	text, cut := redact.Cut(strings.Join(strings.Fields(text), " "), longestQuote)
	if cut {
		return text + " ..."
	}
	return text
}
