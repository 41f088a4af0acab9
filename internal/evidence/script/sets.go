package script

import (
	"regexp"
	"strings"
)

// Sets reports whether a text has shell code that gives the variable a value. A selector such as app=${app}
// does not count.
func Sets(text, name string) bool {
	quoted := regexp.QuoteMeta(name)
	text = regexp.MustCompile(`\b`+quoted+`=["']?\$\{`+quoted+`\}`).ReplaceAllLiteralString(text, "")
	const setters = `\b(for|select)\s+NAME\b|\b(read|local|getopts)\s([^;&|\n]*\s)?NAME\b|(^|[\s;&|({"'=])NAME=`
	return regexp.MustCompile(strings.ReplaceAll(setters, "NAME", quoted)).MatchString(text)
}
