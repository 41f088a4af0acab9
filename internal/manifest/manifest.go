// Package manifest renders upstream's release manifests, with kustomize where they need it.
package manifest

import (
	"fmt"
	"io/fs"
	"path"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/yaml"
)

// Set is some of the manifests in a folder, and the changes to make to them.
type Set struct {
	Files     fs.FS
	Resources []string // files, or folders with a kustomization
	Retag     []string // images that get Tag
	Tag       string
	Patches   []string // strategic merge patches; one that matches nothing is an error
}

// Plain reports whether the set is a single file with no changes.
func (s Set) Plain() bool {
	return len(s.Resources) == 1 && len(s.Retag)+len(s.Patches) == 0 && path.Ext(s.Resources[0]) == ".yaml"
}

// Kustomization is the kustomization.yaml that renders the set, if upstream's files are in the folder.
func (s Set) Kustomization(folder string) ([]byte, error) {
	var top types.Kustomization
	for _, resource := range s.Resources {
		top.Resources = append(top.Resources, path.Join(folder, resource))
	}
	for _, image := range s.Retag {
		top.Images = append(top.Images, types.Image{Name: image, NewTag: s.Tag})
	}
	for _, patch := range s.Patches {
		top.Patches = append(top.Patches, types.Patch{Patch: patch})
	}
	return yaml.Marshal(top)
}

// Render gives the manifests as one YAML stream. A plain set is given as it is.
func (s Set) Render() ([]byte, error) {
	if s.Plain() {
		return fs.ReadFile(s.Files, s.Resources[0])
	}

	const upstream = "upstream"
	memory := filesys.MakeFsInMemory()
	err := fs.WalkDir(s.Files, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		data, err := fs.ReadFile(s.Files, name)
		if err != nil {
			return err
		}
		return memory.WriteFile(path.Join("/", upstream, name), data)
	})
	if err != nil {
		return nil, err
	}

	data, err := s.Kustomization(upstream)
	if err != nil {
		return nil, err
	}
	if err := memory.WriteFile("/kustomization.yaml", data); err != nil {
		return nil, err
	}

	options := krusty.MakeDefaultOptions()
	options.Reorder = krusty.ReorderOptionLegacy // as the kustomize command does: accounts and CRDs before their users
	resources, err := krusty.MakeKustomizer(options).Run(memory, "/")
	if err != nil {
		return nil, fmt.Errorf("kustomize: %w", err)
	}
	return resources.AsYaml()
}
