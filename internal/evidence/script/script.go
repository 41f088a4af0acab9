// Package script writes shell scripts, quoting text from cases and clusters so that the shell never executes it.
package script

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Scrubber removes secrets from the parts of a script. Scrubbing the finished script could break its quoting.
type Scrubber interface {
	Arguments(words []string) []string
	File(text string) string
	Add(secret string)
}

// Script is a set of shell functions, and the helpers that they call.
type Script struct {
	Scrub Scrubber // nil if the script keeps its secrets
	// Pasted is for commands that a person pastes into a shell. They then do without helpers where they can.
	Pasted bool
	// AfterOutage are lines of shell that must run each time that the API server has come back.
	AfterOutage []string

	helpers  []string
	synonyms map[string]string
	body     strings.Builder
	depth    int
	files    map[string]string // what the current function has written
}

// Use adds the definition of a helper function, once.
func (s *Script) Use(helper string) {
	if !slices.Contains(s.helpers, helper) {
		s.helpers = append(s.helpers, helper)
	}
}

// String returns the helpers and the functions.
func (s *Script) String() string {
	helpers := slices.Clone(s.helpers)
	for i, helper := range helpers {
		if s.Pasted { // An exit would close the reader's shell.
			helpers[i] = strings.ReplaceAll(helper, "exit 1", "return 1")
		}
	}
	text := strings.Join(append(helpers, s.body.String()), "\n\n")
	if s.Pasted && strings.Contains(text, "patience") {
		text = "patience=300 # seconds, for each wait\n" + text
	}
	if s.Pasted && strings.Contains(text, `"$cluster`) {
		text = "cluster=kind # the name that kind gives by default\n" + text
	}
	return text
}

// Function defines a function with the lines that write adds.
func (s *Script) Function(name string, write func()) {
	s.files = map[string]string{}
	s.Block(name+"() {", "}\n", write)
}

// Block puts the lines that write adds between two lines of shell.
func (s *Script) Block(open, closing string, write func()) {
	s.Line(open)
	s.depth++
	before := s.body.Len()
	write()
	if s.body.Len() == before {
		s.Line(":")
	}
	s.depth--
	s.Line(closing)
}

// Line adds a line of shell as it is. Any text from a case or a cluster must first be quoted with Join.
func (s *Script) Line(shell string) { s.body.WriteString(strings.Repeat("  ", s.depth) + shell + "\n") }

// Run adds a command.
func (s *Script) Run(words ...string) { s.Line(s.command(words)) }

func (s *Script) command(words []string) string {
	if s.Scrub != nil {
		words = s.Scrub.Arguments(words)
	}
	return Join(words...)
}

// Secret keeps a text out of the commands that follow, though nothing in them marks it as a secret.
func (s *Script) Secret(text string) {
	if s.Scrub != nil {
		s.Scrub.Add(text)
	}
}

// Capture adds a command whose output goes into a variable.
func (s *Script) Capture(variable string, words ...string) {
	s.Line(identifier(variable) + "=$(" + s.command(words) + ")")
}

const see = `# see PATTERN COMMAND...: runs the command until it prints a line that matches, and shows that line.
see() {
  local end=$((SECONDS + patience))
  until grep -aE -m1 -e "$1" >seen < <("${@:2}" 2>&1); do
    ((SECONDS < end)) || { echo "never saw /$1/ from: ${*:2}" >&2; exit 1; }
    sleep 1
  done
  cut -c 1-300 seen
}`

var toPOSIX = strings.NewReplacer(`\\`, `\\`, `\d`, "[0-9]", `\s`, "[[:space:]]", `\w`, "[[:alnum:]_]", "(?:", "(")

const literally = `# literally TEXT: prints a pattern that matches the text.
literally() { printf '%s\n' "$1" | sed 's/[[\.*^$+?(){|]/\\&/g'; }`

