package model

import (
	"fmt"
	"regexp"
	"slices"
	"time"
)

// SchemaVersion is the version of results.json.
const SchemaVersion = 1

// Results is the content of results.json.
type Results struct {
	SchemaVersion int      `json:"schemaVersion"`
	Runs          []Run    `json:"runs"`
	Cells         []Result `json:"cells"`
}

// Run describes one call of the tool.
type Run struct {
	ID          string    `json:"id"`
	Started     time.Time `json:"started"`
	ToolVersion string    `json:"toolVersion"`
	Source      string    `json:"source"`
	Engine      string    `json:"engine,omitempty"`
}

// Result is what one attempt at a cell showed, beside what was expected of it.
type Result struct {
	Run        string `json:"run"`
	ID         string `json:"id"`
	Attempt    int    `json:"attempt"`
	CaseDigest string `json:"caseDigest"`
	Cell
	ChartVersion   string            `json:"chartVersion,omitempty"`
	ProgramVersion string            `json:"programVersion,omitempty"`
	Title          string            `json:"title"`
	Report         string            `json:"report,omitempty"`
	Cause          Cause             `json:"cause"`
	Why            string            `json:"why,omitempty"` // the cause, in the case's words
	Race           bool              `json:"race,omitempty"`
	Verdict        Verdict           `json:"verdict"`
	Expected       Verdict           `json:"expected"`
	Reason         string            `json:"reason"`
	ExpectedReason string            `json:"expectedReason,omitempty"` // a regular expression
	Observed       string            `json:"observed,omitempty"`       // what the check that held saw
	Steps          []string          `json:"steps,omitempty"`          // of the set-up and the trigger, as far as they ran
	Checks         []Sighting        `json:"checks,omitempty"`         // of the deciding round
	Fixes          []FixResult       `json:"fixes"`
	Substitutions  []Substitution    `json:"substitutions"`
	Images         map[string]string `json:"images,omitempty"` // the digest of each official image
	Started        time.Time         `json:"started,omitzero"`
	Seconds        float64           `json:"seconds"`
	Phases         []Phase           `json:"phases,omitempty"`
	Evidence       string            `json:"evidence"`

	misses int // see WithMisses
}

// FixResult is what one fix did.
type FixResult struct {
	Name           string     `json:"name"`
	About          string     `json:"about,omitempty"`
	Kind           FixKind    `json:"kind"`
	Documented     bool       `json:"documented,omitempty"`
	Outcome        Outcome    `json:"outcome"`
	Expected       Outcome    `json:"expected"`
	Reason         string     `json:"reason"`
	ExpectedReason string     `json:"expectedReason,omitempty"`
	Observed       string     `json:"observed,omitempty"`
	Steps          []string   `json:"steps,omitempty"`
	Checks         []Sighting `json:"checks,omitempty"`
}

// SubstitutionKind sorts the ways in which a cell differs from the reporter's world.
type SubstitutionKind string

// The kinds of substitution.
const (
	RebuiltImage     SubstitutionKind = "rebuilt-image"     // the real program, in an image of our making
	StandInImage     SubstitutionKind = "stand-in-image"    // another program or version under the image's name
	LocalImage       SubstitutionKind = "local-image"       // the user's own build under the image's name
	ReducedChart     SubstitutionKind = "reduced-chart"     // a small chart of ours in place of upstream's
	ReleaseManifests SubstitutionKind = "release-manifests" // upstream's manifests in place of its chart
	Emulation        SubstitutionKind = "emulation"         // a part of the reporter's platform, imitated
	Tuning           SubstitutionKind = "tuning"            // a setting of the cluster or of a client
	NearestVersion   SubstitutionKind = "nearest-version"   // a neighbour of the reported version
)

// Substitution is one difference from the reporter's world.
type Substitution struct {
	Kind   SubstitutionKind `json:"kind"`
	Detail string           `json:"detail"`
}

func (s Substitution) String() string { return string(s.Kind) + ": " + s.Detail }

// Substituted reports whether the cell has a substitution of that kind.
func (r Result) Substituted(kind SubstitutionKind) bool {
	return slices.ContainsFunc(r.Substitutions, func(s Substitution) bool { return s.Kind == kind })
}

// Which says what it is the result of.
func (r Result) Which() Attempt { return Attempt{r.Cell, r.Attempt} }

