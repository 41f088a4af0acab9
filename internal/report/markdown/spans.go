package markdown

import (
	"regexp"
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

// startsWithWords matches a text that starts with words, and not with a name or a command.
var startsWithWords = regexp.MustCompile("^[a-z]+ (`|[\\w']+( |$))")

// Sentence gives a clause its capital and its full stop. A name at its start stays as it is spelt.
func Sentence(clause string) string {
	if startsWithWords.MatchString(clause) {
		clause = strings.ToUpper(clause[:1]) + clause[1:]
	}
	return strings.TrimSuffix(clause, ".") + "."
}
