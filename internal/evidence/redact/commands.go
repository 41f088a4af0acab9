package redact

import (
	"regexp"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
)

// Arguments returns a command's arguments with their secrets replaced, and adds those to the known values.
func (r *Redactor) Arguments(args []string) []string {
	w := walker{Redactor: r, script: strings.Join(args, " ")}
	args = w.arguments(args)
	for i, arg := range args {
		args[i] = r.String(arg)
	}
	return args
}

// Command is String for a command as it would be typed.
func (r *Redactor) Command(line string) string {
	w := walker{Redactor: r, script: line}
	return r.String(w.command(line))
}

var kubectlCommand = regexp.MustCompile(`\b(?:create|patch) [^\n]*`)

// kubectlCommands redacts the commands that write to a Secret, where a log or an error message quotes them.
func (r *Redactor) kubectlCommands(text string) string {
	w := walker{Redactor: r, script: text}
	return kubectlCommand.ReplaceAllStringFunc(text, w.command)
}

var secretResource = regexp.MustCompile(`^(?i:secrets?)(/|$)`)

// deepest limits commands within commands, since a word may turn out to be a command of that one word.
const deepest = 5

func (w *walker) arguments(args []string) []string {
	verb := slices.IndexFunc(args, func(arg string) bool { return arg == "create" || arg == "patch" })
	if w.depth >= deepest {
		return slices.Clone(args)
	}
	inner := walker{Redactor: w.Redactor, depth: w.depth + 1, script: w.script}
	inner.inSecret = verb >= 0 && slices.ContainsFunc(args[verb:], secretResource.MatchString) &&
		!slices.Contains(args, "configmap") && !slices.Contains(args, "cm")

	out := make([]string, len(args))
	for i, arg := range args {
		flag, value, hasValue := strings.Cut(arg, "=")
		switch {
		case strings.HasPrefix(arg, "-") && hasValue:
			out[i] = flag + "=" + inner.flagValue(flag, value)
		case i > 0 && isFlag(args[i-1]) && !isFlag(arg):
			out[i] = inner.flagValue(args[i-1], arg)
		default:
			out[i] = inner.flagValue("", arg)
		}
	}
	w.found = w.found || inner.found
	return out
}

var flagName = regexp.MustCompile(`^--?[A-Za-z][\w.-]*$`)

func isFlag(arg string) bool { return flagName.MatchString(arg) }

// flagValue redacts the value of a flag, or with no flag an argument by itself.
func (w *walker) flagValue(flag, value string) string {
	if isCredential(flag, value) {
		return w.credential(value)
	}
	name, assigned, isAssignment := strings.Cut(value, "=")
	isAssignment = isAssignment && validName.MatchString(name)
	switch {
	case isAssignment && flag == "--from-literal" && w.inSecret:
		return name + "=" + w.secretEntry("stringData", name, assigned)
	case strings.HasPrefix(flag, "--set"): // Helm's settings are separated by commas, which String knows.
		return value
	case isAssignment && isCredential(name, assigned) && isOneValue(flag, assigned):
		return name + "=" + w.credential(assigned)
	case isAssignment && flag == "--from-literal":
		return name + "=" + w.text(assigned)
	case flag == "--patch" || flag == "-p":
		return w.patch(value)
	case strings.ContainsAny(value, " \n{"):
		return w.embedded(value)
	default:
		return value
	}
}

// flattened matches a Secret's patch in YAML that a step's description has put on one line, where it does not parse.
var flattened = regexp.MustCompile(`^(.*?\b(?:stringData|data): )([\w.-]+: [^\n\x00]*)$`)

func (w *walker) patch(text string) string {
	if match := flattened.FindStringSubmatch(text); match != nil && w.inSecret {
		w.found = true
		return match[1] + w.Placeholder(match[2])
	}
	return w.text(text)
}

var secondPair = regexp.MustCompile(`[,;&][\w. -]+=`)

// isOneValue tells the value of NAME=VALUE from the start of a script or of a connection string.
func isOneValue(flag, value string) bool {
	isScript := strings.HasSuffix(flag, "c") && !strings.HasPrefix(flag, "--")
	return flag == "--from-literal" || !isScript && !secondPair.MatchString(value)
}

var (
	shellWord = regexp.MustCompile(`(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\s'"\\\x60])+`)
	quoted    = regexp.MustCompile(`'[^']*'|"(?:[^"\\]|\\.)*"|\\.`)
	escaped   = regexp.MustCompile("\\\\([\"\\\\$`])")
)

// command redacts a line of shell, and leaves the words without a secret as they are written.
func (w *walker) command(line string) string {
	bounds := shellWord.FindAllStringIndex(line, -1)
	words := make([]string, len(bounds))
	for i, word := range bounds {
		// Punctuation may follow a command in a script or a sentence.
		word[1] = word[0] + len(strings.TrimRight(line[word[0]:word[1]], ",:;"))
		words[i] = quoted.ReplaceAllStringFunc(line[word[0]:word[1]], unquote)
	}
	var out strings.Builder
	done := 0
	for i, word := range w.arguments(words) {
		start, end := bounds[i][0], bounds[i][1]
		if word != words[i] {
			out.WriteString(line[done:start] + shellescape.Quote(word))
			done = end
		}
	}
	return out.String() + line[done:]
}

func unquote(text string) string {
	switch text[0] {
	case '\'':
		return text[1 : len(text)-1]
	case '"':
		return escaped.ReplaceAllString(text[1:len(text)-1], "$1")
	default:
		return text[1:]
	}
}
