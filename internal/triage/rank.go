package triage

import (
	"cmp"
	"slices"
	"strings"
)

// Known is the signatures of one case.
type Known struct {
	Error [][]string // a text with one of these has the case's error, which other causes may give too
	Cause [][]string // a text with one of these shows the case's very cause
}

// Match is a case that a text resembles.
type Match struct {
	Index     int // among the known cases
	Phrases   []string
	SameCause bool
}

// Rank returns the matches, best first: those that show their cause, and then those that have more of the text.
func (f Found) Rank(cases []Known) (matches []Match) {
	for i, known := range cases {
		if phrases := f.First(known.Cause); phrases != nil {
			matches = append(matches, Match{i, phrases, true})
		} else if phrases := f.First(known.Error); phrases != nil {
			matches = append(matches, Match{i, phrases, false})
		}
	}
	slices.SortStableFunc(matches, func(a, b Match) int {
		if a.SameCause != b.SameCause {
			if a.SameCause {
				return -1
			}
			return 1
		}
		return cmp.Compare(len(strings.Join(b.Phrases, "")), len(strings.Join(a.Phrases, "")))
	})
	return matches
}

// LineMatcher returns a function that reports whether a line has the first phrase of any of the signatures. By
// convention that is the error, and later phrases say where it must have come from.
func LineMatcher(signatures [][]string) func(line string) bool {
	var wanted []phrase
	for _, phrases := range signatures {
		if len(phrases) > 0 {
			wanted = append(wanted, compile(phrases[0]))
		}
	}
	return func(line string) bool {
		reduced := appendReduced(nil, []byte(line))
		return slices.ContainsFunc(wanted, func(p phrase) bool { return p.isIn(reduced) })
	}
}
