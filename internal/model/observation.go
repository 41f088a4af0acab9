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

// UnmarshalText reads the word.
func (t *Truth) UnmarshalText(text []byte) error {
	for _, truth := range []Truth{Unknown, False, True} {
		if *t = truth; string(text) == truth.String() {
			return nil
		}
	}
	return fmt.Errorf("%q is not true, false or unknown", text)
}

// Observation is an answer together with what was seen.
type Observation struct {
	Truth Truth      `json:"truth"`
	Seen  string     `json:"seen"`
	Raw   string     `json:"-"` // the log line, object or exchange itself
	Parts []Sighting `json:"-"` // what each check of a list saw
}

// With is the observation with its raw evidence.
func (o Observation) With(raw string) Observation {
	o.Raw = raw
	return o
}

// Sighting is what one check saw in the round that decided a verdict or an outcome.
type Sighting struct {
	Role  string `json:"role"` // symptom, healthy or improves
	Check string `json:"check"`
	Truth Truth  `json:"truth"`
	Seen  string `json:"seen"`
	Raw   string `json:"-"`
}

// Saw is the observation of a probe that worked.
func Saw(holds bool, format string, args ...any) Observation {
	truth := False
	if holds {
		truth = True
	}
	return Observation{Truth: truth, Seen: fmt.Sprintf(format, args...)}
}

// Failed is the observation of a probe that did not work.
func Failed(err error) Observation { return Observation{Truth: Unknown, Seen: err.Error()} }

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

// Sightings lists what the round's checks saw. Each list of checks ends at its first false one.
func (r Round) Sightings() []Sighting {
	var all []Sighting
	add := func(role string, o Observation) {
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
