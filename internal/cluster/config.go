package cluster

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"sigs.k8s.io/kind/pkg/apis/config/v1alpha4"
	"sigs.k8s.io/yaml"

	"github.com/kuberepro/kuberepro/clusters"
)

// DefaultProfile has one node.
const DefaultProfile = "single"

// sealMounts says where each file of clusters/seal goes in a node. The seal is mounted, not built
// into the image, so that it is the same on any node image.
var sealMounts = [][2]string{
	{"kuberepro-seal.service", "/etc/systemd/system/kuberepro-seal.service"},
	{"kuberepro-mirror.socket", "/etc/systemd/system/kuberepro-mirror.socket"},
	{"kuberepro-mirror.service", "/etc/systemd/system/kuberepro-mirror.service"},
	{"requires.conf", "/etc/systemd/system/containerd.service.d/kuberepro.conf"},
	{"requires.conf", "/etc/systemd/system/kubelet.service.d/kuberepro.conf"},
	{"hosts.toml", "/etc/containerd/certs.d/_default/hosts.toml"},
}

// LoadProfile reads a kind profile, with the settings that a built node needs.
func LoadProfile(profile string) (*v1alpha4.Cluster, error) {
	config := &v1alpha4.Cluster{}
	for _, file := range []string{"built-node.yaml", "profiles/" + profile + ".yaml"} {
		data, err := clusters.FS.ReadFile(file)
		if err != nil {
			return nil, fmt.Errorf("unknown cluster profile %q", profile)
		}
		patches := config.KubeadmConfigPatches
		config.KubeadmConfigPatches = nil
		if err := yaml.UnmarshalStrict(data, config); err != nil {
			return nil, fmt.Errorf("clusters/%s: %w", file, err)
		}
		config.KubeadmConfigPatches = append(patches, config.KubeadmConfigPatches...)
	}
	return config, nil
}

// ProfileText gives a profile as it is written, for kind's own node images.
func ProfileText(profile string) string {
	data, _ := clusters.FS.ReadFile("profiles/" + profile + ".yaml") // LoadProfile reports one that is missing
	return string(data)
}

// Stage does what Create does before it calls kind, and gives the configuration for the kind command.
// Call Delete afterwards.
func (c *Cluster) Stage(ctx context.Context) ([]byte, error) {
	config, err := c.kindConfig()
	if err != nil {
		return nil, err
	}
	if err := c.serveMirror(ctx); err != nil {
		return nil, err
	}
	return yaml.Marshal(config)
}

// shared is the folder that the nodes see as /kuberepro.
func (c *Cluster) shared() string { return filepath.Join(c.Dir, "node") }

// kindConfig lays out the shared folder, and gives the profile with the seal mounted in every node.
func (c *Cluster) kindConfig() (*v1alpha4.Cluster, error) {
	config, err := LoadProfile(c.Profile)
	if err != nil {
		return nil, err
	}
	seal, err := fs.Sub(clusters.FS, "seal")
	if err != nil {
		return nil, err
	}
	peers := filepath.Join(c.shared(), "peers")
	if err := errors.Join(
		os.Mkdir(c.Dir, 0o700), os.CopyFS(c.shared(), seal), os.Mkdir(peers, 0o755),
		os.WriteFile(filepath.Join(c.shared(), "node-count"), []byte(strconv.Itoa(len(config.Nodes))), 0o644),
	); err != nil {
		return nil, err
	}

	mounts := []v1alpha4.Mount{
		{HostPath: c.shared(), ContainerPath: "/kuberepro", Readonly: true},
		{HostPath: peers, ContainerPath: "/kuberepro/peers"},
	}
	for _, mount := range sealMounts {
		mounts = append(mounts, v1alpha4.Mount{HostPath: filepath.Join(c.shared(), mount[0]), ContainerPath: mount[1], Readonly: true})
	}
	for i := range config.Nodes {
		config.Nodes[i].ExtraMounts = append(config.Nodes[i].ExtraMounts, mounts...)
	}
	return config, c.tune(config)
}
