package judge

import (
	"fmt"
	"time"

	"github.com/kuberepro/kuberepro/pkg/result"
)

// ReasonKind says which rule of the judge made a decision.
type ReasonKind int

// The kinds of reason.
const (
	NoReason             ReasonKind = iota // nothing has been decided
	SymptomSeen                            // the symptom lasted, and the project was not healthy
	HealthSeen                             // the project stayed healthy, without the symptom
	BothSeen                               // the symptom and health lasted together, so the checks are at fault
	NeitherSeen                            // in the end there was neither the symptom nor health
	ImprovementSeen                        // there was neither, but the fix's improves check lasted
	NothingLasted                          // the state was still changing after the timeout
	ProbeFailing                           // the symptom or health could not be observed at the timeout
	ImprovesProbeFailing                   // the fix's improves check could not be observed at the timeout
	StillStarting                          // a pod was still on its way long after the timeout
)

// Reason is why a decision was made: the rule that applied, and the observations of the deciding round.
type Reason struct {
	Kind     ReasonKind
	Symptom  result.Observation
	Healthy  result.Observation
	Improves result.Observation // empty unless the fix has such a check
	Hold     time.Duration      // how long a state had to last
	Starting string             // the pod or add-on that was still on its way, if one was
	Past     bool               // the symptom stays true once it has happened, as a line in a log does
}

// String returns the sentence that results.json stores. Existing `shows` patterns match parts of these sentences, so
// their wording must not change.
func (r Reason) String() string {
	both := fmt.Sprintf("symptom %s (%s); healthy %s (%s)",
		r.Symptom.Truth, r.Symptom.Seen, r.Healthy.Truth, r.Healthy.Seen)
	switch r.Kind {
	case SymptomSeen:
		return r.Symptom.Seen
	case HealthSeen:
		return r.Healthy.Seen
	case BothSeen:
		if r.Past {
			both += ". This symptom holds even if it happened only once, at start-up, so provoke it in a trigger"
		}
		return "the checks do not tell the states apart: " + both
	case NeitherSeen:
		return both
	case ImprovementSeen:
		return r.Improves.Seen + "; not healthy: " + r.Healthy.Seen
	case NothingLasted:
		return fmt.Sprintf("no state lasted %s; last %s", r.Hold, both)
	case ProbeFailing:
		return "a probe was still failing at the timeout: " + both
	case ImprovesProbeFailing:
		return "the improves check was still failing at the timeout: " + r.Improves.Seen
	case StillStarting:
		return r.Starting + " was still starting long after the timeout, so nothing is known yet: " + both
	default:
		return ""
	}
}

func (k ReasonKind) finding() Finding {
	switch k {
	case SymptomSeen:
		return SymptomHolds
	case HealthSeen:
		return HealthHolds
	case ImprovementSeen:
		return ImprovementHolds
	case NeitherSeen, NothingLasted:
		return NeitherHolds
	default:
		return Inconclusive
	}
}
