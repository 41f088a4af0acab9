package artifact

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/kuberepro/kuberepro/internal/artifact/internal/build"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
	"github.com/kuberepro/kuberepro/pkg/result"
)

// addFromGit builds those of the request's versions that come from the project's checkout.
func (s Supplier) addFromGit(ctx context.Context, supplies *Supplies, r Request) error {
	// The last answers to every tag, and so its images must come after the others'.
	main := r.Versions[len(r.Versions)-1]
	if r.Project.Name == r.Cell.Project && slices.Contains(r.Versions, r.Cell.Version) {
		main = r.Cell.Version
	}
	others := slices.DeleteFunc(slices.Clone(r.Versions), func(version string) bool { return version == main })
	for _, version := range append(others, main) {
		if !r.Project.FromGit(version) {
			continue
		}
		tree, err := r.Project.Checkout.Tree(ctx, version)
		if err != nil {
			return fmt.Errorf("%s %s: %w", r.Project.Name, version, err)
		}
		files := &build.Source{Tree: tree, Label: r.Project.Title + " " + version}
		b := gitBuild{Supplier: s, project: r.Project, files: files, kubernetes: r.Cell.Kubernetes}
		release, err := b.release(ctx, supplies, version == main)
		if err != nil {
			err = withoutPaths(err, files)
		}
		if err := errors.Join(err, files.Close()); err != nil {
			return err
		}
		supplies.Releases[version] = release
	}
	return nil
}

// withoutPaths keeps the user's folders out of a build's output, which goes into reports.
func withoutPaths(err error, files *build.Source) error {
	if errors.As(err, new(UnavailableError)) {
		return err
	}
	home, _ := os.UserHomeDir()
	text := err.Error()
	for _, folder := range [][2]string{{files.Exported(), "."}, {files.Top(), "."}, {home, "~"}} {
		if len(folder[0]) > 1 {
			text = strings.ReplaceAll(text, folder[0], folder[1])
		}
	}
	return errors.New("the build failed: " + text)
}

// gitBuild builds one version of a project from its checkout.
type gitBuild struct {
	Supplier
	project    *catalog.Project
	files      *build.Source
	kubernetes string
}

func (b gitBuild) release(ctx context.Context, supplies *Supplies, anyTag bool) (release Release, err error) {
	release.Program = b.files.Version()
	release.Source = &Source{Commit: b.files.Commit, Dirty: b.files.Dirty, Prefix: b.files.Prefix}
	switch {
	case b.project.Own != nil:
		err = b.ofWorkspace(ctx, supplies, &release, anyTag)
	case b.project.Command != nil:
		err = b.ofCommand(ctx, &release)
	default:
		err = b.ofBuiltIn(ctx, supplies, &release)
	}
	return release, err
}

func (b gitBuild) ofCommand(ctx context.Context, release *Release) error {
	programs, err := b.Builder.CompileSource(ctx, b.files, ".", []string{b.project.Command.Main}, "", nil)
	release.Command, release.Executable = b.project.Command, programs[b.project.Name].Path
	return err
}

// ofBuiltIn builds a commit of a built-in project in the way of the nearest older release, and gives its images a tag
// of their own. So a case may install a release first, and upgrade to it.
func (b gitBuild) ofBuiltIn(ctx context.Context, supplies *Supplies, release *Release) error {
	like, err := b.project.Resolve(b.files.CountsAs)
	if err != nil {
		return err
	}
	if !strings.Contains(release.Program, "-") { // A tagged commit must not be taken for the release's own image.
		release.Program += "-git"
	}
	like.Version = release.Program
	programs, err := b.Builder.CompileProject(ctx, b.files, b.project, like.Version)
	if err != nil {
		return err
	}
	manifests := b.project.ManifestsOf(like)
	manifests.Retag, manifests.ServerSide = b.project.ImageNames(), ""
	if b.project.Manifests.NeedServerSide(b.files.CountsAs) {
		manifests.ServerSide = "*"
	}
	release.Manifests = manifests
	if release.HasOurManifests() {
		err = b.addOurManifests(ctx, supplies, b.project, release)
	} else {
		release.Source.Path = manifests.Path()
		release.ManifestsDir, err = b.copyFolder(ctx, manifests.Path())
	}
	if err != nil {
		return err
	}
	for _, name := range manifests.Retag {
		release.Source.Images = append(release.Source.Images, catalog.OwnImage{Name: name})
	}
	if b.project.Chart != (catalog.ChartRepo{}) {
		supplies.substitute(result.ReleaseManifests, "the manifests of the checkout in place of a chart")
	}

	first := len(supplies.Images)
	err = b.addImagesOf(ctx, supplies, b.project, like, programs)
	for _, spec := range supplies.Images[first:] {
		if s := spec.Substitution; s != nil {
			s.Detail = strings.Replace(s.Detail, "from its Go module", "from the checkout", 1)
		}
	}
	return err
}

// copyFolder puts a folder of the tree into the cache.
func (b gitBuild) copyFolder(ctx context.Context, folder string) (string, error) {
	return b.Builder.FromSource(ctx, b.files, "manifests", []string{folder}, func(dir, source, _ string) error {
		return copyFiles(source, folder, dir)
	})
}
