package harness

import (
	"strings"

	"github.com/kuberepro/kuberepro/internal/harness/variables"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

// Worded is a check that only gives another a sentence. It is no part of what a case's digest covers.
type Worded interface{ Unworded() scenario.Check }

// Sentence says what is so when a check holds. It is Describe, with each condition in words.
func (e *Env) Sentence(check scenario.Check) string {
	text, d := e.Describe(check), newDeclaration()
	d.Wraps(check)
	for _, c := range d.all.conditions {
		c.Expression, _ = e.expandField(field{language: variables.CEL}, c.Expression) // as Describe has
		text = strings.Replace(text, c.String(), c.Words(), 1)
	}
	return text
}
