package judge

import (
	"time"

	"github.com/kuberepro/kuberepro/pkg/result"
)

// Round is one observation of all the checks of a case. Its times count from the end of the latest trigger or fix.
type Round struct {
	Start    time.Duration       `json:"startNanos"`
	End      time.Duration       `json:"endNanos"`
	Symptom  result.Observation  `json:"symptom"`
	Healthy  result.Observation  `json:"healthy"`
	Improves *result.Observation `json:"improves,omitempty"` // only for a fix that has such a check
	Final    bool                `json:"final,omitempty"`    // nothing more will happen, as when a Job has ended
	Rolling  bool                `json:"rolling,omitempty"`  // a workload that the fix changed is still rolling out
	Starting string              `json:"starting,omitempty"` // a new pod or an add-on that is still on its way
}

// CheckResults lists what the round's checks saw. Each list of checks ends at its first false one.
func (r Round) CheckResults() []result.CheckResult {
	var all []result.CheckResult
	add := func(role string, o result.Observation) {
		for _, part := range o.Parts {
			part.Role = role
			all = append(all, part)
		}
	}
	add("symptom", r.Symptom)
	add("healthy", r.Healthy)
	if r.Improves != nil {
		add("improves", *r.Improves)
	}
	return all
}
