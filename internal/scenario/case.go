// Package scenario is what a case is written in: a claim, and the steps and checks that test it.
package scenario

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"slices"

	"github.com/kuberepro/kuberepro/internal/cluster"
	"github.com/kuberepro/kuberepro/internal/model"
)

// Case is one symptom of one report. It holds plain values only, so that it has a digest.
type Case struct {
	Name    string
	Title   string
	Report  string // a URL
	Project string // empty for a case about Kubernetes itself
	Cause   model.Cause

	Why        string   // the cause, in a sentence or two
	NotCovered []string // what the thread has and the case has not

	Reported []string // the project versions that the report names
	Matrix   []Grid   // the cells of the full tier; the very first is the case's default cell
	Quick    bool     // the default cell is in the quick tier
	Expect   model.Verdicts
	Race     bool // the bug shows in only some attempts

	Signatures [][]string // what `match` knows it by: any one list of phrases, all of them in the text

	Profile       string   // of clusters/profiles; one node if empty
	KindConfig    string   // in place of a profile
	Stock         bool     // its clusters get no tunings, since the bug is near what they change
	Images        []string // common images that upstream's files name in this case alone
	Substitutions []model.Substitution
	Timing        model.Timing

	Setup   Steps
	Trigger Steps // must be repeatable
	Symptom Checks
	Healthy Checks
	Final   Checks // when these hold nothing more will happen, so no state needs to be held
	Fixes   []Fix
}

// ClusterConfig is kind's configuration for the case's clusters.
func (c Case) ClusterConfig() string {
	profile, _ := cluster.Profile(c.Profile) // Validate reports one that is unknown
	return cmp.Or(c.KindConfig, profile)
}

// Watched lists the checks of a watch. The fix is nil before any.
func (c Case) Watched(fix *Fix) Checks {
	checks := slices.Concat(c.Symptom, c.Healthy, c.Final)
	if fix != nil {
		checks = append(checks, fix.Improves...)
	}
	return checks
}

// InWholeSeconds reports whether a check reads times that have no fractions.
func (c Case) InWholeSeconds() bool {
	return slices.ContainsFunc(c.parts(c.Fixes), func(part fmt.Stringer) bool {
		_, coarse := part.(interface{ InWholeSeconds() })
		return coarse
	})
}

// Grid is some project versions, each on some Kubernetes versions.
type Grid struct{ Versions, Kubernetes []string }

// Fix is something that people try.
type Fix struct {
	Name       string
	About      string        // what to do, in a sentence
	Kind       model.FixKind // a cure if empty
	Documented bool
	Expect     model.Outcomes
	Exists     model.Range // elsewhere the fix is unavailable

	Steps Steps
	// InEffect shows that the steps changed something. If it holds beforehand the fix is already set,
	// and is not tried. See Unproven.
	InEffect  Checks
	NoTrigger bool   // the steps take the place of the trigger
	Improves  Checks // what makes the outcome partial when health does not return

	// The next fix gets the same cluster only after one that changes nothing that matters, or is undone.
	Inert bool
	Undo  Steps
}

// KindOrDefault is the fix's kind.
func (f Fix) KindOrDefault() model.FixKind { return cmp.Or(f.Kind, model.Cure) }

// Unproven reports a fix that is expected to fail somewhere, and could do so for never having happened.
func (f Fix) Unproven() bool {
	return len(f.InEffect) == 0 && slices.ContainsFunc(f.Expect, func(r model.Rule[model.Outcome]) bool { return r.Is != model.Recovered })
}

// Expected is what the fix should come to in a cell.
func (f Fix) Expected(cell model.Cell) model.Rule[model.Outcome] {
	if !f.Exists.Contains(cell) {
		return model.Rule[model.Outcome]{Is: model.Unavailable}
	}
	return f.Expect.For(cell)
}

// Step does something to a cluster.
type Step interface {
	fmt.Stringer
	Do(ctx context.Context, env *Env) error
}

// Steps run in order.
type Steps []Step

// Digest changes whenever the case or one of its files does.
func (c Case) Digest(files fs.FS) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%#v", c)
	for _, file := range c.Needs(c.Fixes).Files {
		data, _ := fs.ReadFile(files, file)
		fmt.Fprintf(hash, "%q", data)
	}
	return fmt.Sprintf("sha256:%x", hash.Sum(nil))
}
