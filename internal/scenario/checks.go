package scenario

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/kuberepro/kuberepro/internal/model"
)

const probeTimeout = 30 * time.Second

// Check makes one observation. It answers unknown, never false, when its probe fails.
type Check interface {
	fmt.Stringer
	Observe(ctx context.Context, env *Env) model.Observation
}

// Checks hold when all of them do.
type Checks []Check

// Observe is false if any check is, or else unknown if any is. It stops at the first that is
// false, so cheap checks should come first. No checks at all are false: nothing was observed.
func (checks Checks) Observe(ctx context.Context, env *Env) model.Observation {
	var seen, failures []string
	var parts []model.Sighting
	for _, check := range checks {
		probe, cancel := context.WithTimeout(ctx, probeTimeout)
		observation := check.Observe(probe, env)
		cancel()
		if parts = append(parts, observation.Parts...); len(observation.Parts) == 0 {
			parts = append(parts, model.Sighting{Check: env.Expand(check.String()), Truth: observation.Truth, Seen: observation.Seen, Raw: observation.Raw})
		}
		switch observation.Truth {
		case model.False:
			return model.Observation{Truth: model.False, Seen: observation.Seen, Parts: parts}
		case model.True:
			seen = append(seen, observation.Seen)
		default:
			failures = append(failures, env.Expand(check.String())+": "+observation.Seen)
		}
	}
	if len(failures) > 0 {
		return model.Observation{Truth: model.Unknown, Seen: strings.Join(failures, "; "), Parts: parts}
	}
	all := model.Saw(len(checks) > 0, "%s", strings.Join(seen, "; "))
	all.Parts = parts
	return all
}

func (checks Checks) String() string {
	var names []string
	for _, check := range checks {
		names = append(names, check.String())
	}
	return strings.Join(names, ", and ")
}
