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
	// trouble matches the lines that programs mark as errors or worse, in the usual formats.
	trouble = regexp.MustCompile(`^[EF]\d{4} |^(?i:error|fatal|panic)\b|(?i:level"?[=:] ?"?(error|fatal|panic))`)
)

// logs shows, of the logs that a section asks for, the lines that have the case's error. If none has it, it shows those
// that tell of other errors.
func (d Draft) logs(pattern string) []string {
	if pattern == "" || d.Logs == nil {
		return nil
	}
	names, _ := fs.Glob(d.Logs, pattern) // the template is valid
	if len(names) == 0 {
		return nil
	}
	for _, relevant := range []func(string) bool{triage.LineMatcher(d.Cell.Signatures), trouble.MatchString} {
		if blocks := d.excerpts(names, relevant); len(blocks) > 0 {
			return blocks
		}
	}
	return []string{"They have no error."}
}

// excerpts returns a block for each log that has relevant lines, unless an earlier log had the same.
func (d Draft) excerpts(names []string, relevant func(line string) bool) (blocks []string) {
	var shown []string
	for _, name := range names {
		data, _ := fs.ReadFile(d.Logs, name)
		var lines []string
		for line := range strings.Lines(string(data)) {
			if line = stamp.ReplaceAllString(strings.TrimSpace(line), ""); relevant(line) {
				lines = append(lines, d.truncate(line))
			}
		}
		if lines = slices.Compact(lines); len(lines) == 0 || len(blocks) == maxLogs {
			continue
		}
		if d.budget.logLines == 0 {
			return []string{"The logs are too long for this page."}
		}
		excerpt := markdown.Block("text", strings.Join(lines[max(0, len(lines)-d.budget.logLines):], "\n"))
		if !slices.Contains(shown, excerpt) {
			shown = append(shown, excerpt)
			blocks = append(blocks, "From "+markdown.Code(name)+":\n\n"+strings.TrimSpace(excerpt))
		}
	}
	return blocks
}
