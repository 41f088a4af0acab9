package catalog

import (
	"errors"
	"path"
	"slices"

	"github.com/kuberepro/kuberepro/internal/base/suggest"
)

// Template is the headings of an upstream's bug report, and what goes under each.
type Template []Section

// Section is one heading.
type Section struct {
	Heading string   `json:"heading"`
	Has     []string `json:"has"` // parts of the draft
	// Logs is a pattern for NAMESPACE/POD_CONTAINER.log. The ends of the logs that match follow the parts.
	Logs string `json:"logs"`
}

// DraftParts are the parts of an issue draft that a template puts under its headings.
var DraftParts = []string{
	"evidence", "expected", "fixes", "range", "script", "steps", "substitutions", "summary", "versions",
}

// Validate checks that the template places every part of a draft, so that none is lost, and names no unknown part.
func (t Template) Validate() error {
	if len(t) == 0 {
		return nil
	}
	var placed []string
	for _, section := range t {
		if _, err := path.Match(section.Logs, ""); err != nil || section.Heading == "" {
			return errors.New("each section of a bug report needs a heading, and a valid pattern if it has logs")
		}
		for _, part := range section.Has {
			if !slices.Contains(DraftParts, part) {
				return suggest.Unknown("part of a bug report", part, DraftParts)
			}
		}
		placed = append(placed, section.Has...)
	}
	for _, part := range DraftParts {
		if !slices.Contains(placed, part) && part != "expected" { // which the summary also says
			return errors.New("no section of the bug report has the part " + part)
		}
	}
	return nil
}
