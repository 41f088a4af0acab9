package repro

import (
	"slices"
	"strings"

	"github.com/kuberepro/kuberepro/internal/base/semver"
	"github.com/kuberepro/kuberepro/internal/cluster"
	"github.com/kuberepro/kuberepro/internal/cluster/addon"
	"github.com/kuberepro/kuberepro/internal/evidence/script"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

// Steps returns the set-up and the trigger as commands that a person pastes into a shell, in an empty folder.
func Steps(ran Ran, env *harness.Env) string {
	secrets := env.Secrets.ForScript()
	s := &script.Script{Scrub: secrets, Pasted: true}
	create := "kind create cluster --image " + nodeImage(ran)
	if single, _ := cluster.Profile(""); ran.Profile != single {
		create += " --config " + s.File("kind.yaml", ran.Profile)
	}
	s.Line(create + " --wait 2m")
	scriptAwaitAccount(s)
	byKind := func(name string) bool { // whose own network plugin enforces policies in its newer nodes
		return name == addon.NetworkPolicy && semver.Satisfies(ran.Result.Kubernetes, ">=1.31")
	}
	scriptAddons(s, slices.DeleteFunc(slices.Clone(ran.Addons), byKind))
	harness.ScriptSteps(s, withoutState(env), slices.Concat(ran.Setup, ran.Trigger)...)
	return strings.TrimSpace(secrets.Known(s.String()))
}

// Cure returns a fix as such commands.
func Cure(ran Ran, fix scenario.Fix, env *harness.Env) string {
	fresh := withoutState(env)
	harness.ScriptSteps(&script.Script{}, fresh, slices.Concat(ran.Setup, ran.Trigger)...) // for their variables
	secrets := env.Secrets.ForScript()
	s := &script.Script{Scrub: secrets, Pasted: true}
	harness.ScriptSteps(s, fresh, fix.Steps...)
	return strings.TrimSpace(secrets.Known(s.String()))
}
