// Package e2e holds the cases: one short file for each report.
package e2e

import (
	"github.com/kuberepro/kuberepro/fixtures"
	"github.com/kuberepro/kuberepro/internal/scenario"
)

// Suite lists the cases. Their files are named from the fixtures folder.
func Suite() scenario.Suite {
	return scenario.Suite{Files: fixtures.FS, Cases: []scenario.Case{
		emissary3299(), emissary3299Pull(),
		rollouts3833(), rollouts3833RBAC(),
		workflows12980(),
		argocd18993(), argocd18993HA(), argocd17090(),
		argocd14819(), argocd14819Proxy(),
	}}
}

// on is a part of a matrix: the project's versions on one Kubernetes version.
func on(kubernetes string, versions ...string) scenario.Grid {
	return scenario.Grid{Versions: versions, Kubernetes: []string{kubernetes}}
}
