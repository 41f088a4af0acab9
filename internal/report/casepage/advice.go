package casepage

import (
	"fmt"
	"strings"

	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/internal/triage"
	"github.com/kuberepro/kuberepro/pkg/result"
)

// Advice returns what someone who may have the case's bug needs to know, for a terminal.
func Advice(c harness.Case, match triage.Match, runAs string) string {
	var text strings.Builder
	line := func(label, value string) {
		if value != "" {
			fmt.Fprintf(&text, "  %-9s %s\n", label, value)
		}
	}
	fmt.Fprintf(&text, "%s: %s\n", c.Name, c.Title)
	line("report", c.Report)
	if phrases := strings.Join(match.Phrases, " + "); match.SameCause {
		line("matched", "this cause: "+phrases)
		line("cause", c.Why)
	} else {
		line("matched", "this error, which may have another cause: "+phrases)
		line("if it is", c.Why)
	}
	line("confirm", c.Confirm)
	for _, cures := range []bool{true, false} {
		for _, fix := range c.Fixes {
			switch outcome := fix.Expected(c.Cells()[0]).Is; {
			case cures && outcome == result.Recovered:
				line("cure", strings.TrimSuffix(fix.Name+": "+fix.About, ": "))
			case !cures && outcome == result.Inconclusive:
				line("unproved", strings.TrimSuffix(fix.Name+" (the symptom also goes without it): "+fix.About, ": "))
			case !cures && outcome != result.Recovered && outcome != result.Unavailable:
				line("no cure", strings.TrimSuffix(fmt.Sprintf("%s (%s): %s", fix.Name, outcome, fix.About), ": "))
			}
		}
	}
	line("see it", "kuberepro run "+runAs)
	return text.String()
}
