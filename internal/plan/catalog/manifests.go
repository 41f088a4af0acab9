package catalog

import (
	"cmp"
	"strings"

	"github.com/kuberepro/kuberepro/internal/base/semver"
)

// Manifests says how a project installs without a chart.
type Manifests struct {
	Git       string   `json:"git"`    // the repository whose tag vVERSION is a release
	Folder    string   `json:"folder"` // of the manifests, if its name is not "manifests"
	Namespace string   `json:"namespace"`
	Resources []string `json:"resources"` // files or kustomizations, in that folder
	Retag     []string `json:"retag"`     // images that those files name with a tag such as "latest"
	Tag       string   `json:"tag"`       // of a release's images, if it is not v${version}
	// ServerSide is the range of versions whose manifests kubectl can apply only server-side.
	ServerSide string   `json:"serverSide"`
	Patches    []string `json:"patches"` // strategic merge patches that every install gets
	// Ours is set if upstream's repository has no manifests, and the folder is beside project.yaml. It says what they
	// are, for the list of substitutions.
	Ours string `json:"ours"`
}

// Path returns the folder of the manifests.
func (m Manifests) Path() string { return cmp.Or(m.Folder, "manifests") }

// ImageTag returns the tag of a version's images.
func (m Manifests) ImageTag(version string) string {
	return strings.ReplaceAll(cmp.Or(m.Tag, "v${version}"), "${version}", version)
}

// NeedServerSide reports whether a version's manifests must be applied server-side.
func (m Manifests) NeedServerSide(version string) bool {
	return m.ServerSide != "" && semver.Satisfies(version, m.ServerSide)
}
