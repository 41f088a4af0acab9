package variables

import (
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/kuberepro/kuberepro/internal/evidence/script"
)

var (
	shells      = []string{"sh", "ash", "bash", "dash", "ksh", "zsh"}
	scriptFlag  = regexp.MustCompile(`^-[a-z]*c[a-z]*$`)
	hereStart   = regexp.MustCompile(`^<<-?[ \t]*(['"\\]?)([\w.-]+)['"]?`)
	hereEscapes = strings.NewReplacer(`\`, `\\`, "$", `\$`, "`", "\\`")
)

// ScriptIn returns the index of the word of a command that a shell runs as a script, as in sh -c SCRIPT, or else -1.
// No shell reads the other words.
func ScriptIn(words []string) int {
	shell := slices.IndexFunc(words, func(word string) bool { return slices.Contains(shells, path.Base(word)) })
	if shell < 0 {
		return -1
	}
	if dashes := slices.Index(words, "--"); dashes > shell { // Before it, sh may be a pod, and -c name its container.
		if i := ScriptIn(words[dashes+1:]); i >= 0 {
			return dashes + 1 + i
		}
	}
	hasScript := false
	for i := shell + 1; i < len(words); i++ {
		isOption := strings.HasPrefix(words[i], "-") || words[i] == "pipefail"
		if hasScript && !isOption {
			return i
		}
		hasScript = hasScript || scriptFlag.MatchString(words[i])
	}
	return -1
}

// hasAssigned reports whether the start of a script has a whole command that sets the variable. From there on, the
// name is the script's own. It is stricter than script.Sets, which may take an argument such as a=b for such a command.
func hasAssigned(before, name string) bool {
	const command = `(?m)(^|[;&|({]|\b(do|then|else|while|export|local)\s)\s*` +
		`(NAME=|for\s+NAME\b|read\s([^;&|\n]*\s)?NAME\b)[^;&|\n]*[;&|\n]`
	return regexp.MustCompile(strings.ReplaceAll(command, "NAME", regexp.QuoteMeta(name))).MatchString(before)
}

// hereDocument is the text between <<END and END.
type hereDocument struct {
	end    string
	quoted bool // the shell expands nothing in it
}

// quoteForShell makes a value one word, or part of the word or the here-document that it stands in.
func quoteForShell(value, before string) (string, error) {
	word := script.Word(value)
	open, here := shellState(before)
	switch {
	case word == value:
		return value, nil
	case here != nil && slices.Contains(strings.Fields(value), here.end):
		return "", errors.New("would end the here-document that it stands in")
	case here != nil && here.quoted:
		return value, nil
	case here != nil:
		return hereEscapes.Replace(value), nil
	case strings.HasSuffix(open, "#"):
		return script.OneLine(value), nil
	case strings.Contains(open, "`") && strings.ContainsAny(value, "`\\"):
		return "", errors.New("cannot be quoted between backquotes; write $(...) in their place")
	case strings.HasSuffix(open, `"`), strings.HasSuffix(open, `'`):
		quotes := open[len(open)-1:]
		return quotes + word + quotes, nil
	default:
		return word, nil
	}
}

// shellState reads the start of a script. It returns the quotes, parentheses and comment sign that are open at its end,
// outermost first, and the here-document that it ends in, if any.
func shellState(text string) (open string, here *hereDocument) {
	var pending []hereDocument // they start on the next line
	for i := 0; i < len(text); i++ {
		c, inner := text[i], open[max(0, len(open)-1):]
		switch {
		case inner == `'` && c != '\'', inner == "#" && c != '\n':
		case inner == "#":
			open = open[:len(open)-1]
			i-- // The line break may also start a here-document.
		case c == '\\':
			i++
		case inner == string(c) && c != '(', inner == "(" && c == ')':
			open = open[:len(open)-1]
		case c == '`':
			open += "`"
		case strings.HasPrefix(text[i:], "$("):
			open += "("
			i++
		case inner == `"`:
		case c == '"', c == '\'', c == '(', c == '#' && (i == 0 || strings.ContainsRune(" \t\n;", rune(text[i-1]))):
			open += string(c)
		case strings.HasPrefix(text[i:], "<<<"):
			i += 2
		case c == '<' && !strings.HasSuffix(open, "((") && hereStart.MatchString(text[i:]):
			match := hereStart.FindStringSubmatch(text[i:])
			pending = append(pending, hereDocument{end: match[2], quoted: match[1] != ""})
			i += len(match[0]) - 1
		case c == '\n':
			for _, document := range pending {
				end := regexp.MustCompile(`\n\t*` + regexp.QuoteMeta(document.end) + `\n`).FindStringIndex(text[i:])
				if end == nil {
					return open, &document
				}
				i += end[1] - 1
			}
			pending = nil
		}
	}
	return open, nil
}
