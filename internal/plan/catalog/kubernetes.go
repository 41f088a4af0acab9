package catalog

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kuberepro/kuberepro/clusters"
	"github.com/kuberepro/kuberepro/internal/base/semver"
)

// CondaRelease is a version of a program, and conda-forge's build of it by architecture, if there is one.
type CondaRelease struct {
	Version string            `json:"version"`
	Conda   map[string]string `json:"conda"`
}

// NodeImage returns the name of kind's official image of a Kubernetes version.
func NodeImage(version string) string { return "docker.io/kindest/node:v" + version }

// KubernetesVersions lists the patch release that each minor version of Kubernetes stands for.
func (c *Catalog) KubernetesVersions() (versions []string) {
	for _, release := range c.Kubernetes {
		versions = append(versions, release.Version)
	}
	return versions
}

// BuildableKubernetes lists those of KubernetesVersions that conda-forge has or that have pins.
func (c *Catalog) BuildableKubernetes() (versions []string) {
	for _, release := range c.Kubernetes {
		if len(release.Conda) > 0 || hasPins(clusters.FS, release.Version) {
			versions = append(versions, release.Version)
		}
	}
	return semver.Sort(versions)
}

// DefaultKubernetes returns the newest Kubernetes version that every source can supply without compiling it.
func (c *Catalog) DefaultKubernetes() (newest string) {
	for _, release := range c.Kubernetes {
		if len(release.Conda) > 0 && (newest == "" || semver.Compare(release.Version, newest) > 0) {
			newest = release.Version
		}
	}
	return newest
}

// oldestKubernetes is the oldest minor version that cells can run on.
const oldestKubernetes = "1.21"

// kubernetesRelease matches the whole version of a release or a pre-release, such as 1.34.1 or 1.38.0-alpha.2.
var kubernetesRelease = regexp.MustCompile(`^1\.[1-9]\d\.(0|[1-9]\d*)(-(alpha|beta|rc)(\.\d+)+)?$`)

// FindKubernetes is ListedKubernetes, but also takes any release that the catalog does not list.
func (c *Catalog) FindKubernetes(version string) (CondaRelease, error) {
	release, err := c.ListedKubernetes(version)
	wanted := strings.TrimPrefix(version, "v")
	if err != nil && kubernetesRelease.MatchString(wanted) && semver.Satisfies(wanted, ">="+oldestKubernetes) {
		return CondaRelease{Version: wanted}, nil
	}
	return release, err
}

// ListedKubernetes finds a version, written with or without a v. A minor version means its listed patch release, and
// "latest" means the newest of all.
func (c *Catalog) ListedKubernetes(version string) (CondaRelease, error) {
	wanted := strings.TrimPrefix(version, "v")
	var matches []CondaRelease
	for _, release := range c.Kubernetes {
		isPatchOfWanted := strings.Count(wanted, ".") == 1 && strings.HasPrefix(release.Version, wanted+".")
		if wanted == Latest || release.Version == wanted || isPatchOfWanted {
			matches = append(matches, release)
		}
	}
	if len(matches) == 0 {
		newest := slices.MaxFunc(c.KubernetesVersions(), semver.Compare)
		return CondaRelease{}, fmt.Errorf(
			"unknown Kubernetes version %q; write a minor version from %s to %s, or a release such as %s",
			wanted, oldestKubernetes, newest[:strings.LastIndex(newest, ".")], newest)
	}
	return slices.MaxFunc(matches, func(a, b CondaRelease) int { return semver.Compare(a.Version, b.Version) }), nil
}

// CanBuildOn reports whether source build makes clusters on a host.
func (c *Catalog) CanBuildOn(system, architecture string) bool {
	isPackaged := func(release CondaRelease) bool { return release.Conda[architecture] != "" }
	return system == "linux" && slices.ContainsFunc(c.Kubernetes, isPackaged)
}

// UpgradePath returns the releases that an upgrade goes through: one of each minor version between, and the target.
// It is empty unless the target is the newer one.
func (c *Catalog) UpgradePath(from, to string) (path []string) {
	if semver.Compare(from, to) >= 0 {
		return nil
	}
	for _, version := range c.KubernetesVersions() {
		if semver.Satisfies(version, ">"+semver.Minor(from)+", <"+semver.Minor(to)) {
			path = append(path, version)
		}
	}
	return append(path, to)
}
