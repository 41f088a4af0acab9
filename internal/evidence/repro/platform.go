package repro

import (
	"slices"

	"github.com/kuberepro/kuberepro/internal/cluster/addon"
	"github.com/kuberepro/kuberepro/internal/evidence/script"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

// scriptRequirements tells the reader of a case that requires something of its platform what it has run on.
func scriptRequirements(s *script.Script, ran Ran) {
	wants := ran.Case.Requires
	wants.Version, wants.Kubernetes = "", "" // The script chooses those itself.
	if p := ran.Result.Platform; p != nil && wants != (scenario.Requirements{}) {
		s.Run("echo", "This depends on the platform. It ran on "+script.OneLine(p.String()))
	}
}

// scriptAwaitAccount waits until pods can be created. kind waits only for the node, which may be ready before that.
func scriptAwaitAccount(s *script.Script) {
	s.See("^serviceaccount/default$", "kubectl", "get", "serviceaccount", "default", "-o", "name")
}

// scriptAddons starts the add-ons that kind's own nodes do not have.
func scriptAddons(s *script.Script, addons []string) {
	for _, program := range addon.ProgramsFor(addons, false) {
		s.Run("kubectl", "create", "-f", s.File(program.Name+".yaml", program.Manifests()))
		workload := program.Kind + "/" + program.Name
		await := "kubectl rollout status -n kube-system " + workload + ` --timeout="${patience}s"`
		s.Line(await)
		if slices.Contains(program.Provides, addon.LoadBalancer) { // addon.Resume says why.
			s.AfterOutage = append(s.AfterOutage, "kubectl rollout restart -n kube-system "+workload, await)
		}
	}
}
