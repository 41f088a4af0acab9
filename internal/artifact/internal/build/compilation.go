package build

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/kuberepro/kuberepro/internal/base/proc"
)

// compilation builds one module in a scratch folder.
type compilation struct {
	*Module
	dir      string
	caches   []string // the variables that name Go's caches; without them it has the user's own
	progress func(string)
}

// ofRelease returns a compilation whose modules and compiled packages last only as long as the run. They are many
// times the size of the programs. A module that the user already has is taken from there, and not downloaded.
func (b Builder) ofRelease(ctx context.Context, m *Module, dir string) (compilation, error) {
	c := compilation{Module: m, dir: dir, progress: b.Progress}
	proxies, err := c.goCmd("env", "GOPROXY").Run(ctx)
	if err != nil {
		return c, err
	}
	modules, err := c.goCmd("env", "GOMODCACHE").Run(ctx)
	own := url.URL{Scheme: "file", Path: filepath.Join(modules, "cache", "download")}
	c.caches = []string{
		"GOCACHE=" + filepath.Join(b.Cache.GoCaches(), "build"),
		"GOMODCACHE=" + filepath.Join(b.Cache.GoCaches(), "modules"),
		"GOFLAGS=-modcacherw",
		"GOPROXY=" + own.String() + "," + proxies,
	}
	return c, err
}

// goCmd returns a go command with the lowest priority, so that it gives way to kuberepro's workers. It still slows
// clusters down where Linux shares the processors by cgroup or by login, because a priority counts only within each.
func (c compilation) goCmd(args ...string) proc.Cmd {
	return proc.Cmd{
		Args: append([]string{"nice", "-n", "19", "go"}, args...),
		Dir:  c.dir,
		Env: append([]string{
			"CGO_ENABLED=0",
			"GOOS=linux",
			"GOARCH=" + runtime.GOARCH,
			"GOWORK=off",
			"GOGC=400",
			"GOTMPDIR=" + c.dir,
		}, c.caches...),
	}
}

func (c compilation) writePins() error {
	return errors.Join(
		os.WriteFile(filepath.Join(c.dir, "go.mod"), c.mod, 0o644),
		os.WriteFile(filepath.Join(c.dir, "go.sum"), c.sum, 0o644),
	)
}

// prepare lays out the pins as a module, and returns the folder of the project's source.
func (c compilation) prepare(ctx context.Context) (string, error) {
	c.progress("downloading " + c.key.Label)
	if err := c.writePins(); err != nil {
		return "", err
	}
	if _, err := c.goCmd("mod", "download", c.path).Run(ctx); err != nil {
		return "", err
	}
	source, err := c.goCmd("list", "-mod=readonly", "-m", "-f", "{{.Dir}}", c.path).Run(ctx)
	restore := c.build.Restore
	if err != nil || len(restore.Links)+len(restore.Files) == 0 {
		return source, err
	}

	// Other builds share the module cache, so what is missing goes into a copy.
	copied := filepath.Join(c.dir, "source")
	err = os.CopyFS(copied, os.DirFS(source))
	for link, target := range restore.Links {
		err = errors.Join(err, os.Symlink(target, filepath.Join(copied, link)))
	}
	for name, text := range restore.Files {
		file := filepath.Join(copied, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text), 0o644))
	}
	if err != nil {
		return "", err
	}
	_, err = c.goCmd("mod", "edit", "-replace="+c.path+"=./source").Run(ctx)
	return source, err
}

func (c compilation) compile(ctx context.Context, bin string) error {
	list := []string{"list", "-deps", "-f", "{{if .Stale}}{{.ImportPath}}{{end}}"}
	stale, err := c.goCmd(slices.Concat(list, c.flags, []string{"tool"})...).Run(ctx)
	if err != nil {
		return err
	}
	packages, done := strings.Fields(stale), 0
	c.progress("compiling " + c.key.Label)
	build := []string{"build", "-v", ldflags(c.path, c.stamp), "-o", bin + "/"}
	cmd := c.goCmd(slices.Concat(build, c.flags, []string{"tool"})...)
	cmd.OnLine = func(line string) {
		if slices.Contains(packages, line) {
			done++
			c.progress(fmt.Sprintf("compiling %s: %d of %d packages", c.key.Label, done, len(packages)))
		}
	}
	_, err = cmd.Run(ctx)
	return err
}

// ldflags returns the flag that strips a program and stamps it. See catalog.GoBuild.
func ldflags(module, stamps string) string {
	flag := "-ldflags=-s -w"
	for stamp := range strings.FieldsSeq(stamps) {
		if strings.IndexAny(stamp, "/.") == 0 {
			stamp = module + stamp
		}
		flag += " -X " + stamp
	}
	return flag
}
