// Package redact removes secrets from text. A value that is known to be secret is replaced wherever it appears, in any
// of its encodings. A value becomes known by its place in a document or a command, by a label such as "password=", by
// having the form of a token, or because the user has listed it.
package redact

import (
	"cmp"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kuberepro/kuberepro/pkg/result"
)

// Prefix starts every placeholder. With its eight digits a placeholder is a plain word in YAML,
// JSON and the shell, and valid base64, so a redacted manifest still applies.
const Prefix = "REDACTED"

const (
	shortestAnywhere = 8 // A shorter value is replaced only as a whole word, since it could be part of an ordinary one.
	shortestWord     = 4 // A shorter value is never replaced.
)

// Seed is what the redactors of one run share. It must not be stored.
type Seed struct {
	Key    string   `json:"key"` // makes placeholders useless for guessing their values
	Home   string   `json:"home"`
	Values []string `json:"values"`
	// Private is the user's list, as PrivateVariable has it.
	Private string `json:"private,omitempty"`
}

var secretName = regexp.MustCompile(`(?i)pass(word|wd|phrase)?$|pwd.|token$|secret$|key$|auth$|credentials?$`)

// FromEnvironment makes a new seed, with the home folder and the credentials among the variables.
func FromEnvironment(environ []string) Seed {
	seed := Seed{Key: rand.Text()}
	for _, setting := range environ {
		name, value, _ := strings.Cut(setting, "=")
		switch {
		case name == "HOME":
			seed.Home = strings.TrimRight(value, "/")
		case name == PrivateVariable:
			seed.Private = value
		case secretName.MatchString(name) && len(value) >= shortestAnywhere && !strings.HasPrefix(value, "/"):
			seed.Values = append(seed.Values, value)
		case strings.HasSuffix(strings.ToLower(name), "proxy") && !strings.Contains(value, "://"):
			value = "http://" + value
		}
		seed.Values = append(seed.Values, urlCredentials(value)...)
	}
	return seed
}

// Redactor is safe for concurrent use.
type Redactor struct {
	key     []byte
	home    *regexp.Regexp
	private []*regexp.Regexp
	parent  *Redactor // set by ForScript

	mu         sync.Mutex
	known      map[string]bool
	anywhere   map[string]string // an encoding of a value, and its placeholder
	words      map[string]string
	replacer   *strings.Replacer // of anywhere; nil when that has changed
	punctuated *strings.Replacer // the same, for wholeValues
}

// New makes a redactor that knows the seed's values.
func New(seed Seed) *Redactor {
	r := &Redactor{
		key:      []byte(seed.Key),
		known:    map[string]bool{},
		anywhere: map[string]string{},
		words:    map[string]string{},
	}
	if seed.Home != "" {
		r.home = regexp.MustCompile(`(^|[^\w.~-])` + regexp.QuoteMeta(seed.Home) + `(/|$|[^\w.-]|\.\s)`)
	}
	list, _ := parsePrivate(seed.Private) // Seed.Check reports the lines that are left out.
	r.private = list.patterns
	for _, value := range slices.Concat(seed.Values, list.values) {
		r.Add(value)
	}
	return r
}

// Placeholder returns the text that replaces a value throughout a run.
func (r *Redactor) Placeholder(value string) string {
	mac := hmac.New(sha256.New, r.key)
	mac.Write([]byte(strings.TrimSpace(value)))
	return fmt.Sprintf("%s%x", Prefix, mac.Sum(nil)[:4])
}

