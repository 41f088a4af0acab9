package build

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/kuberepro/kuberepro/internal/artifact/cache"
	"github.com/kuberepro/kuberepro/internal/base/gittree"
	"github.com/kuberepro/kuberepro/internal/base/proc"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
)

// Source is a tree that things are built from. Its files are written out only for what the cache lacks, and afresh for
// each such thing, since a build may change them.
type Source struct {
	*gittree.Tree
	Label string

	dir string
}

// Exported returns the folder that the files are written to, if they have been.
func (s *Source) Exported() string { return s.dir }

// Close removes that folder.
func (s *Source) Close() error { return os.RemoveAll(s.dir) }

func (s *Source) export(ctx context.Context) (err error) {
	if s.dir == "" {
		// It is not in the cache's folder, where the go command might find a go.work or a repository above it.
		if s.dir, err = os.MkdirTemp("", "kuberepro-source-"); err != nil {
			return err
		}
	}
	return errors.Join(os.RemoveAll(s.dir), os.Mkdir(s.dir, 0o700), s.Export(ctx, s.dir))
}

// FromSource returns a cache entry that is named by the tree's content and by the inputs.
func (b Builder) FromSource(
	ctx context.Context, s *Source, kind string, inputs []string, build func(dir, source, scratch string) error,
) (string, error) {
	key := cache.Key{Kind: kind, Label: s.Label, Inputs: append([]string{s.Digest(), runtime.GOARCH}, inputs...)}
	return b.Cache.Ensure(ctx, key, func(dir, scratch string) error {
		if err := s.export(ctx); err != nil {
			return err
		}
		return build(dir, s.dir, scratch)
	})
}

// CompileSource compiles main packages of a tree, whose paths start at a folder in it. The stamp is as in
// catalog.GoBuild. If prepare is set, it may first change the files.
func (b Builder) CompileSource(
	ctx context.Context, s *Source, folder string, packages []string, stamp string, prepare func(source string) error,
) (Programs, error) {
	inputs := slices.Concat([]string{folder, stamp}, packages, sourceFlags)
	dir, err := b.FromSource(ctx, s, "programs", inputs, func(dir, source, scratch string) error {
		b.Progress("compiling " + s.Label)
		if prepare != nil {
			if err := prepare(source); err != nil {
				return err
			}
		}
		var errs []error
		for _, name := range packages {
			errs = append(errs, compileIn(ctx, filepath.Join(source, folder, name), source, stamp, dir, scratch))
		}
		return errors.Join(errs...)
	})
	if err != nil {
		return nil, err
	}
	programs, err := programsIn(dir, cache.Key{})
	for name, program := range programs { // Many trees give the same program, and so the same layer.
		data, errRead := os.ReadFile(program.Path)
		program.Origin, err = fmt.Sprintf("%x", sha256.Sum256(data)), errors.Join(err, errRead)
		programs[name] = program
	}
	return programs, err
}

// sourceFlags leaves it to the module whether it is vendored.
var sourceFlags = goFlags[1:]

// compileIn runs in the package's own folder, so that go finds its module wherever that is.
func compileIn(ctx context.Context, folder, source, stamp, dir, scratch string) error {
	if _, err := os.Stat(folder); err != nil {
		return fmt.Errorf("this version has no folder %s", folder)
	}
	mod, _ := os.ReadFile(filepath.Join(source, "go.mod")) // Only a stamp needs it.
	build := []string{"build", "-C", folder, ldflags(modfile.ModulePath(mod), stamp), "-o", dir + "/bin/"}
	cmd := compilation{dir: scratch}.goCmd(slices.Concat(build, sourceFlags, []string{"."})...)
	cmd.Env = append(cmd.Env, "GOWORK=") // The tree's own go.work counts.
	if _, err := cmd.Run(ctx); err != nil {
		return outputOf(ctx, "go build", err)
	}
	return nil
}

// outputOf makes an error of what a failed build printed.
func outputOf(ctx context.Context, what string, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	const lines = 40
	if failed, ok := errors.AsType[*proc.Error](err); ok && failed.ExitCode > 0 {
		return fmt.Errorf("%s ended with exit code %d:\n%s", what, failed.ExitCode, proc.Tail(failed.Stderr, lines))
	}
	return err
}

// CompileProject compiles a tree of a built-in project: the programs that its nearest release has.
func (b Builder) CompileProject(
	ctx context.Context, s *Source, project *catalog.Project, version string,
) (Programs, error) {
	like, err := nearestPins(project, s.CountsAs)
	if err != nil {
		return nil, err
	}
	restore := func(source string) (err error) {
		for name, text := range project.Build.Restore.Files { // These are made by a build of the web UI.
			file := filepath.Join(source, name)
			if _, missing := os.Stat(file); errors.Is(missing, fs.ErrNotExist) {
				err = errors.Join(err, os.MkdirAll(path.Dir(file), 0o755), os.WriteFile(file, []byte(text), 0o644))
			}
		}
		return err
	}
	stamp := strings.ReplaceAll(project.Build.VersionStamp, "${version}", version)
	return b.CompileSource(ctx, s, ".", like.tools, stamp, restore)
}
