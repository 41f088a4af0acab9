package script

import (
	"regexp"
	"strings"
	"unicode"

	"al.essio.dev/pkg/shellescape"
)

// Variable returns a marker that stands for the value of a shell variable inside a word or a file.
func Variable(name string) string { return "\x00" + identifier(name) + "\x00" }

// A marker may end in one of these, to have the value quoted when the script runs.
const (
	asWord    = "\x01" // for another shell
	asPattern = "\x02" // for grep -E
)

// IsVariable reports whether a text is what Variable returns.
func IsVariable(text string) bool { return text != "" && variable.FindString(text) == text }

// Word quotes a text, or the value of a Variable, as one word of a script that is passed to another shell.
func Word(text string) string {
	if IsVariable(text) {
		return variable.ReplaceAllString(text, "\x00${1}"+asWord+"\x00")
	}
	return shellescape.Quote(text)
}

var (
	variable = regexp.MustCompile("\x00(\\w+)([" + asWord + asPattern + "]?)\x00")
	notWord  = regexp.MustCompile(`\W|^\d`)
)

// identifier turns a name into a shell variable name. It is lower case, so that a case cannot set PATH or KUBECONFIG.
func identifier(name string) string {
	switch name = notWord.ReplaceAllString(strings.ToLower(name), "_"); name {
	case "cluster", "engine", "patience": // the scripts' own
		return name + "_"
	default:
		return name
	}
}

// Join quotes each word, so that the shell expands nothing in it except a Variable.
func Join(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	return strings.Join(quoted, " ")
}

func quote(word string) string {
	match := variable.FindStringSubmatch(word)
	if match == nil {
		return shellescape.Quote(word)
	}
	before, after, _ := strings.Cut(word, match[0])
	quoted := `"$` + match[1] + `"`
	switch match[2] {
	case asWord:
		quoted = `"$(printf %q ` + quoted + `)"`
	case asPattern:
		quoted = `"$(literally ` + quoted + `)"`
	}
	if before != "" {
		quoted = quote(before) + quoted
	}
	if after != "" {
		quoted += quote(after)
	}
	return quoted
}

// OneLine puts text on one line without control characters, so that it is safe in a comment or a message.
func OneLine(text string) string {
	text = variable.ReplaceAllString(text, "$$$1")
	isSeparator := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	return strings.Join(strings.FieldsFunc(text, isSeparator), " ")
}
