package casefile

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/kuberepro/kuberepro/internal/base/gittree"
	"github.com/kuberepro/kuberepro/internal/base/textfile"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
)

// Extend returns the built-in catalog with the projects of a valid workspace, and with checkouts. The new catalog has
// not yet looked at any repository.
func Extend(builtIn *catalog.Catalog, local catalog.Local) (*catalog.Catalog, error) {
	known := new(*builtIn)
	if local.Workspace != nil {
		for _, project := range parseWorkspace(local.Dir, local.Workspace, nil, builtIn).projects {
			known = known.With(project)
		}
	}
	for name, dir := range local.Checkouts {
		project, err := builtIn.Project(name)
		if err == nil {
			project, err = withCheckout(project, dir)
		}
		if err != nil {
			return nil, fmt.Errorf("--checkout: %w", err)
		}
		known = known.With(project)
	}
	known.Local = local
	return known, nil
}

func withCheckout(builtIn *catalog.Project, dir string) (*catalog.Project, error) {
	project := *builtIn
	project.Checkout = newCheckout(dir)
	switch {
	case !project.IsCompiled() && project.Command == nil:
		return &project, fmt.Errorf("kuberepro does not compile %s from a clone", project.Title)
	case !has(dir, "go.mod"):
		return &project, fmt.Errorf("%s is not the top of a clone of %s: it has no go.mod", dir, project.Title)
	default:
		return &project, nil
	}
}

func newCheckout(dir string, always ...string) *gittree.Repository {
	return &gittree.Repository{Dir: dir, Always: always, Unrelated: isOurs}
}

// isOurs reports whether a file or a folder is a case, a run's output or the workspace's file. Changing one neither
// makes the working tree dirty nor has it built again.
func isOurs(file string) bool {
	if name := filepath.Base(file); name == WorkspaceFile || name == WorkspaceSchemaFile || isRunFolder(file) {
		return true
	}
	data, _ := os.ReadFile(filepath.Join(file, FileName)) // Most folders have none.
	return strings.Contains(textfile.Lenient(data), "kuberepro/v1")
}
