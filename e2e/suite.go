// Package e2e holds the built-in cases. A report that needs Go has a short file here, and each of the others has a
// case folder in fixtures.
package e2e

import (
	"github.com/kuberepro/kuberepro/fixtures"
	"github.com/kuberepro/kuberepro/internal/casefile"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

// Suite returns the cases that are written in Go, whose files are in the fixtures folder, followed by the case
// folders there. Each runs on every version of its project.
func Suite(known *catalog.Catalog) (harness.Suite, error) {
	var suite harness.Suite
	for _, c := range []scenario.Case{
		emissary3299(), emissary3299Pull(),
		rollouts3833(), rollouts3833RBAC(),
		workflows12980(),
		argocd18993(), argocd18993HA(), argocd17090(),
		argocd14819(), argocd14819Proxy(),
	} {
		c.Files = fixtures.FS
		suite = append(suite, harness.Case{Case: c}.WithDefaults(known))
	}
	suite, err := casefile.AddFolders(suite, fixtures.FS, known)
	for i, c := range suite {
		suite[i] = c.WithEveryVersion(known)
	}
	return suite, err
}

// on is a part of a matrix: the project's versions on one Kubernetes version.
func on(kubernetes string, versions ...string) scenario.Grid {
	return scenario.Grid{Versions: versions, Kubernetes: []string{kubernetes}}
}
