package model

import (
	"errors"
	"regexp"
)

// Rule is what is expected in a range of cells.
type Rule[T Verdict | Outcome] struct {
	Range
	Is  T
	Why string
	// Shows is a regular expression for the reason. Anything at all can be an other-failure, so it says which one is meant.
	Shows string
}

// Validate parses the range and the expression.
func (r Rule[T]) Validate() error {
	_, err := regexp.Compile(r.Shows)
	if string(r.Is) == string(OtherFailure) && r.Shows == "" {
		err = errors.New("a rule that expects other-failure must say what it shows")
	}
	return errors.Join(r.Range.Validate(), err)
}

// Verdicts are a case's expectations.
type Verdicts []Rule[Verdict]

// For gives the first rule that matches; without one, the bug is expected to reproduce.
func (v Verdicts) For(c Cell) Rule[Verdict] { return firstMatch(v, c, Reproduced) }

// Outcomes are a fix's expectations.
type Outcomes []Rule[Outcome]

// For gives the first rule that matches; without one, the fix is expected to work.
func (o Outcomes) For(c Cell) Rule[Outcome] { return firstMatch(o, c, Recovered) }

// Always expects one outcome of a fix in every cell.
func Always(outcome Outcome) Outcomes { return Outcomes{{Is: outcome}} }

// FailsWith expects a fix to end in another failure, whose reason matches.
func FailsWith(reason string) Outcomes { return Outcomes{{Is: FixOtherFailure, Shows: reason}} }

func firstMatch[T Verdict | Outcome](rules []Rule[T], c Cell, otherwise T) Rule[T] {
	for _, rule := range rules {
		if rule.Contains(c) {
			return rule
		}
	}
	return Rule[T]{Is: otherwise}
}
