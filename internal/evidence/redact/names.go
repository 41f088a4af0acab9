package redact

import (
	"regexp"
	"strings"
)

// These match a name after it has been written as lower-case words that are joined by dashes.
var (
	credentialName = regexp.MustCompile(`(pass(word|wd|phrase)|token|requirepass|masterauth|` +
		`(api|access|secret|private|license|encryption|signing|master|account)-?key(-base)?|` +
		`(client|jwt|app|api|session|cookie|signing|shared|hmac)-?secret|` +
		`client-(key|certificate)-data|(^|-)(pass|pw)|-pwd)$`)
	// Such a name is as likely to hold the name of a Secret, or of one of its keys, as a credential.
	ambiguousName = regexp.MustCompile(`((^|-)(secret|credentials?|pwd)|-key)$`)
	harmlessName  = regexp.MustCompile(`^(no|enable|disable|ask|skip)-|` +
		`(^|-)(existing-secret|checksum|(proxy|fastcgi|grpc|uwsgi)-pass$|` +
		`(public|pub|topology|routing|cache|web-?socket)-key$)`)

	wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	separator = regexp.MustCompile(`[-_./]+`)
	validName = regexp.MustCompile(`^[\w./-]+$`)
)

// These match a value.
var (
	reference = regexp.MustCompile(`^(\$\(|\$\{|\{\{|\x00|\$[A-Za-z_][\w.:-]*$|\$[\d@*]$|<[\w -]+>$|\*+$)`)
	filePath  = regexp.MustCompile(`^[.~]?(/[a-z_.][\w.-]*){2,}/?$`)
	uuid      = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	// redacted is a placeholder, as it is or in base64.
	redacted = regexp.MustCompile(Prefix + `[0-9a-f]{8}|UkVEQUNURU[A-Za-z0-9]{12}==`)
	// objectName is how an object, a key, a label, a file or a variable is usually named.
	objectName = regexp.MustCompile(
		`^([A-Za-z]+\d?|/?[a-z0-9]{1,20}([-./_:]+([a-z0-9]{1,15}|[A-Za-z]+))+|[A-Z]+(_[A-Z0-9]+)+)$`)
)

// isCredential reports whether a field, a variable or a flag of this name holds a secret when it has this value.
func isCredential(name, value string) bool {
	if !validName.MatchString(name) || !mentionsCredential(name) {
		return false
	}
	words := wordStart.ReplaceAllString(name, "$1-$2")
	words = strings.Trim(separator.ReplaceAllString(strings.ToLower(words), "-"), "-")
	value = strings.TrimSpace(value)
	if harmlessName.MatchString(words) || !canBeSecret(value) || filePath.MatchString(value) {
		return false
	}
	if credentialName.MatchString(words) || strings.HasSuffix(name, "_SECRET") {
		return true
	}
	isName := objectName.MatchString(value) && !uuid.MatchString(value)
	return ambiguousName.MatchString(words) && len(value) >= shortestAnywhere && !isName &&
		!strings.ContainsAny(value, " \n")
}

// canBeSecret rules out a keyword, a reference to a variable, and a value that has been redacted already.
func canBeSecret(value string) bool {
	value = strings.TrimSpace(value)
	// A quote by itself is where a script closes one kind of quotes to open another.
	rest := strings.Trim(redacted.ReplaceAllString(value, ""), `'"`)
	return rest != "" && !isLiteral(value) && !reference.MatchString(value)
}

var credentialClues = []string{"pass", "pw", "token", "key", "secret", "credential", "masterauth", "-data"}

// mentionsCredential is a quick test that every text with the name of a credential passes.
func mentionsCredential(text string) bool { return containsAny(strings.ToLower(text), credentialClues) }

func containsAny(text string, parts []string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}
