package build

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	gosemver "golang.org/x/mod/semver"

	"github.com/kuberepro/kuberepro/internal/artifact/cache"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
)

// Debug information takes a tenth of the compile time, and nothing here reads it.
var goFlags = []string{"-mod=readonly", "-buildvcs=false", "-trimpath", "-gcflags=all=-dwarf=false"}

// withoutInlining is for all that is not Kubernetes, whose programs spend less time running than being compiled.
// The standard library, which has the runtime, is compiled as ever.
var withoutInlining = append(slices.Clip(goFlags), "-gcflags=all=-dwarf=false -l", "-gcflags=std=-dwarf=false")

// Module is one release of a Go project, as its pins describe it.
type Module struct {
	key      cache.Key
	path     string
	tools    []string // its main packages, relative to path
	stamp    string
	flags    []string
	mod, sum []byte
	requires int
	build    catalog.GoBuild

	manifests string // the module's folder of them, if the project is installed from one
}

// ReadPins reads the pins of a release. The error wraps fs.ErrNotExist if it has none.
func ReadPins(project *catalog.Project, version string) (*Module, error) {
	_, minor, _ := strings.Cut(gosemver.MajorMinor("v"+version), ".")
	m := &Module{
		stamp: strings.NewReplacer("${version}", version, "${minor}", minor).Replace(project.Build.VersionStamp),
		flags: withoutInlining,
		build: *project.Build,
	}
	if project.Manifests != nil && project.Manifests.Ours == "" {
		m.manifests = project.Manifests.Path()
	}
	if project.Build.Inline {
		m.flags = goFlags
	}
	var errMod, errSum error
	m.mod, errMod = fs.ReadFile(project.Files, "pins/"+version+".mod")
	m.sum, errSum = fs.ReadFile(project.Files, "pins/"+version+".sum")
	if err := errors.Join(errMod, errSum); err != nil {
		return nil, err
	}
	pins, err := modfile.Parse(version+".mod", m.mod, nil)
	if err != nil {
		return nil, err
	}
	for _, required := range pins.Require {
		isInside := func(tool *modfile.Tool) bool { return strings.HasPrefix(tool.Path, required.Mod.Path+"/") }
		if slices.ContainsFunc(pins.Tool, isInside) && required.Mod.Version == "v"+version {
			m.path = required.Mod.Path
		}
	}
	if m.path == "" {
		return nil, fmt.Errorf("the pins of %s %s name no tool of that version", project.Name, version)
	}
	for _, tool := range pins.Tool {
		m.tools = append(m.tools, strings.TrimPrefix(tool.Path, m.path+"/"))
	}
	m.requires = len(pins.Require)
	m.key = cache.Key{Kind: "programs", Label: project.Title + " " + version, Inputs: append([]string{
		string(m.mod), string(m.sum), m.stamp, fmt.Sprint(m.build.Restore), runtime.GOARCH,
	}, m.flags...)}
	return m, nil
}

// Cost ranks modules by how long they will take to compile: the number of dependencies, or 0 if cached.
func (b Builder) Cost(m *Module) int {
	if _, cached := b.Cache.Lookup(m.key); cached {
		return 0
	}
	return m.requires
}

// Compile returns a module's programs, and the folder of the manifests that were released with them.
func (b Builder) Compile(ctx context.Context, m *Module) (programs Programs, manifests string, err error) {
	dir, err := b.Cache.Ensure(ctx, m.key, func(dir, scratch string) error {
		c, err := b.ofRelease(ctx, m, scratch)
		if err != nil {
			return err
		}
		source, err := c.prepare(ctx)
		if err != nil {
			return err
		}
		if err := c.compile(ctx, filepath.Join(dir, "bin")); err != nil || m.manifests == "" {
			return err
		}
		return os.CopyFS(filepath.Join(dir, "manifests"), os.DirFS(filepath.Join(source, m.manifests)))
	})
	if err != nil {
		return nil, "", err
	}
	programs, err = programsIn(dir, m.key)
	return programs, filepath.Join(dir, "manifests"), err
}

// Download fetches what compiling the module needs, unless it has been compiled.
func (b Builder) Download(ctx context.Context, m *Module) error {
	if b.Cost(m) == 0 {
		return nil
	}
	dir, err := os.MkdirTemp("", "kuberepro-download-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	c, err := b.ofRelease(ctx, m, dir)
	if err := errors.Join(err, c.writePins()); err != nil {
		return err
	}
	_, err = c.goCmd("list", "-mod=readonly", "-e", "-deps", "tool").Run(ctx)
	return err
}
