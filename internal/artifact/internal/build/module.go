package build

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"

	"github.com/kuberepro/kuberepro/internal/artifact/cache"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
)

// Install compiles one program in a copy of its module, whose own go.mod and go.sum pin all that it depends on.
func (b Builder) Install(ctx context.Context, name string, p catalog.Program) (Programs, error) {
	release := p.Module + "@v" + p.Version
	inputs := append([]string{name, release, p.Package, fmt.Sprint(p.Omit), runtime.GOARCH}, withoutInlining...)
	key := cache.Key{Kind: "programs", Label: name + " " + p.Version, Inputs: inputs}
	dir, err := b.Cache.Ensure(ctx, key, func(dir, scratch string) error {
		b.Progress("compiling " + key.Label)
		c, err := b.ofRelease(ctx, nil, scratch)
		if err != nil {
			return err
		}
		if _, err := c.goCmd("mod", "download", release).Run(ctx); err != nil {
			return err
		}
		source, err := c.goCmd("list", "-m", "-f", "{{.Dir}}", release).Run(ctx)
		if err != nil {
			return err
		}
		copied := filepath.Join(scratch, "source")
		if err := os.CopyFS(copied, os.DirFS(source)); err != nil {
			return err
		}
		for file, pattern := range p.Omit {
			if err := omitLines(filepath.Join(copied, file), pattern); err != nil {
				return err
			}
		}
		// Releases from before Go 1.23 may link to the standard library's private names, which it has since refused.
		const flags = "-ldflags=-s -w -checklinkname=0"
		build := []string{"build", "-C", copied, flags, "-o", filepath.Join(dir, "bin", name)}
		_, err = c.goCmd(slices.Concat(build, withoutInlining, []string{"./" + p.Package})...).Run(ctx)
		return err
	})
	if err != nil {
		return nil, err
	}
	return programsIn(dir, key)
}

func omitLines(file, pattern string) error {
	lines, err := regexp.Compile(`(?m)^.*(` + pattern + `).*\n`)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	return os.WriteFile(file, lines.ReplaceAll(data, nil), 0o644)
}
