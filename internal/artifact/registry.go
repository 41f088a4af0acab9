package artifact

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kuberepro/kuberepro/internal/artifact/cache"
	"github.com/kuberepro/kuberepro/internal/artifact/image"
	"github.com/kuberepro/kuberepro/internal/artifact/internal/gitsource"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
)

// addOfficial is Gather for source registry. It adds kind's node image and upstream's manifests, and pulls the images
// that the cell is known to need into the cache. The mirror pulls any other image when a node asks for it.
func (s Supplier) addOfficial(ctx context.Context, supplies *Supplies, r Request) error {
	var err error
	var needed []string
	var likely []string
	if !r.part {
		likely = slices.Clone(smallCommonImages)
	}
	for _, ref := range r.Images {
		likely = append(likely, strings.ReplaceAll(ref, "${version}", r.Cell.Version))
	}
	for _, version := range r.Versions {
		release := supplies.Releases[version]
		if release.Manifests != nil && release.ManifestsDir == "" && release.Chart == nil {
			if release.ManifestsDir, err = s.manifests(ctx, r.Project, version); err != nil {
				return err
			}
			supplies.Releases[version] = release
		}
		needed = append(needed, programImages(r.Project, version)...)
		likely = append(likely, imagesInManifests(release)...)
	}

	if s.needsNode(r) {
		if supplies.Node, err = s.officialNode(ctx, r.Cell.Kubernetes); err != nil {
			return err
		}
	}
	for _, ref := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(needed, likely)))) {
		overrides := func(local image.Spec) bool { return image.Matches(local.Names, ref) }
		if !image.Exact(ref) || slices.ContainsFunc(slices.Concat(s.Local, supplies.Images), overrides) {
			continue
		}
		if !slices.Contains(needed, ref) {
			s.Builder.Progress("pulling " + ref)
			s.Registries.Prefetch(ctx, ref)
		} else if _, err := s.pull(ctx, ref); err != nil {
			return err
		}
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	supplies.Registries = &s.Registries.Settings
	return nil
}

func (s Supplier) pull(ctx context.Context, ref string) (image.Spec, error) {
	s.Builder.Progress("pulling " + ref)
	spec, err := s.Registries.Image(ctx, ref)
	if err != nil {
		return spec, unavailableIfAbsent(fmt.Errorf("pulling %s: %w", ref, err))
	}
	return spec, nil
}

// programImages returns the images of a release that source `build` would compile.
func programImages(project *catalog.Project, version string) (refs []string) {
	if project.Build == nil {
		return nil
	}
	for _, recipe := range project.Build.Images {
		if !recipe.StandIn {
			refs = append(refs, strings.ReplaceAll(recipe.Names[0], "${version}", version))
		}
	}
	return refs
}

// imagesInManifests returns the images that a release's plain manifests name, except those that get another tag.
func imagesInManifests(release Release) (refs []string) {
	if release.ManifestsDir == "" {
		return nil
	}
	for _, resource := range release.Manifests.Resources {
		data, _ := os.ReadFile(filepath.Join(release.ManifestsDir, resource)) // A kustomization is a folder.
		refs = append(refs, image.NamedIn(string(data))...)
	}
	return slices.DeleteFunc(refs, func(ref string) bool { return image.Matches(release.Manifests.Retag, ref) })
}

// manifests downloads the manifests folder of a release's tag into the cache, and returns its path.
func (s Supplier) manifests(ctx context.Context, project *catalog.Project, version string) (string, error) {
	key := cache.Key{
		Kind:   "manifests",
		Label:  project.Title + " " + version,
		Inputs: []string{project.Manifests.Git, version},
	}
	return s.Builder.Cache.Ensure(ctx, key, func(dir, scratch string) error {
		s.Builder.Progress("downloading the manifests of " + key.Label)
		tree, err := gitsource.Checkout(ctx, project.Manifests.Git, "v"+version, project.Manifests.Path(), scratch)
		if err != nil {
			return cmp.Or(context.Cause(ctx), unavailableIfAbsent(err))
		}
		return copyFiles(tree, project.Manifests.Path(), dir)
	})
}

// copyFiles copies a folder of a tree into dir. A link is copied as the file that it leads to, if that is in the tree.
func copyFiles(tree, folder, dir string) error {
	root, err := os.OpenRoot(tree)
	if err != nil {
		return err
	}
	defer root.Close()
	return fs.WalkDir(root.FS(), folder, func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		data, err := root.ReadFile(name)
		if err != nil && !d.Type().IsRegular() {
			return nil
		}
		file := filepath.Join(dir, strings.TrimPrefix(name, folder))
		return errors.Join(err, os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, data, 0o644))
	})
}