// Add makes a value known to be secret.
func (r *Redactor) Add(value string) {
	trimmed := strings.TrimSpace(value)
	if len(trimmed) < shortestWord || isLiteral(trimmed) || strings.Contains(value, Prefix) ||
		redacted.MatchString(value) {
		return
	}
	if r.parent != nil {
		r.parent.Add(value)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.known[value] {
		return
	}
	r.known[value] = true
	r.replacer, r.punctuated = nil, nil
	plain := r.Placeholder(value)
	for _, form := range slices.Concat(encodings(value), encodings(trimmed), pieces(trimmed)) {
		forms, placeholder := r.anywhere, plain
		form = strings.TrimSpace(form)
		if isBase64Of(form, value) || isBase64Of(form, trimmed) {
			placeholder = r.encodedPlaceholder(value)
		}
		if len(form) < shortestAnywhere {
			forms = r.words
		}
		if _, taken := forms[form]; !taken || form == trimmed {
			forms[form] = placeholder
		}
	}
}

func (r *Redactor) values() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Sorted(maps.Keys(r.known))
}

// isLiteral reports whether a value is a keyword and so not a secret. That includes the outcome of a fix, which can
// look like a labelled value: "mount-the-token: recovered".
func isLiteral(value string) bool {
	return slices.Contains([]string{"true", "false", "null", "none", "nil"}, strings.ToLower(value)) ||
		slices.Contains(result.AllOutcomes, result.Outcome(strings.TrimSuffix(value, ".")))
}

// String redacts a text, and remembers the secrets that it finds there.
func (r *Redactor) String(text string) string {
	return r.Known(r.labelled(r.wholeValues(text)))
}

// wholeValues replaces the known values that have punctuation or spaces, since a label before one might find only its
// first part, and the rest would then no longer be recognised.
func (r *Redactor) wholeValues(text string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.punctuated == nil {
		var pairs []string
		for _, form := range longestFirst(r.anywhere) {
			if strings.ContainsAny(form, " \t\n\"'`\\,;&@})]") {
				pairs = append(pairs, form, r.anywhere[form])
			}
		}
		r.punctuated = strings.NewReplacer(pairs...)
	}
	return r.punctuated.Replace(text)
}

// Known replaces only the known values, the home folder and what the user has listed, so it leaves the syntax of a text
// alone.
func (r *Redactor) Known(text string) string { return r.hidePrivate(r.Again(text)) }

// Again is for a text that has been redacted before, and replaces the values that have become known since. It leaves
// out the user's patterns, which could match a number in JSON.
func (r *Redactor) Again(text string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.replacer == nil {
		var pairs []string
		for _, form := range longestFirst(r.anywhere) {
			pairs = append(pairs, form, r.anywhere[form])
		}
		r.replacer = strings.NewReplacer(pairs...)
	}
	text = r.replacer.Replace(text)
	for _, word := range longestFirst(r.words) {
		text = replaceWord(text, word, r.words[word])
	}
	if r.home != nil {
		for range 2 { // in a list of paths, the end of one match is the start of the next
			text = r.home.ReplaceAllString(text, "$1~$2")
		}
	}
	return text
}

func longestFirst(forms map[string]string) []string {
	return slices.SortedFunc(maps.Keys(forms), func(a, b string) int {
		return cmp.Or(len(b)-len(a), strings.Compare(a, b))
	})
}

func replaceWord(text, word, with string) string {
	var out strings.Builder
	done := 0
	for from := 0; ; {
		at := strings.Index(text[from:], word)
		if at < 0 {
			return out.String() + text[done:]
		}
		start, end := from+at, from+at+len(word)
		from = start + 1
		if (start == 0 || !isAlphanumeric(text[start-1])) && (end == len(text) || !isAlphanumeric(text[end])) {
			out.WriteString(text[done:start] + with)
			done, from = end, end
		}
	}
}

func isAlphanumeric(c byte) bool {
	return c >= '0' && c <= '9' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z'
}

// Cut shortens a text that has yet to be redacted to at most n bytes. It cuts between words, since
// half a secret would not be recognised.
func Cut(text string, n int) (kept string, cut bool) {
	if len(text) <= n {
		return text, false
	}
	return text[:max(0, strings.LastIndexAny(text[:n+1], " \t\n\",;{}"))], true
}
