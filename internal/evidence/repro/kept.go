package repro

import (
	"fmt"
	"path/filepath"

	"github.com/kuberepro/kuberepro/internal/cluster/engine"
	"github.com/kuberepro/kuberepro/internal/evidence/script"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

// Kept is a cluster that has outlived its cell.
type Kept struct {
	Name, Kubeconfig string
	Engine           engine.Engine
}

// exports returns the variables by which kubectl, kind and the script itself find the cluster and its nodes.
func (k Kept) exports() string {
	text := fmt.Sprintf("KUBECONFIG=%s KIND_EXPERIMENTAL_PROVIDER=%s ENGINE=%[2]s",
		script.Join(k.Kubeconfig), script.Join(k.Engine.Name))
	if k.Engine.Namespace != "" { // A private Podman is not on the user's path.
		text += " PATH=" + script.Join(filepath.Dir(k.Engine.Program)) + `:"$PATH"`
	}
	return text
}

const fixFrame = `#!/usr/bin/env bash
# %s
set -eu
export %s
unset "${!HELM_@}"
cd "${KUBECONFIG%%/*}"
cluster=%s
patience=%.0f

%sfix
`

// Fix returns a script that applies a fix to a cluster that has the symptom. It is for the cluster's owner, so it is
// not redacted.
func Fix(c harness.Case, fix scenario.Fix, env *harness.Env, on Kept) string {
	s := &script.Script{}
	s.Function("fix", func() {
		harness.ScriptSteps(s, env, fix.Steps...)
		if !fix.NoTrigger {
			harness.ScriptSteps(s, env, c.Trigger...)
		}
	})
	title := script.OneLine(fix.Name + ": " + fix.About)
	return fmt.Sprintf(fixFrame, title, on.exports(), script.Join(on.Name), minWait.Seconds(), s)
}
