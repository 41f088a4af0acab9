package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"reflect"
	"slices"
	"strings"

	"sigs.k8s.io/kind/pkg/apis/config/v1alpha4"
	"sigs.k8s.io/yaml"

	"github.com/kuberepro/kuberepro/clusters"
	"github.com/kuberepro/kuberepro/internal/base/suggest"
)

const maxNodes = 8

// Profile returns a file of clusters/profiles, by its name without the extension. The default is a single node.
func Profile(name string) (string, error) {
	data, err := clusters.FS.ReadFile("profiles/" + cmp.Or(name, "single") + ".yaml")
	if err != nil {
		files, _ := fs.Glob(clusters.FS, "profiles/*.yaml")
		for i, file := range files {
			files[i] = strings.TrimSuffix(path.Base(file), ".yaml")
		}
		return "", suggest.Unknown("cluster profile", name, files)
	}
	return string(data), nil
}

// ValidateProfile rejects a kind configuration that would reach the host, or that a sealed cluster does not support.
func ValidateProfile(text string) error {
	var config v1alpha4.Cluster
	if err := yaml.UnmarshalStrict([]byte(text), &config); err != nil {
		return err
	}
	var errs []error
	refuse := func(present bool, what string) {
		if present {
			errs = append(errs, errors.New("a case's kind configuration cannot have "+what))
		}
	}
	controlPlanes := 0
	for _, node := range config.Nodes {
		refuse(len(node.ExtraMounts) > 0, "extraMounts, which would read the host's files")
		refuse(len(node.ExtraPortMappings) > 0, "extraPortMappings; an http check needs none")
		refuse(node.Image != "", "an image; the case's Kubernetes versions choose it")
		if node.Role != v1alpha4.WorkerRole {
			controlPlanes++
		}
	}
	refuse(config.Name != "", "a name")
	refuse(len(config.Nodes) > 0 && controlPlanes != 1, "any number of control planes but one")
	refuse(len(config.Nodes) > maxNodes, fmt.Sprint("more than ", maxNodes, " nodes"))
	config.Networking.KubeProxyMode, config.Networking.ServiceSubnet = "", ""
	hasOtherNetworking := !reflect.DeepEqual(config.Networking, v1alpha4.Networking{})
	refuse(hasOtherNetworking, "any networking but kubeProxyMode and serviceSubnet")
	return errors.Join(errs...)
}

// loadProfile parses a kind configuration, on top of the settings that an official or a built node image needs.
func loadProfile(text string, official bool) (*v1alpha4.Cluster, error) {
	settingsFile := "built-node.yaml"
	if official {
		settingsFile = "official-node.yaml"
	}
	settings, err := clusters.FS.ReadFile(settingsFile)
	config := &v1alpha4.Cluster{}
	if err := errors.Join(err, ValidateProfile(text), yaml.UnmarshalStrict(settings, config)); err != nil {
		return nil, err
	}
	// Unmarshalling replaces a list, so the settings' patches are set aside and then put before the profile's.
	kubeadm, containerd := config.KubeadmConfigPatches, config.ContainerdConfigPatches
	config.KubeadmConfigPatches, config.ContainerdConfigPatches = nil, nil
	if err := yaml.UnmarshalStrict([]byte(text), config); err != nil {
		return nil, err
	}
	config.KubeadmConfigPatches = slices.Concat(kubeadm, config.KubeadmConfigPatches)
	config.ContainerdConfigPatches = slices.Concat(containerd, config.ContainerdConfigPatches)
	if len(config.Nodes) == 0 {
		config.Nodes = []v1alpha4.Node{{Role: v1alpha4.ControlPlaneRole}}
	}
	return config, nil
}

// patchesKubeadm reports whether a valid kind configuration has patches for kubeadm.
func patchesKubeadm(text string) bool {
	var config v1alpha4.Cluster
	_ = yaml.Unmarshal([]byte(text), &config)
	patches := len(config.KubeadmConfigPatches) + len(config.KubeadmConfigPatchesJSON6902)
	for _, node := range config.Nodes {
		patches += len(node.KubeadmConfigPatches) + len(node.KubeadmConfigPatchesJSON6902)
	}
	return patches > 0
}
