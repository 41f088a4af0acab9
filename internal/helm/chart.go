package helm

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chart/loader"
)

// Chart is a chart in a folder.
type Chart struct {
	Dir     string `json:"dir"`
	Version string `json:"version,omitempty"` // if set, it replaces the version in Chart.yaml
}

func (c Chart) load() (*chart.Chart, error) {
	loaded, err := loader.LoadDir(c.Dir)
	if err != nil {
		return nil, fmt.Errorf("not a chart: %w", err)
	}
	loaded.Metadata.Version = cmp.Or(c.Version, loaded.Metadata.Version)
	return loaded, nil
}

// Contents is what Helm reads of a chart's folder.
type Contents struct {
	Version string
	Digest  string            // of Files
	Files   map[string][]byte // by path, without those that .helmignore leaves out
}

// Read loads the chart.
func (c Chart) Read() (Contents, error) {
	loaded, err := c.load()
	if err != nil {
		return Contents{}, err
	}
	contents := Contents{Version: loaded.Metadata.Version, Files: map[string][]byte{}}
	slices.SortFunc(loaded.Raw, func(a, b *chart.File) int { return cmp.Compare(a.Name, b.Name) })
	hash := sha256.New()
	for _, file := range loaded.Raw {
		contents.Files[file.Name] = file.Data
		fmt.Fprintf(hash, "%x  %s\n", sha256.Sum256(file.Data), file.Name)
	}
	contents.Digest = fmt.Sprintf("sha256:%x", hash.Sum(nil))
	return contents, nil
}
