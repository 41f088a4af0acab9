package trial

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/kuberepro/kuberepro/internal/cluster/lease"
	"github.com/kuberepro/kuberepro/internal/evidence/repro"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

// Keep says which clusters outlive their cell.
type Keep string

// The choices.
const (
	KeepNever   Keep = "never"
	KeepFailed  Keep = "failed"  // the one on which a verdict or an outcome was not as expected
	KeepSymptom Keep = "symptom" // the one that shows the symptom; no fix is tried
)

// Kept is a cluster that has outlived its cell. It can pull images for as long as this process serves its mirror.
type Kept struct {
	Cell       string    `json:"cell"`
	Why        string    `json:"why"`
	Name       string    `json:"name"`
	Dir        string    `json:"dir"`
	Kubeconfig string    `json:"kubeconfig"`
	Fixes      []KeptFix `json:"fixes"`
}

// KeptFix is a script that applies a fix to a kept cluster.
type KeptFix struct {
	Name   string `json:"name"`
	About  string `json:"about"`
	Script string `json:"script"` // empty if it cannot be applied there
}

// considerKeeping marks the current cluster if the result so far is a reason to keep it. No later fix may then use it.
func (t *Trial) considerKeeping(soFar result.Result, why string) {
	bed := t.current
	if bed == nil || bed.readyAt.IsZero() || bed.keptFor != "" {
		return
	}
	if t.job.Keep == KeepFailed && soFar.Failed() || t.job.Keep == KeepSymptom && soFar.Verdict == result.Reproduced {
		bed.keptFor, bed.hasSymptom, bed.undo = why, false, nil
	}
}

// keep lets go of a cluster without deleting it, and leaves a script for each fix that can be applied to it.
func (t *Trial) keep(bed *testbed) error {
	kept := Kept{
		Cell: t.item.ID(), Why: bed.keptFor,
		Name: bed.name, Dir: bed.cluster.Dir(), Kubeconfig: bed.cluster.GetKubeconfig(),
	}
	for _, fix := range t.item.Definition.Fixes {
		if !fix.Exists.Contains(t.item.Cell) {
			continue
		}
		offer := KeptFix{Name: fix.Name, About: fix.About}
		if fix.Kind != result.Prevent && t.hasReleasesFor(fix) {
			offer.Script = filepath.Join(kept.Dir, "fix-"+fix.Name+".sh")
			on := repro.Kept{Name: kept.Name, Kubeconfig: kept.Kubeconfig, Engine: t.job.Engine}
			script := repro.Fix(t.item.Definition, fix, bed.env.ForScript(), on)
			if err := os.WriteFile(offer.Script, []byte(script), 0o700); err != nil {
				return err
			}
		}
		kept.Fixes = append(kept.Fixes, offer)
	}
	if err := lease.Keep(kept.Dir); err != nil {
		return err
	}
	bed.byHand.Store(true)
	bed.fail(errors.New("the cluster was left to the user"))
	t.records.Lock()
	defer t.records.Unlock()
	t.hooks.Kept(kept)
	return nil
}

// hasReleasesFor reports whether every version that a fix installs was prepared for this cell.
func (t *Trial) hasReleasesFor(fix scenario.Fix) bool {
	return !slices.ContainsFunc(harness.Case{}.Needs([]scenario.Fix{fix}).Versions, func(version string) bool {
		return version != "" && t.job.Supplies.Releases[version].Program == ""
	})
}
