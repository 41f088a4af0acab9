package model

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
)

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
