package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	masterminds "github.com/Masterminds/semver/v3"

	"github.com/kuberepro/kuberepro/internal/base/gittree"
	"github.com/kuberepro/kuberepro/internal/base/semver"
	"github.com/kuberepro/kuberepro/internal/base/suggest"
)

// Project is a folder of fixtures/projects.
type Project struct {
	Name      string     `json:"-"`
	Files     fs.FS      `json:"-"`
	Title     string     `json:"title"`
	Chart     ChartRepo  `json:"chart"`
	Manifests *Manifests `json:"manifests"`
	StandIns  []string   `json:"standIns"` // the common images that the project runs
	Build     *GoBuild   `json:"build"`
	Command   *Command   `json:"command"`
	Versions  []Version  `json:"versions"`
	// ServesIngresses is set for an ingress controller, whose cases need no add-on for that.
	ServesIngresses bool `json:"servesIngresses"`
	// BugReport is the headings of upstream's template for bug reports.
	BugReport Template `json:"bugReport"`
	Own       *Own     `json:"-"`
	// Namespace is where a project of a workspace is installed. It is empty for any other project.
	Namespace string `json:"-"`
	// Checkout is the clone that versions from git are built from. Own.Address is then a path in it.
	Checkout *gittree.Repository `json:"-"`
	Images   []OwnImage          `json:"-"`
}

// Command is a project that is a program for the command line, and is not installed in the cluster.
type Command struct {
	Default string `json:"default"` // the version for cases about other projects
	Git     string `json:"git"`     // the repository whose tags are its releases
	Conda   string `json:"conda"`   // its package, for source build
	Main    string `json:"main"`    // its Go package, for a version from git
	// Archive is the URL of upstream's .tar.gz, which may hold ${version} and ${arch}. Its digest is beside it, with
	// the further ending .sha256.
	Archive string `json:"archive"`
}

// Own is the source of a project that a case folder or a workspace defines. It is not used for a chart in git.
type Own struct {
	// Address is a URL, or a path in the project's Files. It may hold ${version}.
	Address string
	IsChart bool // a folder or an archive; otherwise it is one file of manifests
}

// IsURL reports whether it has to be downloaded.
func (o Own) IsURL() bool {
	return strings.HasPrefix(o.Address, "https://") || strings.HasPrefix(o.Address, "http://")
}

// ChartRepo is the location of a chart. That is either a folder in git, where ${chart} in Ref stands for the chart's
// version, or a name in a Helm repository or an OCI registry. Its fields are part of cache keys.
type ChartRepo struct {
	Git  string `json:"git"`
	Ref  string `json:"ref"`
	Path string `json:"path"`

	Repository string `json:"repository"` // https://… or oci://…
	Name       string `json:"name"`
}

// OCI returns the chart's repository in a registry, if that is where it is.
func (c ChartRepo) OCI() (repository string, ok bool) {
	repository, ok = strings.CutPrefix(c.Repository, "oci://")
	return strings.TrimSuffix(repository, "/") + "/" + c.Name, ok
}

// GoBuild says how source `build` compiles a project, from pins/VERSION.mod and pins/VERSION.sum.
type GoBuild struct {
	// Program names one of Images.Programs, which is taken at the project's version. The project then has no pins.
	Program string `json:"program"`
	// VersionStamp holds the arguments of -ldflags -X, separated by spaces, and may hold ${version} and ${minor}. If
	// one starts with a slash or a dot, the module's path is put before it.
	VersionStamp string          `json:"versionStamp"`
	Restore      Restore         `json:"restore"`
	Roots        map[string]Root `json:"roots"`
	Images       []Recipe        `json:"images"`
	// Tools gives a value to the variables in the versions of Images.Programs.
	Tools map[string]string `json:"tools"`
	// Inline is for programs whose own speed is worth a longer compilation.
	Inline bool `json:"-"`
}

// Restore lists the links and files that a module needs to compile, but that its archive leaves out.
type Restore struct {
	Links map[string]string `json:"links"`
	Files map[string]string `json:"files"`
}

// Version is one release of a project.
type Version struct {
	Version string `json:"version"`
	Program string `json:"program"` // if it differs from the version
	Chart   *Chart `json:"chart"`
	// Kubernetes is the range that upstream supports or tests the release on. It is empty if upstream names none.
	Kubernetes string `json:"kubernetes"`
	// Resources replace the project's usual ones, and Patches are added to the project's.
	Resources []string `json:"resources"`
	Patches   []string `json:"patches"`
	// Env is what the built images of this version need beyond their recipes, and Why is the reason.
	Env []string `json:"env"`
	Why string   `json:"why"`
	// Tools replace those of the project's build.
	Tools map[string]string `json:"tools"`
	// Like is set only for a release that the project does not list, and names the nearest listed one.
	Like string `json:"-"`
}

// Chart is the chart of one release.
type Chart struct {
	ChartRepo        // where it differs from the project's
	Version   string `json:"version"`
	Digest    string `json:"digest"`  // of the files that Helm loads; an import must match it, if there is one
	Reduced   string `json:"reduced"` // the folder of our own chart that can stand in for it
}

