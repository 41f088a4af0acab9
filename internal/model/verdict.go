// Package model says what kuberepro claims and how observations become verdicts.
// It does no I/O and reads no clock.
package model

// Verdict is what a cell showed before any fix.
type Verdict string

// The verdicts.
const (
	Reproduced   Verdict = "reproduced"    // the symptom held and the project was not healthy
	NotAffected  Verdict = "not-affected"  // the project stayed healthy, without the symptom
	OtherFailure Verdict = "other-failure" // neither the symptom nor health held
	Unsupported  Verdict = "unsupported"   // the cluster refused the project, as with a removed API
	Error        Verdict = "error"         // trouble of ours: nothing is known about the bug
	NotRun       Verdict = "not-run"       // an artifact was not to be had, or the run was interrupted
)

// AllVerdicts lists the verdicts in the order of a legend.
var AllVerdicts = []Verdict{Reproduced, NotAffected, OtherFailure, Unsupported, Error, NotRun}

// Outcome is what a cell showed after one fix.
type Outcome string

// The outcomes.
const (
	Recovered       Outcome = "recovered"     // healthy, without the symptom
	Ineffective     Outcome = "ineffective"   // the symptom still held
	Partial         Outcome = "partial"       // the symptom went and something improved, but health did not return
	FixOtherFailure Outcome = "other-failure" // the symptom went and nothing improved
	Unavailable     Outcome = "unavailable"   // the fix does not exist on this version
	AlreadySet      Outcome = "already-set"   // the set-up already has what the fix would change
	FixError        Outcome = "error"         // trouble of ours: nothing is known about the fix
)

// AllOutcomes lists the outcomes in the order of a legend.
var AllOutcomes = []Outcome{Recovered, Partial, Ineffective, FixOtherFailure, AlreadySet, Unavailable, FixError}

// Finding is a row of the decision table, before it is named as a verdict or an outcome.
type Finding int

// The findings. The zero value claims nothing.
const (
	Inconclusive Finding = iota
	SymptomHolds
	HealthHolds
	ImprovementHolds
	NeitherHolds
)

// Verdict names a finding made before any fix.
func (f Finding) Verdict() Verdict {
	switch f {
	case SymptomHolds:
		return Reproduced
	case HealthHolds:
		return NotAffected
	case NeitherHolds, ImprovementHolds:
		return OtherFailure
	default:
		return Error
	}
}

// Outcome names a finding made after a fix.
func (f Finding) Outcome() Outcome {
	switch f {
	case SymptomHolds:
		return Ineffective
	case HealthHolds:
		return Recovered
	case ImprovementHolds:
		return Partial
	case NeitherHolds:
		return FixOtherFailure
	default:
		return FixError
	}
}
