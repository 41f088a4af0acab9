package artifact

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/kuberepro/kuberepro/internal/artifact/image"
	"github.com/kuberepro/kuberepro/internal/artifact/internal/build"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
	"github.com/kuberepro/kuberepro/pkg/result"
)

const searchPath = "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

// imageBuilder builds images from recipes. It holds everything that the recipes of one file can refer to.
type imageBuilder struct {
	supplier  Supplier
	roots     map[string]catalog.Root
	files     fs.FS
	programs  build.Programs
	variables *strings.Replacer
}

func (b imageBuilder) add(ctx context.Context, supplies *Supplies, recipes []catalog.Recipe) error {
	for _, recipe := range recipes {
		spec, err := b.build(ctx, recipe)
		if err != nil {
			return err
		}
		supplies.Images = append(supplies.Images, spec)
	}
	return nil
}

func (b imageBuilder) build(ctx context.Context, recipe catalog.Recipe) (image.Spec, error) {
	spec := image.Spec{Config: v1.Config{
		Entrypoint: recipe.Entrypoint,
		Cmd:        recipe.Cmd,
		User:       recipe.User,
		WorkingDir: recipe.WorkDir,
		Env:        recipe.Env,
	}, Lacks: recipe.Lacks}
	if !slices.ContainsFunc(recipe.Env, func(entry string) bool { return strings.HasPrefix(entry, "PATH=") }) {
		spec.Config.Env = append([]string{searchPath}, recipe.Env...)
	}
	for _, name := range recipe.Names {
		spec.Names = append(spec.Names, b.variables.Replace(name))
	}
	if recipe.About != "" {
		detail := b.variables.Replace(recipe.About)
		if len(recipe.Lacks) > 0 {
			detail += "; it lacks " + strings.Join(recipe.Lacks, ", ")
		}
		spec.Substitution = &result.Substitution{Kind: result.RebuiltImage, Detail: detail}
		if recipe.StandIn {
			spec.Substitution.Kind = result.StandInImage
		}
	}
	recipe.Files = maps.Clone(recipe.Files)
	for path, text := range recipe.Files {
		recipe.Files[path] = b.variables.Replace(text)
	}

	root, ok := b.roots[recipe.Root]
	if !ok {
		return spec, fmt.Errorf("the recipe for %s names the unknown root %q", spec.Names[0], recipe.Root)
	}
	bottom, err := b.supplier.Builder.Root(ctx, recipe.Root, root)
	if err != nil {
		return spec, err
	}
	spec.Layers = []image.Layer{bottom}
	programs, err := b.programsOf(ctx, recipe)
	if err != nil {
		return spec, err
	}
	top, adds, err := b.supplier.Builder.Layer(ctx, spec.Names[0], recipe, b.files, programs)
	if adds {
		spec.Layers = append(spec.Layers, top)
	}
	for i := range spec.Layers {
		spec.Layers[i].Additive = true
	}
	return spec, err
}

// programsOf returns the builder's own programs, and those of the catalog that the recipe names.
func (b imageBuilder) programsOf(ctx context.Context, recipe catalog.Recipe) (build.Programs, error) {
	programs := build.Programs{}
	maps.Copy(programs, b.programs)
	for _, name := range recipe.Programs {
		_, own := b.programs[name]
		if source, shared := b.supplier.Catalog.Images.Programs[name]; shared && !own {
			source.Version = b.variables.Replace(source.Version)
			made, err := b.supplier.program(ctx, name, source)
			if err != nil {
				return nil, err
			}
			programs[name] = made[name]
		}
	}
	return programs, nil
}
