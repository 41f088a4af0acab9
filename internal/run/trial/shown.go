package trial

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kuberepro/kuberepro/internal/evidence/redact"
	"github.com/kuberepro/kuberepro/internal/triage"
	"github.com/kuberepro/kuberepro/pkg/result"
)

// How much of a check's output a result has. The bundle has the rest.
const (
	outputLines = 30
	outputBytes = 2000
)

// forReaders leaves the checks of a decision only the start of their output, and only if they held.
func (t *Trial) forReaders(checks []result.CheckResult) []result.CheckResult {
	checks = slices.Clone(checks)
	for i, check := range checks {
		checks[i].Output = ""
		if check.Truth != result.True {
			continue
		}
		// It is redacted first, since a cut could leave half of a secret.
		text := strings.TrimSpace(t.secrets.String(cmp.Or(check.Output, check.Raw)))
		lines := strings.SplitAfter(text, "\n")
		short, _ := redact.Cut(strings.Join(lines[:min(len(lines), outputLines)], ""), outputBytes)
		if checks[i].Output = short; short != text {
			checks[i].Output = strings.TrimSuffix(short, "\n") + "\n..."
		}
	}
	return checks
}

// message returns the first line of the symptom's evidence that has a phrase of the case's signatures.
func (t *Trial) message(checks []result.CheckResult) string {
	hasError := triage.LineMatcher(t.result.Signatures)
	for _, check := range checks {
		for line := range strings.Lines(check.Output) {
			if check.Role == "symptom" && hasError(line) && !strings.HasPrefix(line, "$ ") {
				return withoutKey(strings.TrimSpace(line))
			}
		}
	}
	return ""
}

// withoutKey returns the text of a line that is an object's message, and any other line as it is.
func withoutKey(line string) string {
	var object struct{ Message string }
	if yaml.Unmarshal([]byte(strings.TrimPrefix(line, "- ")), &object) != nil || line[0] == '{' {
		return line
	}
	return cmp.Or(object.Message, line)
}
