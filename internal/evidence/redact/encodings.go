package redact

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// encodings lists the ways in which a value may be written.
func encodings(value string) []string {
	unquote := func(quoted string) string { return quoted[1 : len(quoted)-1] }
	inJSON, _ := json.Marshal(value) // a string always encodes
	query := url.QueryEscape(value)
	forms := []string{
		value,
		strings.Join(strings.Fields(value), " "),
		unquote(strconv.Quote(value)),
		unquote(string(inJSON)),
		// Inside single quotes: in YAML, and in the two ways that are usual in the shell.
		strings.ReplaceAll(value, "'", "''"),
		strings.ReplaceAll(value, "'", `'\''`),
		strings.ReplaceAll(value, "'", `'"'"'`),
		// In URLs.
		query,
		strings.ReplaceAll(query, "+", "%20"),
		percentCode.ReplaceAllStringFunc(query, strings.ToLower),
		url.PathEscape(value),
		strings.ReplaceAll(strings.ReplaceAll(query, "+", "%20"), "%2F", "/"),
		url.User(value).String(),
	}
	for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
		whole := encoding.EncodeToString([]byte(value))
		forms = append(forms, whole, strings.TrimRight(whole, "="), url.QueryEscape(whole))
		forms = append(forms, embedded(encoding, value)...)
	}
	slices.Sort(forms)
	return slices.Compact(forms)
}

func isBase64Of(form, value string) bool {
	return form == base64.StdEncoding.EncodeToString([]byte(value))
}

var percentCode = regexp.MustCompile(`%[0-9A-F]{2}`)

// embedded returns the forms that a value takes inside a longer base64 text, such as that of "user:password". The form
// depends on where the value starts in a group of three bytes. Characters that it shares with its neighbours are left
// out.
func embedded(encoding *base64.Encoding, value string) []string {
	var forms []string
	for offset := range 3 {
		text := encoding.EncodeToString(append(make([]byte, offset), value...))
		if form := text[(offset*8+5)/6 : (offset+len(value))*8/6]; len(form) >= shortestAnywhere {
			forms = append(forms, form)
		}
	}
	return forms
}

var keyMaterial = regexp.MustCompile(`[A-Za-z0-9+/_=]{24,}`)

// pieces returns the parts of a value of several lines, such as a private key, that may turn up alone or indented.
func pieces(value string) []string {
	if !strings.Contains(value, "\n") {
		return nil
	}
	hasNoDigit := func(piece string) bool { return !strings.ContainsAny(piece, "0123456789") }
	return slices.DeleteFunc(keyMaterial.FindAllString(value, -1), hasNoDigit)
}
