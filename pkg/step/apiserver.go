package step

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/kuberepro/kuberepro/internal/evidence/script"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

// Disrupting runs a step that takes the API server away, and then waits until it is back. Without it, the cluster would
// be taken for lost.
type Disrupting struct{ Step scenario.Step }

func (s Disrupting) String() string { return fmt.Sprint(s.Step) }

// Declare is for the harness.
func (s Disrupting) Declare(d *harness.Declaration) { d.Wraps(s.Step) }

// HasTimeout is for the harness.
func (Disrupting) HasTimeout() bool { return true }

// Do runs the step.
func (s Disrupting) Do(ctx context.Context, e scenario.Env) error {
	env := harness.From(e)
	return env.DisruptAPIServer(ctx, func(ctx context.Context) error { return env.Do(ctx, s.Step) })
}

// Script is for the harness.
func (s Disrupting) Script(sh *script.Script, env *harness.Env) {
	harness.ScriptSteps(sh, env, s.Step)
	scriptAwaitAPIServer(sh)
}

func scriptAwaitAPIServer(sh *script.Script) {
	sh.See("^ok$", "kubectl", "get", "--raw", "/readyz")
	for _, line := range sh.AfterOutage {
		sh.Line(line)
	}
}

// RestartAPIServer stops the API server, starts it again, and waits until it is ready. Flags and feature gates stay
// for later restarts, but not through an [UpgradeCluster].
type RestartAPIServer struct {
	Flags        map[string]string `key:"flags" doc:"Flags to set, such as {runtime-config: batch/v1=false}."`
	FeatureGates map[string]bool   `key:"featureGates" doc:"Feature gates to set, for the API server alone."`
}

//go:embed node/restart-api-server.sh
var restartAPIServerScript string

// changes returns each flag with its value, as the API server gets it.
func (s RestartAPIServer) changes() (flags []string) {
	for _, name := range slices.Sorted(maps.Keys(s.Flags)) {
		flags = append(flags, "--"+strings.TrimLeft(name, "-")+"="+s.Flags[name])
	}
	for _, name := range slices.Sorted(maps.Keys(s.FeatureGates)) {
		flags = append(flags, fmt.Sprintf("--feature-gates=%s=%t", name, s.FeatureGates[name]))
	}
	return flags
}

func (s RestartAPIServer) String() string {
	return strings.TrimSuffix("restart the API server with "+strings.Join(s.changes(), " "), " with ")
}

var flagName = regexp.MustCompile(`^-{0,2}\w[\w-]*$`)

// Declare is for the harness.
func (s RestartAPIServer) Declare(d *harness.Declaration) {
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(s.Flags)), slices.Sorted(maps.Keys(s.FeatureGates))) {
		if !flagName.MatchString(name) {
			d.Refuse("", "%q is not the name of a flag or a feature gate; write NAME: VALUE", name)
		}
	}
}

// arguments are the flags as strings of YAML, which the script puts in the API server's manifest.
func (s RestartAPIServer) arguments() (quoted []string) {
	for _, flag := range s.changes() {
		text, _ := json.Marshal(flag) // It is a string.
		quoted = append(quoted, string(text))
	}
	return quoted
}

// Do restarts the API server.
func (s RestartAPIServer) Do(ctx context.Context, e scenario.Env) error {
	env := harness.From(e)
	return env.DisruptAPIServer(ctx, func(ctx context.Context) error {
		return onNode(ctx, env, env.Cluster.ControlPlane(), nil, restartAPIServerScript, s.arguments()...)
	})
}

// Script is for the harness.
func (s RestartAPIServer) Script(sh *script.Script, _ *harness.Env) {
	scriptOnNode(sh, controlPlane, "restart-api-server.sh", restartAPIServerScript, s.arguments()...)
	scriptAwaitAPIServer(sh)
}
