package catalog

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	gomodule "golang.org/x/mod/module"

	"github.com/kuberepro/kuberepro/internal/base/gittree"
)

// Local is what the user adds to the catalog. It is plain data, from which a worker makes the same catalog.
type Local struct {
	Dir       string            `json:"dir,omitempty"`       // of the workspace
	Workspace []byte            `json:"workspace,omitempty"` // its file, as it was read
	Checkouts map[string]string `json:"checkouts,omitempty"` // folders, by the name of a built-in project
	Images    []string          `json:"images,omitempty"`    // the names that --image supplies
}

// OwnImage says how an image of a workspace's project is made. It has one of Go, Dockerfile and Command. Its paths
// start at the workspace's folder.
type OwnImage struct {
	Name string // without a tag

	Go, Path, Base, User string
	Dockerfile, Context  string
	Command              []string
}

// ProgramPath returns where the image of a Go package has its program.
func (i OwnImage) ProgramPath() string { return cmp.Or(i.Path, "/"+path.Base(i.Name)) }

// NonRoot is the user of the distroless images that Go programs are commonly shipped in.
const NonRoot = "65532:65532"

// UserOrDefault returns the user that the image of a Go package runs as.
func (i OwnImage) UserOrDefault() string { return cmp.Or(i.User, NonRoot) }

// FromGit reports whether a version is built from the project's checkout. Every version of a workspace's project is.
func (p *Project) FromGit(version string) bool {
	return p != nil && p.Checkout != nil && (p.Own != nil || gittree.IsName(version))
}

func (p *Project) checkHasCheckout(version string) error {
	switch {
	case p.Checkout != nil:
		return nil
	case p.IsCompiled() || p.Command != nil:
		return fmt.Errorf("the version %s needs a clone of %s; give it with --checkout %s=DIR",
			version, p.Title, p.Name)
	default:
		return fmt.Errorf("%s has no version %s: only a project whose files are in a workspace is built from git",
			p.Name, version)
	}
}

// ImageNames lists the images that are built from the project's source, without tags.
func (p *Project) ImageNames() (names []string) {
	for _, own := range p.Images {
		names = append(names, own.Name)
	}
	if p.Build == nil {
		return names
	}
	for _, recipe := range p.Build.Images {
		if name, _, _ := strings.Cut(recipe.Names[0], ":"); !recipe.StandIn {
			names = append(names, name)
		}
	}
	return names
}

// ProjectOfModule returns the name of the built-in project that a Go module is, or "".
func (c *Catalog) ProjectOfModule(module string) string {
	base, _, _ := gomodule.SplitPathVersion(module)
	for name, project := range c.Projects {
		if (project.IsCompiled() || project.Command != nil) && path.Base(base) == name {
			return name
		}
	}
	return ""
}