// validate finds what is missing or misnamed before a build runs into it.
func (p *Project) validate(shared map[string]Root) error {
	if p.Title == "" || len(p.Versions) == 0 || p.Manifests == nil && p.Chart == (ChartRepo{}) && p.Command == nil {
		return errors.New("a project needs a title, versions, and manifests, a chart or a command")
	}
	for _, v := range p.Versions {
		if _, err := masterminds.StrictNewVersion(v.Version); err != nil {
			return fmt.Errorf("version %q must have three numbers and no v", v.Version)
		}
		if err := semver.ValidateRange(v.Kubernetes); err != nil {
			return err
		}
	}
	if err := p.BugReport.Validate(); err != nil {
		return err
	}
	if p.Manifests != nil {
		if err := semver.ValidateRange(p.Manifests.ServerSide); err != nil {
			return err
		}
	}
	if p.Build == nil {
		return nil
	}
	roots := slices.AppendSeq(slices.Collect(maps.Keys(shared)), maps.Keys(p.Build.Roots))
	for _, recipe := range p.Build.Images {
		if len(recipe.Names) == 0 {
			return errors.New("an image has no name")
		}
		if !slices.Contains(roots, recipe.Root) {
			return suggest.Unknown("root", recipe.Root, roots)
		}
	}
	return nil
}

// IsCompiled reports whether the project's programs are compiled from pins, or from a clone.
func (p *Project) IsCompiled() bool { return p != nil && p.Build != nil && p.Build.Program == "" }

// CanBuild reports whether source build can supply a listed version, once its chart is in the cache.
func (p *Project) CanBuild(v Version) bool {
	if p.IsCompiled() {
		return hasPins(p.Files, v.Version)
	}
	return v.Chart == nil || v.Chart.Digest != ""
}

func hasPins(files fs.FS, version string) bool {
	_, err := fs.Stat(files, "pins/"+version+".mod")
	return err == nil
}

// ProgramVersion is the version of the program that the release installs.
func (v Version) ProgramVersion() string { return cmp.Or(v.Program, v.Version) }

// Find finds a version, written with or without a v.
func (p *Project) Find(version string) (Version, error) {
	version = strings.TrimPrefix(version, "v")
	for _, v := range p.Versions {
		if v.Version == version {
			return v, nil
		}
	}
	return Version{}, suggest.Unknown(p.Name+" version", version, p.VersionNames())
}

// Resolve is like Find, but also accepts a version X.Y.Z that the project does not list. Such a release is installed in
// the same way as the nearest older one that is listed. A project with a checkout also has worktree and git:REF.
func (p *Project) Resolve(version string) (Version, error) {
	if gittree.IsName(version) {
		return Version{Version: version}, p.checkHasCheckout(version)
	}
	listed, err := p.Find(version)
	if err == nil {
		return listed, nil
	}
	version = strings.TrimPrefix(version, "v")
	switch _, invalid := masterminds.StrictNewVersion(version); {
	case invalid != nil && p.FromGit(version):
		return Version{}, fmt.Errorf("unknown %s version %q; write worktree, git:%[2]s, or a release such as 1.2.0",
			p.Name, version)
	case invalid != nil:
		return Version{}, err
	case p.FromGit(version):
		return Version{Version: version}, nil
	case len(p.Versions) == 0: // It is a workspace's, and no case has given it any.
		return Version{Version: version, Like: version, Chart: &Chart{Version: version}}, nil
	}
	like, _ := p.Find(semver.Nearest(p.VersionNames(), version))
	unlisted := Version{
		Version: version, Like: like.Version,
		Resources: like.Resources, Env: like.Env, Why: like.Why, Tools: like.Tools,
	}
	versionedByChart := like.Chart != nil && like.Chart.Version == like.Version && p.Build == nil
	if versionedByChart {
		unlisted.Chart = &Chart{ChartRepo: like.Chart.ChartRepo, Version: version}
	}
	return unlisted, nil
}

// VersionNames lists the known versions.
func (p *Project) VersionNames() []string {
	var names []string
	for _, v := range p.Versions {
		names = append(names, v.Version)
	}
	return names
}

// ManifestsOf returns how a release installs without a chart, or nil if it cannot.
func (p *Project) ManifestsOf(v Version) *Manifests {
	if p.Manifests == nil {
		return nil
	}
	own := *p.Manifests
	own.Patches = slices.Concat(own.Patches, v.Patches)
	if len(v.Resources) > 0 {
		own.Resources = v.Resources
	}
	return &own
}

// Upstream returns the location of a release's chart.
func (p *Project) Upstream(chart Chart) ChartRepo {
	if chart.Repository != "" {
		return chart.ChartRepo
	}
	if p.Chart.Repository != "" && chart.Git == "" {
		return p.Chart
	}
	return ChartRepo{
		Git:  cmp.Or(chart.Git, p.Chart.Git),
		Ref:  strings.ReplaceAll(cmp.Or(chart.Ref, p.Chart.Ref), "${chart}", chart.Version),
		Path: cmp.Or(chart.Path, p.Chart.Path),
	}
}
