package model

import (
	"slices"
	"strings"
	"unicode"
)

// Printable takes out what a terminal would act on, or what would reorder a line, since the text may come from a cluster.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, text)
}

// Span is a stretch of a case's prose.
type Span struct {
	Text string
	Code bool
}

// Spans splits prose at its pairs of backticks. Prose with any other use of them is all text.
func Spans(prose string) []Span {
	if strings.Count(prose, "`")%2 == 1 || strings.Contains(prose, "``") {
		return []Span{{Text: prose}}
	}
	var spans []Span
	for i, text := range strings.Split(prose, "`") {
		spans = append(spans, Span{text, i%2 == 1})
	}
	return spans
}

// MapText is the result with a change made to every text that may have come from a cluster or the host.
func (r Result) MapText(change func(string) string) Result {
	r.Reason, r.Observed, r.Steps, r.Checks = change(r.Reason), change(r.Observed), mapAll(r.Steps, change), mapSightings(r.Checks, change)
	r.Fixes = mapAll(r.Fixes, func(fix FixResult) FixResult {
		fix.Reason, fix.Observed = change(fix.Reason), change(fix.Observed)
		fix.Steps, fix.Checks = mapAll(fix.Steps, change), mapSightings(fix.Checks, change)
		return fix
	})
	r.Substitutions = mapAll(r.Substitutions, func(s Substitution) Substitution { return Substitution{s.Kind, change(s.Detail)} })
	return r
}

func mapSightings(sightings []Sighting, change func(string) string) []Sighting {
	return mapAll(sightings, func(s Sighting) Sighting {
		return Sighting{Role: s.Role, Check: change(s.Check), Truth: s.Truth, Seen: change(s.Seen)}
	})
}

func mapAll[T string | Sighting | FixResult | Substitution](items []T, change func(T) T) []T {
	items = slices.Clone(items)
	for i, item := range items {
		items[i] = change(item)
	}
	return items
}