// Void turns a result into an error, for something that went wrong after its verdict.
func (r *Result) Void(cause error) {
	if r.Verdict == Error {
		r.Reason = fmt.Sprintf("%s; then %v", r.Reason, cause)
	} else {
		r.Verdict, r.Reason = Error, fmt.Sprintf("it was %s, but %v", r.Verdict, cause)
	}
}

// Place names the cell within its case.
func (r Result) Place() string {
	if r.Version == "" {
		return "Kubernetes " + r.Kubernetes
	}
	return r.Version + " on Kubernetes " + r.Kubernetes
}

// The reasons of a cell that is not-run although it could have been run.
const (
	Unfinished  = "the run ended before this cell did"
	Interrupted = "interrupted"
)

// CutShort reports whether the cell's run was stopped before it had a verdict.
func (r Result) CutShort() bool {
	return r.Verdict == NotRun && (r.Reason == Unfinished || r.Reason == Interrupted)
}

// Failed reports whether the cell has a trouble or a surprise.
func (r Result) Failed() bool { return len(r.Troubles()) > 0 || len(r.Surprises()) > 0 }

// Troubles says why the cell, or one of its fixes, could not be judged.
func (r Result) Troubles() []string {
	var troubles []string
	if r.Verdict == Error {
		troubles = append(troubles, r.Reason)
	}
	for _, fix := range r.Fixes {
		if fix.Outcome == FixError {
			troubles = append(troubles, fmt.Sprintf("fix %s: %s", fix.Name, fix.Reason))
		}
	}
	return troubles
}

// Surprises says how the observations differ from the expectations.
// What was not observed, for an error or for want of a run, is no surprise.
func (r Result) Surprises() []string {
	var surprises []string
	if r.misses > 0 {
		surprises = append(surprises, fmt.Sprintf("expected reproduced, saw it 0 of %d times; it is a race, so that does not show it to be fixed", r.misses))
	}
	if r.Verdict != r.Expected && r.Verdict != Error && r.Verdict != NotRun && !r.Missed() {
		surprise := fmt.Sprintf("expected %s, saw %s", r.Expected, r.Verdict)
		switch {
		case r.Substituted(LocalImage):
			surprise += ", with the local image"
		case r.Expected == Reproduced && r.Verdict == NotAffected:
			surprise += ": upstream fixed it"
		case r.Expected == NotAffected && r.Verdict == Reproduced:
			surprise += ": it came back"
		}
		surprises = append(surprises, surprise+parenthesis(r.Reason+r.Observed))
	}
	if r.Verdict == r.Expected && !matches(r.ExpectedReason, r.Reason) {
		surprises = append(surprises, otherReason(string(r.Verdict), r.ExpectedReason, r.Reason))
	}
	for _, fix := range r.Fixes {
		if fix.Outcome != fix.Expected && fix.Outcome != FixError {
			surprises = append(surprises,
				fmt.Sprintf("fix %s: expected %s, saw %s%s", fix.Name, fix.Expected, fix.Outcome, parenthesis(fix.Reason+fix.Observed)))
		}
		if fix.Outcome == fix.Expected && !matches(fix.ExpectedReason, fix.Reason) {
			surprises = append(surprises, "fix "+fix.Name+": "+otherReason(string(fix.Outcome), fix.ExpectedReason, fix.Reason))
		}
	}
	return surprises
}

func matches(expression, text string) bool {
	if expression == "" {
		return true
	}
	matched, err := regexp.MatchString(expression, text)
	return matched && err == nil
}

func otherReason(finding, expected, reason string) string {
	return fmt.Sprintf("%s, but not for the expected reason /%s/%s", finding, expected, parenthesis(reason))
}

func parenthesis(text string) string {
	if text == "" {
		return ""
	}
	return " (" + text + ")"
}

// The command's exit codes.
const (
	ExitAsExpected = 0
	ExitSurprise   = 1
	ExitUsage      = 2
	ExitError      = 3
)

// ExitCode sums up a run. With strict, a cell that did not run counts as an error.
func ExitCode(cells []Result, strict bool) int {
	code, ran := ExitAsExpected, false
	for _, cell := range WithMisses(cells) {
		if len(cell.Troubles()) > 0 || strict && cell.Verdict == NotRun {
			return ExitError
		}
		ran = ran || cell.Verdict != NotRun
		if len(cell.Surprises()) > 0 {
			code = ExitSurprise
		}
	}
	if !ran {
		return ExitError
	}
	return code
}
