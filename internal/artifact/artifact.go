// Package artifact gathers what a cell needs before its cluster is made: images, manifests and charts.
package artifact

import (
	"cmp"

	"github.com/kuberepro/kuberepro/internal/artifact/image"
	"github.com/kuberepro/kuberepro/internal/artifact/pull"
	"github.com/kuberepro/kuberepro/internal/cluster/helm"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
	"github.com/kuberepro/kuberepro/pkg/result"
)

// Request is what a cell asks for.
type Request struct {
	Cell     result.Cell
	Project  *catalog.Project  // nil for a case about Kubernetes itself
	Versions []string          // the versions of the project that the cell's steps install
	Images   []string          // the images that the case's files name
	StandIns map[string]string // the images to serve in place of others, by the name that pods ask for
	Others   []result.ProjectVersion
	Upgrades []string // the Kubernetes versions that the cluster is upgraded to
	Addons   []string // those that the case itself needs

	part bool // it is for a part of a cell, whose node comes from another request
}

// Supplies holds the artifacts of one cell. It is plain data, so that it can be sent to a worker.
type Supplies struct {
	Node          image.Spec            `json:"node"`
	Images        []image.Spec          `json:"images"`
	Releases      map[string]Release    `json:"releases"` // by ReleaseKey
	Substitutions []result.Substitution `json:"substitutions"`
	Addons        []string              `json:"addons,omitempty"`   // that the case or its projects need
	Upgrades      []Upgrade             `json:"upgrades,omitempty"` // the oldest first
	// BuiltNode says that Node is from source build, and not made as kind makes its nodes.
	BuiltNode      bool     `json:"builtNode,omitempty"`
	OwnNode        bool     `json:"ownNode,omitempty"`        // Node is the user's
	KubeadmPatches []string `json:"kubeadmPatches,omitempty"` // what the control plane's images need
	// Registries is set with source registry, and says where to pull any image that is not in Images.
	Registries *pull.Settings `json:"registries,omitempty"`
}

func (s *Supplies) substitute(kind result.SubstitutionKind, detail string) {
	s.Substitutions = append(s.Substitutions, result.Substitution{Kind: kind, Detail: detail})
}

// ReleaseKey identifies a release among a cell's supplies. That of the cell's own project is its version alone.
func ReleaseKey(cell result.Cell, project, version string) string {
	if project == "" || project == cell.Project {
		return cmp.Or(version, cell.Version)
	}
	return project + " " + version
}

// Release is one version of the project, ready to install.
type Release struct {
	Chart           *helm.Chart        `json:"chart,omitempty"`
	ChartVersion    string             `json:"chartVersion,omitempty"`
	ChartDigest     string             `json:"chartDigest,omitempty"` // only for upstream's own chart
	ChartRepo       catalog.ChartRepo  `json:"chartRepo"`
	ChartValues     string             `json:"chartValues,omitempty"` // YAML that a case's own values override
	Program         string             `json:"program"`
	Manifests       *catalog.Manifests `json:"manifests,omitempty"`
	ManifestsDir    string             `json:"manifestsDir,omitempty"`
	ManifestsDigest string             `json:"manifestsDigest,omitempty"` // if they were downloaded
	Own             *OwnRelease        `json:"own,omitempty"`
	Project         string             `json:"project,omitempty"` // empty for the cell's own
	Command         *catalog.Command   `json:"command,omitempty"`
	Executable      string             `json:"executable,omitempty"` // of a Command
	Source          *Source            `json:"source,omitempty"`     // if it was built from a checkout
}

// HasOurManifests reports whether its manifests come with kuberepro, and not from upstream.
func (r Release) HasOurManifests() bool { return r.Manifests != nil && r.Manifests.Ours != "" }

// OwnRelease is where a release of a case folder's own project came from.
type OwnRelease struct {
	Address string   `json:"address"`
	Files   []string `json:"files,omitempty"` // paths in the case folder; empty if the address is a URL
}

// Source says how a release was built from a checkout. It has no path of this machine.
type Source struct {
	Commit string `json:"commit"`
	Dirty  bool   `json:"dirty"`
	Prefix string `json:"prefix"` // the workspace's folder in the repository
	// Path is that of the chart or the manifests, from Prefix on.
	Path   string             `json:"path"`
	Images []catalog.OwnImage `json:"images"` // a built-in project's have only their names
}
