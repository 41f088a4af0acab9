// Package semver orders versions and matches them against ranges.
package semver

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// ValidateRange returns an error if a version range does not parse.
func ValidateRange(constraint string) error {
	if _, err := semver.NewConstraint(constraint); constraint != "" && err != nil {
		return fmt.Errorf("version range %q: %w", constraint, err)
	}
	return nil
}

// Satisfies reports whether a version is in a range such as ">=1.30, <1.35". The empty range has every version.
//
// A pre-release such as 1.35.0-rc.1 belongs to the series 1.35, so it is in ">=1.35" and "1.35.x" and not in "<1.35".
// It still comes before the release itself, so it is in "<1.35.0". Build metadata is ignored.
func Satisfies(version, constraint string) bool {
	return len(Within([]string{version}, constraint)) > 0
}

// Within returns the versions that satisfy a range.
func Within(versions []string, constraint string) []string {
	if constraint == "" {
		return versions
	}
	want, err := semver.NewConstraint(constraint)
	if err != nil {
		return nil
	}
	want.IncludePrerelease = true
	bounds := threeNumbers.FindAllString(constraint, -1)
	return slices.DeleteFunc(slices.Clone(versions), func(version string) bool {
		have, err := semver.NewVersion(version)
		if err != nil {
			return true
		}
		release := semver.New(have.Major(), have.Minor(), have.Patch(), "", "")
		if !slices.Contains(bounds, release.String()) {
			have = release // No bound of the range can lie between the two.
		}
		return !want.Check(have)
	})
}

var threeNumbers = regexp.MustCompile(`\d+\.\d+\.\d+`)

// Compare orders versions by number, and anything else after them as text.
func Compare(a, b string) int {
	left, _ := semver.NewVersion(a) // nil if it is not a version
	right, _ := semver.NewVersion(b)
	return cmp.Or(compareParsed(left, right), strings.Compare(a, b))
}

// Sort returns the versions in ascending order without duplicates. Strings that are not versions come last.
func Sort(versions []string) []string {
	distinct := slices.Compact(slices.Sorted(slices.Values(versions)))
	parsed := make(map[string]*semver.Version, len(distinct))
	for _, version := range distinct {
		parsed[version], _ = semver.NewVersion(version) // nil if it is not a version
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

// Nearest returns the newest of the known versions that is older than version, or the oldest if none is older.
// There must be at least one.
func Nearest(known []string, version string) string {
	sorted := Sort(known)
	i, _ := slices.BinarySearchFunc(sorted, version, Compare)
	return sorted[max(0, i-1)]
}

// Minor returns the first two numbers of a version, such as 1.34.
func Minor(version string) string {
	parts := strings.SplitN(version, ".", 3)
	return strings.Join(parts[:min(len(parts), 2)], ".")
}
