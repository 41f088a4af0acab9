package cluster

import (
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/kind/pkg/apis/config/v1alpha4"
	"sigs.k8s.io/yaml"

	"github.com/kuberepro/kuberepro/clusters"
	"github.com/kuberepro/kuberepro/internal/base/semver"
	"github.com/kuberepro/kuberepro/pkg/result"
)

// Tuning is an entry of clusters/tuned/tunings.yaml.
type Tuning struct {
	About        string            `json:"about"`
	Kubernetes   string            `json:"kubernetes"`  // the range of versions that get it
	BuiltOnly    bool              `json:"builtOnly"`   // an official node does not get it
	ForCgroupV1  bool              `json:"forCgroupV1"` // it is not for speed: a host with cgroup v1 needs it
	Patches      []string          `json:"patches"`
	Mounts       map[string]string `json:"mounts"`
	SharesLayers bool              `json:"sharesLayers"`
	Layers       *SharedLayers     `json:"layers,omitempty"` // set with SharesLayers, once they are unpacked
	FromTemplate bool              `json:"fromTemplate"`
	Cache        string            `json:"cache,omitempty"` // set with FromTemplate, to the cache's folder
}

// Traits are what decides a cluster's tunings.
type Traits struct {
	Kubernetes string
	Official   bool // as in Spec
	Stock      bool // it gets no tuning for speed
	CgroupV1   bool
	Profile    string // as in Spec
}

// TuningsFor lists the tunings of a cluster.
func TuningsFor(traits Traits) ([]Tuning, error) {
	var all []Tuning
	data, err := clusters.FS.ReadFile("tuned/tunings.yaml")
	if err := errors.Join(err, yaml.UnmarshalStrict(data, &all)); err != nil {
		return nil, fmt.Errorf("reading the tunings: %w", err)
	}
	return slices.DeleteFunc(all, func(t Tuning) bool {
		wanted := !traits.Stock
		if t.ForCgroupV1 {
			wanted = traits.CgroupV1
		} else if t.FromTemplate && patchesKubeadm(traits.Profile) {
			wanted = false // A patch may move or rename what a template is made of.
		}
		return !wanted || (traits.Official && t.BuiltOnly) || !semver.Satisfies(traits.Kubernetes, t.Kubernetes)
	}), nil
}

// Substitutions returns tunings as a result lists them.
func Substitutions(tunings []Tuning) (listed []result.Substitution) {
	for _, tuning := range tunings {
		why := "for speed, "
		if tuning.ForCgroupV1 {
			why = "since the host has cgroup v1, "
		}
		listed = append(listed, result.Substitution{Kind: result.Tuning, Detail: why + tuning.About})
	}
	return listed
}

// applyTunings adds the tunings to a profile. The profile's own patches come later, so they take precedence.
func (c *Cluster) applyTunings(config *v1alpha4.Cluster, own files) error {
	for _, tuning := range c.spec.Tunings {
		config.KubeadmConfigPatches = slices.Concat(tuning.Patches, config.KubeadmConfigPatches)
		for target, name := range tuning.Mounts {
			data, err := clusters.FS.ReadFile("tuned/" + name)
			if err != nil {
				return err
			}
			own[target] = string(data)
		}
		if layers := tuning.Layers; layers != nil {
			own[layerList] = layers.List
			volume := v1alpha4.Mount{HostPath: layers.Dir, ContainerPath: "/kuberepro-layers", Readonly: true}
			for i := range config.Nodes {
				config.Nodes[i].ExtraMounts = append(config.Nodes[i].ExtraMounts, volume)
			}
		}
	}
	return nil
}
