package evidence

import (
	"fmt"
	"os"
	"strings"

	"github.com/kuberepro/kuberepro/internal/evidence/redact"
	"github.com/kuberepro/kuberepro/internal/report/markdown"
	"github.com/kuberepro/kuberepro/pkg/result"
)

// ObservationsFile has the round that decided the verdict.
const ObservationsFile = "observations.md"

const maxRawBytes = 64 << 10

// Observations writes the round that decided a verdict: each check, its answer, and the raw data that it saw.
func (b *Bundle) Observations(name, title string, checks []result.CheckResult) {
	if len(checks) == 0 {
		return
	}
	// Each text is redacted before it is escaped, which would disguise a secret.
	var page strings.Builder
	fmt.Fprintf(&page, "# %s\n", markdown.Text(title))
	for _, s := range checks {
		fmt.Fprintf(&page, "\n## %s: %s\n\n%s\n\nCheck: %s\n\nSaw: %s\n", s.Role, s.Truth,
			markdown.Prose(markdown.Sentence(b.secrets.String(s.Sentence()))),
			markdown.Code(b.secrets.String(s.Check)), markdown.Code(b.secrets.String(s.Seen)))
		raw, cut := redact.Cut(b.secrets.String(s.Raw), maxRawBytes)
		if cut {
			note := fmt.Sprintf("cut to its first %d KiB", maxRawBytes>>10)
			raw += "\n[" + note + "]"
			b.store(cutsFile, name+": an observation is "+note, os.O_APPEND)
		}
		if raw != "" {
			page.WriteString("\n" + markdown.Block("text", raw))
		}
	}
	b.store(name, page.String(), os.O_TRUNC)
}
