package scenario

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"strings"

	"github.com/kuberepro/kuberepro/pkg/result"
)

// Case is one symptom of one bug report. Name, Matrix, Symptom and Healthy are required.
type Case struct {
	Name    string // lower-case words joined by hyphens
	Title   string // the symptom in a few words; Name if empty
	Report  string // the URL of the bug report, if there is one
	Project string // the name of a known project; empty for a case about Kubernetes itself

	Why        string       // the cause, in a sentence or two
	Cause      result.Cause // whether upstream has confirmed that cause; inferred if empty
	Reported   []string     // the project's versions that the report names
	NotCovered []string     // what the report has and the case does not

	Matrix []Grid   // the cells to run; the very first is the case's default cell
	Quick  bool     // the quick tier runs the default cell; the full tier always runs all cells
	Expect Verdicts // the verdict that each cell should have; "reproduced" if empty
	Race   bool     // the bug shows in only some attempts, so each cell is attempted several times

	// Signatures are how `kuberepro match` recognizes the bug in a pasted text. The text matches if it has all the
	// phrases of any one list.
	Signatures [][]string
	// CauseSignatures are the same for a text that shows this very cause, and not only an error that it gives.
	CauseSignatures [][]string
	// Confirm says what to look at, to tell this cause from others that give the same error.
	Confirm string

	Profile    string   // the cluster's shape: "single", which is the default, or "three-workers"
	KindConfig string   // the text of a kind configuration, in place of a Profile
	Stock      bool     // leave out the settings that speed clusters up, because they may affect the bug
	Images     []string // common images that the cluster pulls and that no file of the case names
	Timing     Timing

	Requires Requirements
	// Addons asks for "ingress". It can also ask for "network-policy", "load-balancer" and "storage", which a cluster
	// gets anyway if the case's files or its project's manifests have a use for them.
	Addons []string
	// MissingImages are images that the registry does not have. A pod's failure to pull one is part of the case.
	MissingImages []string
	// StandIns maps the name of an image that cannot be had, such as a private one, to an image to run in its place.
	StandIns map[string]string

	// Substitutions list the ways in which the case differs from the reporter's setup. Every report shows them.
	Substitutions []result.Substitution

	// Files holds the files that steps and checks name. It may be nil if they name none.
	Files fs.FS

	Setup   Steps  // creates the failing configuration
	Trigger Steps  // provokes the bug; it runs again after each fix, so it must be repeatable
	Symptom Checks // all hold while the bug shows
	Healthy Checks // all hold when the software works
	Final   Checks // all hold once nothing more will happen, so that a verdict need not wait for Timing.Hold
	Fixes   []Fix
}

// Grid is a part of a matrix: each of the project's Versions on each of the Kubernetes versions.
// Versions is empty for a case that has no project.
type Grid struct{ Versions, Kubernetes []string }

// Fix is something that people try against the bug, whether or not it works. Name and Steps are required.
type Fix struct {
	Name       string         // lower-case words joined by hyphens
	About      string         // what to do, in a sentence
	Kind       result.FixKind // a cure, the default, is applied once the symptom shows; prevent, before the trigger
	Documented bool           // the fix that the quick tier tries; at most one fix of a case has this
	Expect     Outcomes       // the outcome that each cell should have; "recovered" if empty
	Exists     Range          // outside this range the fix is "unavailable"

	Steps Steps
	// InEffect shows that the steps changed something. If it holds before them, the outcome is "already-set" and
	// they are not run. Give it to a fix that is expected to fail, which would also fail if its steps did nothing.
	InEffect  Checks
	NoTrigger bool   // the steps take the place of the trigger
	Improves  Checks // if these hold and Healthy does not, the outcome is "partial"

	// The next fix gets a fresh cluster, unless this one is Inert or has Undo.
	Inert bool  // the fix changes nothing that could help another fix
	Undo  Steps // takes the fix back
}

// KindOrDefault returns Kind, or result.Cure if it is empty.
func (f Fix) KindOrDefault() result.FixKind { return cmp.Or(f.Kind, result.Cure) }

// Expected returns the rule for the fix's outcome in a cell.
func (f Fix) Expected(cell result.Cell) Rule[result.Outcome] {
	if !f.Exists.Contains(cell) {
		return Rule[result.Outcome]{Is: result.Unavailable}
	}
	return f.Expect.For(cell)
}

// Step does something to a cluster.
type Step interface {
	// String says what the step does, for reports.
	fmt.Stringer
	// Do returns an error if the step could not be done. The cell then has no verdict about the bug.
	Do(ctx context.Context, env Env) error
}

// Steps run in order.
type Steps []Step

// Check makes one observation of a cluster.
type Check interface {
	// String says what is true when the check holds, for reports.
	fmt.Stringer
	// Observe looks once, without waiting; it is called again and again. It returns result.Saw for what it saw, and
	// result.Failed if it could not look. A failure to look must never be reported as false.
	Observe(ctx context.Context, env Env) result.Observation
}

// Checks hold when all of them do. They are observed in order up to the first false one, so put cheap checks first.
type Checks []Check

func (checks Checks) String() string {
	var names []string
	for _, check := range checks {
		names = append(names, fmt.Sprint(check))
	}
	return strings.Join(names, ", and ")
}
