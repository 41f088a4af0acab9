package result

import (
	"fmt"
	"time"
)

// SchemaVersion is the version of results.json. Version 2 added the control, the outcome Inconclusive, the
// platform, the other projects and the revision.
const SchemaVersion = 2

// Results is the content of results.json.
type Results struct {
	SchemaVersion int      `json:"schemaVersion"`
	Runs          []Run    `json:"runs"`
	Cells         []Result `json:"cells"`
}

// Run describes one invocation of kuberepro.
type Run struct {
	ID          string    `json:"id"`
	Started     time.Time `json:"started"`
	ToolVersion string    `json:"toolVersion"`
	Source      string    `json:"source"`
	Engine      string    `json:"engine,omitempty"`
	NoControl   bool      `json:"noControl,omitempty"` // it was given --no-control
}

// Result is what one attempt at a cell showed, beside what was expected of it.
type Result struct {
	Run        string `json:"run"`        // the ID of a Run
	ID         string `json:"id"`         // see Cell.ID
	Attempt    int    `json:"attempt"`    // counting from 1
	CaseDigest string `json:"caseDigest"` // changes when the case does
	Cell
	ChartVersion   string `json:"chartVersion,omitempty"`
	ProgramVersion string `json:"programVersion,omitempty"`
	// Others are the projects that the cell used beside its own.
	Others []ProjectVersion `json:"others,omitempty"`
	// Platform is nil if the cell had no cluster, or is from schema version 1.
	Platform *Platform `json:"platform,omitempty"`

	Title  string `json:"title"`
	Report string `json:"report,omitempty"` // the URL of the bug report
	Cause  Cause  `json:"cause"`
	Why    string `json:"why,omitempty"`  // the cause, in the case's words
	Race   bool   `json:"race,omitempty"` // the bug shows in only some attempts
	// Signatures are the phrases by which the case knows its error in a text.
	Signatures [][]string `json:"signatures,omitempty"`
	// Untouched is set if the case's title and symptom are still those that `kuberepro new` wrote.
	Untouched bool `json:"untouched,omitempty"`

	Verdict  Verdict `json:"verdict"`
	Expected Verdict `json:"expected"`
	// Reason explains any verdict but Reproduced and NotAffected. Those two have Observed instead.
	Reason string `json:"reason"`
	// ExpectedReason is a regular expression. If it is set, it must match Reason or, where there is a Reason, what
	// one of the Checks saw.
	ExpectedReason string        `json:"expectedReason,omitempty"`
	Observed       string        `json:"observed,omitempty"` // what the checks that held saw
	Steps          []string      `json:"steps,omitempty"`    // of the set-up and the trigger, as far as they ran
	Checks         []CheckResult `json:"checks,omitempty"`   // of the round that decided the verdict
	Fixes          []FixResult   `json:"fixes"`              // tried only if the bug was reproduced

	// Message is the error as it was printed, if a check of the symptom saw a line with a phrase of the Signatures.
	Message string `json:"message,omitempty"`
	// ReproducedIn and FixedIn are older versions, of the project or else of Kubernetes, on which this very case was
	// Reproduced and then NotAffected. They are set only where they explain a surprise.
	ReproducedIn string `json:"reproducedIn,omitempty"`
	FixedIn      string `json:"fixedIn,omitempty"`

	Substitutions []Substitution    `json:"substitutions"`
	Images        map[string]string `json:"images,omitempty"` // the digest of each official image
	Started       time.Time         `json:"started,omitzero"`
	Seconds       float64           `json:"seconds"`
	Phases        []Phase           `json:"phases,omitempty"`
	Evidence      string            `json:"evidence"` // a folder, relative to results.json

	misses int // see WithMisses
}

// FixResult is what one fix did. The fields that Result also has mean the same here.
type FixResult struct {
	Name           string        `json:"name"`
	About          string        `json:"about,omitempty"`
	Kind           FixKind       `json:"kind"`
	Documented     bool          `json:"documented,omitempty"`
	Outcome        Outcome       `json:"outcome"`
	Expected       Outcome       `json:"expected"`
	Reason         string        `json:"reason"`
	ExpectedReason string        `json:"expectedReason,omitempty"`
	Observed       string        `json:"observed,omitempty"`
	Steps          []string      `json:"steps,omitempty"`
	Checks         []CheckResult `json:"checks,omitempty"`
	// Commands apply a fix that helped, in a shell, and write the files that they need.
	Commands string `json:"commands,omitempty"`
	// Control is nil if the cell ran without a control, or if the fix did not help and so needed none.
	Control *Control `json:"control,omitempty"`

	provedElsewhere bool // see WithMisses
}

// Control is what a second cluster showed that had the same set-up, triggers and time as a fix, and no fix.
type Control struct {
	Stayed   bool          `json:"stayed"`   // the symptom stayed, so the fix made the difference
	Observed string        `json:"observed"` // what its checks saw
	Seconds  float64       `json:"seconds"`  // how long it went on after the moment of the fix
	Checks   []CheckResult `json:"checks,omitempty"`
}

// AttemptID identifies the attempt that this is the result of.
func (r Result) AttemptID() Attempt { return Attempt{r.Cell, r.Attempt} }

// SetError changes the verdict to Error, for something that went wrong after the cell was judged. The reason keeps
// the earlier verdict.
func (r *Result) SetError(cause error) {
	if r.Verdict == Error {
		r.Reason = fmt.Sprintf("%s; then %v", r.Reason, cause)
	} else {
		r.Verdict, r.Reason = Error, fmt.Sprintf("it was %s, but %v", r.Verdict, cause)
	}
}

// Place returns the versions of the cell, such as "1.2.0 on Kubernetes 1.34.3".
func (r Result) Place() string {
	if r.Version == "" {
		return "Kubernetes " + r.Kubernetes
	}
	return r.Version + inParentheses(r.Revision.String()) + " on Kubernetes " + r.Kubernetes
}

// The reasons of a cell that is NotRun because its run was stopped.
const (
	Unfinished  = "the run ended before this cell did"
	Interrupted = "interrupted"
)
