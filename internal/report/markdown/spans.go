package markdown

import (
	"slices"
	"strings"
)

// Span is a piece of a case's prose: code or plain text.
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

// Sentence gives a clause its capital and its full stop. A name at its start stays as it is spelt.
func Sentence(clause string) string {
	first, _, _ := strings.Cut(clause, " ")
	plain := []string{"a", "an", "the", "there", "no", "of", "never", "at", "everything", "step", "its"}
	if slices.Contains(plain, first) {
		clause = strings.ToUpper(first[:1]) + clause[1:]
	}
	return strings.TrimSuffix(clause, ".") + "."
}