// Synonym makes every later See that looks for a phrase accept another in its place, for a program whose releases word
// the same thing differently. Neither may have a character that is special in a pattern.
func (s *Script) Synonym(phrase, other string) {
	if s.synonyms == nil {
		s.synonyms = map[string]string{}
	}
	s.synonyms[phrase] = other
}

// See adds a wait for a command to print a line that matches one of Go's regular expressions. The value of a Variable
// in it is matched as text.
func (s *Script) See(pattern string, words ...string) {
	if beyondGrep.MatchString(pattern) {
		s.Look("`" + s.command(words) + "` prints a line that matches `" + pattern + "`")
		return
	}
	for _, phrase := range slices.Sorted(maps.Keys(s.synonyms)) {
		pattern = strings.ReplaceAll(pattern, phrase, "("+phrase+"|"+s.synonyms[phrase]+")")
	}
	if variable.MatchString(pattern) {
		s.Use(literally)
		pattern = variable.ReplaceAllString(pattern, "\x00${1}"+asPattern+"\x00")
	}
	if pattern = toPOSIX.Replace(pattern); s.Pasted {
		grep := s.command([]string{"grep", "-E", "-e", pattern})
		s.Line("until " + s.command(words) + " 2>&1 | " + grep + "; do sleep 1; done")
		return
	}
	s.Use(see)
	s.Run(append([]string{"see", pattern}, words...)...)
}

// beyondGrep matches what only Go's regular expressions have: flags, named groups, lazy repeats and Unicode classes.
var beyondGrep = regexp.MustCompile(`(^|[^\\])(\(\?[^:]|[*+]\?|\\[pPAzQ])`)

// Wait adds a wait for an object to meet a condition of kubectl wait. The object need not exist yet.
func (s *Script) Wait(condition string, object ...string) {
	wait := slices.Concat([]string{"kubectl", "wait"}, object, []string{"--for=" + condition})
	if s.Pasted {
		s.Line("until " + s.command(wait) + "; do sleep 1; done")
		return
	}
	s.See("condition met$", append(wait, "--timeout=10s")...)
}

const look = `# look TEXT: leaves to you what these programs cannot check.
look() { echo "See for yourself: $1"; left_to_you=yes; }`

// Look adds a message that asks the reader to check something that the script cannot check.
func (s *Script) Look(text string) {
	if s.Pasted {
		s.Run("echo", "See for yourself: "+OneLine(text))
		return
	}
	s.Use(look)
	s.Run("look", OneLine(text))
}

const byHand = `# by_hand TEXT: asks for what these programs cannot do.
by_hand() { echo "Now, by hand: $1"; read -rp "Press Enter when that is done. "; }`

// ByHand adds a prompt that asks the reader to do something, and waits for Enter.
func (s *Script) ByHand(text string) {
	s.Use(byHand)
	s.Run("by_hand", OneLine(text))
}

// File adds the lines that write a file in the script's own folder, and returns its name.
func (s *Script) File(name, text string) string {
	return s.FileAt(strings.TrimLeft(path.Base(name), "-"), text)
}

// FileAt is File for a path below that folder.
func (s *Script) FileAt(name, text string) string {
	if s.Scrub != nil {
		text = s.Scrub.File(text)
	}
	text = strings.TrimRight(text, "\n")
	if s.files == nil {
		s.files = map[string]string{}
	}
	if s.files[name] == text {
		return name
	}
	s.files[name] = text
	if folder := path.Dir(name); folder != "." {
		s.Run("mkdir", "-p", "./"+folder)
	}
	end := "EOF"
	for strings.Contains(text, end) {
		end += "_"
	}
	if variable.MatchString(text) {
		escaped := strings.NewReplacer(`\`, `\\`, "$", `\$`, "`", "\\`").Replace(text)
		text = variable.ReplaceAllString(escaped, "$${$1}")
		s.Line("cat >" + Join(name) + " <<" + end)
	} else {
		s.Line("cat >" + Join(name) + " <<'" + end + "'")
	}
	s.body.WriteString(text + "\n" + end + "\n")
	return name
}
