package artifact

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/google/go-containerregistry/pkg/v1/mutate"

	"github.com/kuberepro/kuberepro/internal/artifact/cache"
	"github.com/kuberepro/kuberepro/internal/artifact/image"
	"github.com/kuberepro/kuberepro/internal/base/semver"
	"github.com/kuberepro/kuberepro/pkg/result"
)

// NodePrograms are the files of a node that an upgrade replaces.
var NodePrograms = []string{"usr/bin/kubeadm", "usr/bin/kubectl", "usr/bin/kubelet"}

// Upgrade is a release that a cluster can be upgraded to.
type Upgrade struct {
	Kubernetes string `json:"kubernetes"`
	Archive    string `json:"archive"` // the path of a tar file with its NodePrograms
}

var notInAName = regexp.MustCompile(`\W`)

// ImageVariable names the environment variable that replaces the release's node image in a script.
func (u Upgrade) ImageVariable() string {
	return "NODE_IMAGE_" + notInAName.ReplaceAllString(u.Kubernetes, "_")
}

// addUpgrades adds each release on the way to those that the cell upgrades to.
func (s Supplier) addUpgrades(ctx context.Context, supplies *Supplies, r Request) error {
	var versions []string
	for _, written := range r.Upgrades {
		if written == semver.Minor(r.Cell.Kubernetes) { // The cluster is there, whatever its patch.
			continue
		}
		target, err := s.Catalog.FindKubernetes(written)
		if err != nil {
			return err
		}
		versions = append(versions, s.Catalog.UpgradePath(r.Cell.Kubernetes, target.Version)...)
	}
	s.OwnNode = nil
	for _, version := range semver.Sort(versions) {
		part, err := s.gatherPart(ctx, supplies, Request{Cell: result.Cell{Kubernetes: version}})
		if err != nil {
			return err
		}
		archive, err := s.nodePrograms(ctx, part.Node, version)
		if err != nil {
			return err
		}
		supplies.Upgrades = append(supplies.Upgrades, Upgrade{Kubernetes: version, Archive: archive})
	}
	if len(versions) > 0 {
		supplies.substitute(result.Emulation, "kubeadm upgrades the cluster in place: "+
			"no node is drained or replaced, and etcd and containerd stay as they are")
	}
	return nil
}

// nodePrograms copies the NodePrograms of a node image into an archive, and returns its path.
func (s Supplier) nodePrograms(ctx context.Context, node image.Spec, version string) (string, error) {
	const name = "programs.tar"
	img, errImage := node.Image()
	digest, err := node.Digest()
	if err := errors.Join(errImage, err); err != nil {
		return "", err
	}
	key := cache.Key{Kind: "upgrade", Label: "the node's programs of Kubernetes " + version, Inputs: []string{digest}}
	dir, err := s.Builder.Cache.Ensure(ctx, key, func(dir, _ string) error {
		file, err := os.Create(filepath.Join(dir, name))
		if err != nil {
			return err
		}
		flattened := mutate.Extract(img)
		defer flattened.Close()
		return errors.Join(copyNodePrograms(tar.NewWriter(file), tar.NewReader(flattened)), file.Close())
	})
	return filepath.Join(dir, name), err
}

func copyNodePrograms(to *tar.Writer, from *tar.Reader) error {
	for left := len(NodePrograms); left > 0; {
		header, err := from.Next()
		if err != nil {
			return fmt.Errorf("looking for %v in the node image: %w", NodePrograms, err)
		}
		if header.Name = path.Join("/", header.Name)[1:]; !slices.Contains(NodePrograms, header.Name) {
			continue
		}
		left--
		if err := to.WriteHeader(header); err != nil {
			return err
		}
		if _, err := io.Copy(to, from); err != nil {
			return err
		}
	}
	return to.Close()
}
