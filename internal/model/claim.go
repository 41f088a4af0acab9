package model

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// Cause says how sure we are that a case fails for the reporter's reason.
type Cause string

// The causes.
const (
	Inferred  Cause = "inferred"  // one configuration that gives the symptom
	Confirmed Cause = "confirmed" // upstream named this cause
)

// FixKind says when a fix is applied.
type FixKind string

// The kinds of fix.
const (
	Cure    FixKind = "cure"    // applied to the standing symptom
	Prevent FixKind = "prevent" // applied on a fresh cluster, between the set-up and the trigger
)

// Cell is one case on one project version and one Kubernetes version.
type Cell struct {
	Case       string `json:"case"`
	Project    string `json:"project"` // empty for a case about Kubernetes itself
	Version    string `json:"version"`
	Kubernetes string `json:"kubernetes"`
}

// ID names the cell. It is safe as a file name and as a Ginkgo label.
func (c Cell) ID() string {
	return strings.Join(slices.DeleteFunc([]string{c.Case, c.Version, "k8s-" + c.Kubernetes},
		func(part string) bool { return part == "" }), "_")
}

// Attempt is one go at a cell. The first has the number 1.
type Attempt struct {
	Cell
	Number int `json:"number"`
}

// Name is the cell's ID, and for a repeat also its number.
func (a Attempt) Name() string {
	if a.Number <= 1 {
		return a.ID()
	}
	return fmt.Sprintf("%s_attempt-%d", a.ID(), a.Number)
}

// Range selects cells by semantic version constraints, such as ">=6.5.16". An empty one selects all.
type Range struct{ Version, Kubernetes string }

func (r Range) String() string {
	switch {
	case r.Kubernetes == "":
		return r.Version
	case r.Version == "":
		return "Kubernetes " + r.Kubernetes
	default:
		return r.Version + " with Kubernetes " + r.Kubernetes
	}
}

// Validate reports a constraint that does not parse.
func (r Range) Validate() error {
	var errs []error
	for _, constraint := range []string{r.Version, r.Kubernetes} {
		if _, err := semver.NewConstraint(constraint); constraint != "" && err != nil {
			errs = append(errs, fmt.Errorf("version range %q: %w", constraint, err))
		}
	}
	return errors.Join(errs...)
}

// Contains reports whether the range selects the cell.
func (r Range) Contains(c Cell) bool {
	return satisfies(c.Version, r.Version) && satisfies(c.Kubernetes, r.Kubernetes)
}

func satisfies(version, constraint string) bool {
	if constraint == "" {
		return true
	}
	want, err := semver.NewConstraint(constraint)
	if err != nil {
		return false
	}
	have, err := semver.NewVersion(version)
	return err == nil && want.Check(have)
}

// CompareVersions orders versions by number, and anything else after them as text.
func CompareVersions(a, b string) int {
	left, _ := semver.NewVersion(a) // nil if it is none
	right, _ := semver.NewVersion(b)
	return cmp.Or(compareParsed(left, right), strings.Compare(a, b))
}

// SortVersions gives the versions once each, in order, with anything that is no version after them.
func SortVersions(versions []string) []string {
	distinct := slices.Compact(slices.Sorted(slices.Values(versions)))
	parsed := make(map[string]*semver.Version, len(distinct))
	for _, version := range distinct {
		parsed[version], _ = semver.NewVersion(version) // nil if it is none
	}
	slices.SortStableFunc(distinct, func(a, b string) int { return compareParsed(parsed[a], parsed[b]) })
	return distinct
}

func compareParsed(a, b *semver.Version) int {
	switch {
	case a != nil && b != nil:
		return a.Compare(b)
	case a != nil:
		return -1
	case b != nil:
		return 1
	default:
		return 0
	}
}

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
