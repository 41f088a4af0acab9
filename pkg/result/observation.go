package result

import (
	"cmp"
	"fmt"
)

// Truth is the answer of one check. The zero value is Unknown, so an answer that was never set counts for nothing.
type Truth int

// The answers.
const (
	Unknown Truth = iota // the probe itself failed
	False
	True
)

// String returns "unknown", "false" or "true".
func (t Truth) String() string { return [...]string{"unknown", "false", "true"}[t] }

// MarshalText writes the answer as a word.
func (t Truth) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText reads the word.
func (t *Truth) UnmarshalText(text []byte) error {
	for _, truth := range []Truth{Unknown, False, True} {
		if string(text) == truth.String() {
			*t = truth
			return nil
		}
	}
	return fmt.Errorf("%q is not true, false or unknown", text)
}

// Observation is the answer of a check, together with what it saw.
type Observation struct {
	Truth Truth         `json:"truth"`
	Seen  string        `json:"seen"` // a short description for a person
	Raw   string        `json:"-"`    // the evidence itself, such as a log line, an object or an HTTP exchange
	Parts []CheckResult `json:"-"`    // what each check saw, if this observation combines several
	// Output is for a report, if Raw is too long for one: a command after "$ ", and what matters of its output.
	Output string `json:"-"`
}

// With returns the observation with its raw evidence set.
func (o Observation) With(raw string) Observation {
	o.Raw = raw
	return o
}

// CheckResult is what one check saw in the round that decided a verdict or an outcome.
type CheckResult struct {
	Role  string `json:"role"`  // symptom, healthy or improves
	Check string `json:"check"` // what the check looks for
	Truth Truth  `json:"truth"`
	Seen  string `json:"seen"`
	Raw   string `json:"-"`
	// Says is Check as a sentence, in which backticks mark code. Results of schema version 1 have none.
	Says string `json:"says,omitempty"`
	// Output is the start of what a check that held was shown by the cluster.
	Output string `json:"output,omitempty"`
}

// Sentence returns Says, or Check for a result that has none.
func (c CheckResult) Sentence() string { return cmp.Or(c.Says, c.Check) }

// Saw returns the observation of a probe that worked: whether the check holds, and what it saw, as fmt.Sprintf
// formats it.
func Saw(holds bool, format string, args ...any) Observation {
	truth := False
	if holds {
		truth = True
	}
	return Observation{Truth: truth, Seen: fmt.Sprintf(format, args...)}
}

// Failed returns the observation of a probe that did not work. Its answer is Unknown, so it supports no verdict.
func Failed(err error) Observation { return Observation{Truth: Unknown, Seen: err.Error()} }
