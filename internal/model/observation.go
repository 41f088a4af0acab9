package model

import (
	"fmt"
	"time"
)

// Truth is the answer of one check. The zero value is Unknown, so a forgotten answer claims nothing.
type Truth int

// The answers.
const (
	Unknown Truth = iota // the probe itself failed
	False
	True
)

func (t Truth) String() string { return [...]string{"unknown", "false", "true"}[t] }

// MarshalText writes the answer as a word.
func (t Truth) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// Observation is an answer together with what was seen.
type Observation struct {
	Truth Truth  `json:"truth"`
	Seen  string `json:"seen"`
}

// Saw is the observation of a probe that worked.
func Saw(holds bool, format string, args ...any) Observation {
	truth := False
	if holds {
		truth = True
	}
	return Observation{truth, fmt.Sprintf(format, args...)}
}

// Failed is the observation of a probe that did not work.
func Failed(err error) Observation { return Observation{Unknown, err.Error()} }

// Round is one look at the cluster. Its times count from the end of the latest trigger or fix.
type Round struct {
	Start    time.Duration `json:"startNanos"`
	End      time.Duration `json:"endNanos"`
	Symptom  Observation   `json:"symptom"`
	Healthy  Observation   `json:"healthy"`
	Improves *Observation  `json:"improves,omitempty"` // only for a fix that has such a check
	Final    bool          `json:"final,omitempty"`    // nothing more will happen, as when a Workflow has ended
	Rolling  bool          `json:"rolling,omitempty"`  // a workload that the fix changed has not finished rolling out
}
