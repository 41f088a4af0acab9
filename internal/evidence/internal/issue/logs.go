package issue

import (
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/kuberepro/kuberepro/internal/report/markdown"
	"github.com/kuberepro/kuberepro/internal/triage"
)

const maxLogs = 4

var (
	// stamp is the time that the container's runtime puts before each line.
	stamp = regexp.MustCompile(`^\d{4}-\d\d-\d\dT\S+ `)
	// trouble matches the lines that programs mark as warnings or worse, in the usual formats.
	trouble = regexp.MustCompile(`^[WEF]\d{4} |^(?i:error|fatal|panic)\b|(?i:level"?[=:] ?"?(warn|error|fatal|panic))`)
)

// logs shows, of the logs that a section asks for, the lines that bear on the symptom.
func (d Draft) logs(pattern string) (blocks []string) {
	if pattern == "" || d.Logs == nil {
		return nil
	}
	names, _ := fs.Glob(d.Logs, pattern) // the template is valid
	for _, name := range names {
		data, _ := fs.ReadFile(d.Logs, name)
		lines := d.relevant(string(data))
		if len(lines) == 0 || len(blocks) == maxLogs {
			continue
		}
		if d.budget.logLines == 0 {
			return []string{"The logs are too long for this page."}
		}
		excerpt := markdown.Block("text", strings.Join(lines[max(0, len(lines)-d.budget.logLines):], "\n"))
		blocks = append(blocks, "From "+markdown.Code(name)+":\n\n"+strings.TrimSpace(excerpt))
	}
	if len(blocks) == 0 && len(names) > 0 {
		return []string{"They have no warning, and no line with this error."}
	}
	return blocks
}

// relevant returns the lines that have the case's error, or if there are none, those that tell of trouble.
func (d Draft) relevant(log string) []string {
	var withError, troubled []string
	hasError := triage.LineMatcher(d.Cell.Signatures)
	for line := range strings.Lines(log) {
		line = stamp.ReplaceAllString(strings.TrimSpace(line), "")
		if hasError(line) {
			withError = append(withError, d.truncate(line))
		} else if trouble.MatchString(line) {
			troubled = append(troubled, d.truncate(line))
		}
	}
	if len(withError) > 0 {
		return slices.Compact(withError)
	}
	return slices.Compact(troubled)
}
