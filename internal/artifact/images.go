package artifact

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kuberepro/kuberepro/clusters"
	"github.com/kuberepro/kuberepro/internal/artifact/image"
	"github.com/kuberepro/kuberepro/internal/artifact/internal/build"
	"github.com/kuberepro/kuberepro/internal/base/proc"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
)

// clusterImages returns a builder for recipes that all projects share: the node, the control plane and the stand-ins.
// It gets the programs of Kubernetes only if one of the recipes has any.
func (s Supplier) clusterImages(
	ctx context.Context, release kubernetesRelease, recipes []catalog.Recipe,
) (images imageBuilder, err error) {
	images = imageBuilder{
		supplier:  s,
		roots:     s.Catalog.Images.Roots,
		files:     clusters.FS,
		variables: strings.NewReplacer("${kubernetes}", release.version),
	}
	if !slices.ContainsFunc(recipes, s.hasKubernetesProgram) {
		return images, nil
	}
	if images.programs, err = s.kubernetesPrograms(ctx, release); err != nil {
		return images, err
	}
	coreDNS, err := coreDNSVersion(ctx, images.programs["kubeadm"], release.version)
	images.variables = strings.NewReplacer("${kubernetes}", release.version, "${coredns}", coreDNS)
	return images, err
}

func (s Supplier) hasKubernetesProgram(recipe catalog.Recipe) bool {
	for _, name := range recipe.Programs {
		if _, shared := s.Catalog.Images.Programs[name]; !shared {
			return true
		}
	}
	return false
}

// standInsFor returns the recipes of the stand-ins and the add-ons that match any of the image references.
func (s Supplier) standInsFor(refs ...string) []catalog.Recipe {
	standIns := slices.Clone(s.Catalog.Images.StandIns)
	for i := range standIns {
		standIns[i].StandIn = true
	}
	return slices.DeleteFunc(append(standIns, s.Catalog.Images.Addons...), func(recipe catalog.Recipe) bool {
		return !slices.ContainsFunc(refs, func(ref string) bool { return image.Matches(recipe.Names, ref) })
	})
}

// StandIn builds the image that replaces ref under source build, on a cluster of the given Kubernetes version.
// It reports false, and builds nothing, if no recipe matches ref.
func (s Supplier) StandIn(ctx context.Context, kubernetes, ref string) (image.Spec, bool, error) {
	recipes := s.standInsFor(ref)
	if len(recipes) == 0 {
		return image.Spec{}, false, nil
	}
	release, err := s.kubernetesRelease(kubernetes)
	if err != nil {
		return image.Spec{}, false, err
	}
	images, err := s.clusterImages(ctx, release, recipes)
	if err != nil {
		return image.Spec{}, false, err
	}
	spec, err := images.build(ctx, recipes[0])
	if err != nil {
		return image.Spec{}, false, err
	}
	return spec, true, nil
}

// addCluster adds the stand-ins that the request names, and the node and the control plane if it needs them.
func (s Supplier) addCluster(ctx context.Context, supplies *Supplies, r Request, release kubernetesRelease) error {
	recipes := s.standInsFor(r.Images...)
	if s.needsNode(r) {
		recipes = slices.Concat(s.Catalog.Images.ControlPlane, []catalog.Recipe{release.Etcd}, recipes)
	}
	images, err := s.clusterImages(ctx, release, recipes)
	if err != nil {
		return err
	}
	if s.needsNode(r) {
		node := s.Catalog.Images.Node
		node.Names, node.About = []string{"localhost/kuberepro/node:v${kubernetes}"}, release.About
		if supplies.Node, err = images.build(ctx, node); err != nil {
			return err
		}
		supplies.BuiltNode, supplies.KubeadmPatches = true, release.KubeadmPatches
		supplies.Substitutions = append(supplies.Substitutions, *supplies.Node.Substitution)
	}
	return images.add(ctx, supplies, recipes)
}

// compile is Builder.Compile. A release that we have not pinned was never known to compile, so its failure to is not
// the harness's.
func (s Supplier) compile(
	ctx context.Context, module *build.Module, title string, pinned bool,
) (programs build.Programs, manifests string, err error) {
	programs, manifests, err = s.Builder.Compile(ctx, module)
	if _, failed := errors.AsType[*proc.Error](err); failed && !pinned && ctx.Err() == nil {
		err = unavailableModule(title + " does not build from its Go module: " + proc.Tail(proc.Stderr(err), 3))
	}
	return programs, manifests, err
}

// addProgram gets the programs of one version of a project, and adds its images and manifests. The module is nil for a
// project that is not compiled from pins.
func (s Supplier) addProgram(
	ctx context.Context, supplies *Supplies, project *catalog.Project, version string, module *build.Module,
) error {
	known, err := project.Resolve(version)
	if err != nil {
		return err
	}
	var programs build.Programs
	var manifests string
	if name := project.Build.Program; name != "" {
		source := s.Catalog.Images.Programs[name]
		source.Version = version
		programs, err = s.program(ctx, name, source)
	} else {
		programs, manifests, err = s.compile(ctx, module, project.Title+" "+version, known.Like == "")
	}
	if err != nil {
		return err
	}
	release := supplies.Releases[version]
	release.ManifestsDir = cmp.Or(release.ManifestsDir, manifests)
	supplies.Releases[version] = release
	return s.addImagesOf(ctx, supplies, project, known, programs)
}

// addImagesOf puts the programs of one version of a project into its images.
func (s Supplier) addImagesOf(
	ctx context.Context, supplies *Supplies, project *catalog.Project, known catalog.Version, programs build.Programs,
) error {
	roots := maps.Clone(s.Catalog.Images.Roots)
	maps.Copy(roots, project.Build.Roots)
	tools, variables := map[string]string{"version": known.Version}, []string{}
	maps.Copy(tools, project.Build.Tools)
	maps.Copy(tools, known.Tools)
	for name, value := range tools {
		variables = append(variables, "${"+name+"}", value)
	}
	images := imageBuilder{
		supplier:  s,
		roots:     roots,
		files:     project.Files,
		programs:  programs,
		variables: strings.NewReplacer(variables...),
	}
	recipes := slices.Clone(project.Build.Images)
	for i, recipe := range recipes {
		if len(known.Env) > 0 && len(recipe.Programs) > 0 {
			recipes[i].Env = slices.Concat(recipe.Env, known.Env)
			recipes[i].About += fmt.Sprintf("; with %s, since %s", strings.Join(known.Env, " "), known.Why)
		}
	}
	return images.add(ctx, supplies, recipes)
}
