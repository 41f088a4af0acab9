package redact

import (
	"regexp"
	"strings"
)

var (
	// nameEnd matches the last word of a credential's name, and what separates the name from its value.
	nameEnd = regexp.MustCompile(`(?i)(pass(?:word|wd|phrase)?|pwd?|token|key(?:[-_]?base)?|secret|credentials?|` +
		`masterauth|-data)(?:` + quote + `[ \t]*[:=][ \t]*|( +))`)
	// A value is quoted, quoted within a quoted text, or bare. A bare value that starts like a variable or a structure
	// is not taken for a secret.
	valueAtStart = regexp.MustCompile(`^(?:"((?:[^"\\\n]|\\.)+)"|\\"((?:[^"\\\n]|\\[^"])+)\\"|'((?:[^'\n]|'')+)'|` +
		"([^\\s\"'`\\\\$<>{\\[(|,;&=-][^\\s\"'`\\\\]*))")
	// nextPair ends a bare value in a query, a connection string or a list of settings.
	nextPair = regexp.MustCompile(`[})\]]*(?:[,;&][\w.-]+[=:]|[,;&]?$)`)
	// pairedValue is the rest of a container's variable, whose name and value are fields of their own.
	pairedValue = regexp.MustCompile(`name\\?"?: *\\?"?([\w.-]+)\\?"?,?\s*\\?"?value\\?"?: *`)
)

// assignments replaces the credentials in a text that need not be well formed, such as a log or an error message.
func (r *Redactor) assignments(text string) string {
	text = r.hideValues(text, pairedValue, func(match []int) string { return text[match[2]:match[3]] })
	var out strings.Builder
	for line := range strings.Lines(text) {
		if mentionsCredential(line) { // This is far faster than the pattern.
			line = r.assignmentsInLine(line)
		}
		out.WriteString(line)
	}
	return out.String()
}

func (r *Redactor) assignmentsInLine(text string) string {
	return r.hideValues(text, nameEnd, func(match []int) string {
		start := match[2]
		for start > 0 && (isAlphanumeric(text[start-1]) || strings.IndexByte("_./-", text[start-1]) >= 0) {
			start--
		}
		name := text[start:match[3]]
		if onlySpaceFollows := match[4] >= 0; onlySpaceFollows && !strings.HasPrefix(name, "--") {
			return ""
		}
		return name
	})
}

// hideValues replaces the value after each match of a pattern, if the name that the match stands for is a credential's.
func (r *Redactor) hideValues(text string, before *regexp.Regexp, nameOf func(match []int) string) string {
	var out strings.Builder
	done := 0
	for _, match := range before.FindAllStringSubmatchIndex(text, -1) {
		name := nameOf(match)
		if match[0] < done || name == "" {
			continue
		}
		start, end := valueAt(text, match[1])
		if isCredential(name, text[start:end]) && !isProse(text, start, end) {
			out.WriteString(text[done:start] + r.hide(text[start:end]))
			done = end
		}
	}
	return out.String() + text[done:]
}

// valueAt returns the bounds of the value that starts at an offset, without its quotes. They are equal if none does.
func valueAt(text string, offset int) (start, end int) {
	match := valueAtStart.FindStringSubmatchIndex(text[offset:])
	if match == nil {
		return offset, offset
	}
	start, end = lastGroup(match)
	if isBare := start == 0; isBare {
		end = nextPair.FindStringIndex(text[offset : offset+end])[0]
	}
	return offset + start, offset + end
}

// lastGroup returns the bounds of the last group that took part in a match.
func lastGroup(match []int) (start, end int) {
	for match[len(match)-1] < 0 {
		match = match[:len(match)-2]
	}
	return match[len(match)-2], match[len(match)-1]
}

// plainWord also matches what starts the errors of Go's HTTP client, which follow a URL that may end in /token.
var plainWord = regexp.MustCompile(`^(?:[A-Za-z][a-z]{0,11}[.:]?|(?:net/http|http2|x509):)$`)

// isProse tells "invalid token: signature is wrong" from a token.
func isProse(text string, start, end int) bool {
	return strings.HasSuffix(text[:start], ": ") &&
		strings.HasPrefix(text[end:], " ") &&
		plainWord.MatchString(text[start:end])
}
