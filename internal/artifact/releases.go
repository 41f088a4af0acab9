package artifact

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/kuberepro/kuberepro/internal/artifact/cache"
	"github.com/kuberepro/kuberepro/internal/artifact/charts"
	"github.com/kuberepro/kuberepro/internal/cluster/helm"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
	"github.com/kuberepro/kuberepro/pkg/result"
)

// ChartPolicy says what a project that has a chart is installed from.
type ChartPolicy string

// The policies.
const (
	ChartsAuto     ChartPolicy = "auto"     // upstream's chart if it is available, otherwise the fallback
	ChartsUpstream ChartPolicy = "upstream" // upstream's chart, or the cell is not run
	ChartsFallback ChartPolicy = "fallback" // the reduced chart or the release manifests
)

// downloadTimeout is short, so that a host with no route to upstream soon moves on to the chart's fallback.
const downloadTimeout = 45 * time.Second

// addReleases chooses what each version is installed from. If upstream's chart is not available for one version, all
// versions use their fallback, because an upgrade from one kind to the other would show nothing about upstream.
func (s Supplier) addReleases(
	ctx context.Context, supplies *Supplies, project *catalog.Project, names []string,
) error {
	var versions []catalog.Version
	for _, name := range names {
		version, err := project.Resolve(name)
		if err != nil {
			return err
		}
		versions = append(versions, version)
	}
	upstream, why := s.upstreamCharts(ctx, project, versions)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}

	for _, version := range versions {
		release := Release{Program: version.ProgramVersion(), Manifests: project.ManifestsOf(version)}
		substitute := func(kind result.SubstitutionKind, what string) {
			substitution := result.Substitution{Kind: kind, Detail: what + ": " + why.Error()}
			supplies.Substitutions = append(supplies.Substitutions, substitution)
		}
		switch chart := version.Chart; {
		case project.Chart == catalog.ChartRepo{}:
		case why == nil:
			release.Chart, release.ChartVersion = &helm.Chart{Dir: upstream[version.Version]}, chart.Version
			release.ChartDigest, release.ChartRepo = chart.Digest, project.Upstream(*chart)
			if values, ok := s.chartValues(project, version); ok {
				release.ChartValues = values.text
				supplies.Substitutions = append(supplies.Substitutions, values.substitution(chart.Version))
			}
		case s.Charts != ChartsUpstream && chart != nil && chart.Reduced != "":
			dir, err := s.unpack(ctx, project, chart.Reduced)
			if err != nil {
				return err
			}
			release.Chart, release.ChartVersion = &helm.Chart{Dir: dir, Version: chart.Version}, chart.Version
			release.ChartRepo = project.Upstream(*chart)
			substitute(result.ReducedChart,
				"a small chart of ours with the hook and permissions of chart "+chart.Version)
		case project.Manifests != nil && (s.Charts != ChartsUpstream || !allHaveCharts(versions)):
			substitute(result.ReleaseManifests, "the release manifests of "+version.Version+" in place of a chart")
		case chart == nil:
			return UnavailableError{fmt.Sprintf("%s %s has no known chart", project.Title, version.Version)}
		default:
			return why
		}
		if err := s.addOurManifests(ctx, supplies, project, &release); err != nil {
			return err
		}
		supplies.Releases[version.Version] = release
	}
	return nil
}

// addOurManifests gives a release the manifests that are among its project's own files, if it is installed from those.
func (s Supplier) addOurManifests(
	ctx context.Context, supplies *Supplies, project *catalog.Project, release *Release,
) (err error) {
	if release.HasOurManifests() {
		supplies.substitute(result.Emulation, project.Title+" is installed from "+release.Manifests.Ours)
		release.ManifestsDir, err = s.unpack(ctx, project, release.Manifests.Path())
	}
	return err
}

func (s Supplier) chartsOf(project *catalog.Project) charts.Store {
	return charts.Store{Cache: s.Builder.Cache, Project: project, Registries: s.Registries}
}

func allHaveCharts(versions []catalog.Version) bool {
	for _, version := range versions {
		if version.Chart == nil {
			return false
		}
	}
	return true
}

// upstreamCharts returns the folder of each version's chart, or the reason why one of them is missing. That is an
// UnavailableError unless a download has failed.
func (s Supplier) upstreamCharts(
	ctx context.Context, project *catalog.Project, versions []catalog.Version,
) (dirs map[string]string, why error) {
	if !allHaveCharts(versions) {
		return nil, UnavailableError{"no chart is pinned for one of the versions installed"}
	}
	if s.Charts == ChartsFallback {
		return nil, UnavailableError{"--charts fallback was given"}
	}
	store := s.chartsOf(project)
	dirs = map[string]string{}
	for _, version := range versions {
		dir, ok := store.Find(*version.Chart)
		if !ok && !s.Download {
			if s.Catalog != nil && s.Catalog.Projects[project.Name] == nil {
				return nil, UnavailableError{"chart " + version.Chart.Version +
					" is not in the cache, and source build downloads none; use --source auto"}
			}
			return nil, UnavailableError{fmt.Sprintf("chart %s is not in the cache (see `kuberepro cache import %s`)",
				version.Chart.Version, project.Name)}
		}
		if !ok {
			var err error
			if dir, err = s.download(ctx, store, *version.Chart); err != nil {
				return nil, unavailableIfAbsent(err)
			}
		}
		dirs[version.Version] = dir
	}
	return dirs, nil
}

func (s Supplier) download(ctx context.Context, store charts.Store, chart catalog.Chart) (string, error) {
	timeout := downloadTimeout
	if s.Official { // The network is known to work.
		timeout *= 10
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	s.Builder.Progress("downloading chart " + chart.Version)
	return store.Import(ctx, chart, "")
}

// unpack puts a folder of the project's own files where Helm or kustomize can read it.
func (s Supplier) unpack(ctx context.Context, project *catalog.Project, folder string) (string, error) {
	files, err := fs.Sub(project.Files, folder)
	if err != nil {
		return "", err
	}
	key := cache.Key{Kind: "reduced", Label: project.Title + " " + folder}
	err = fs.WalkDir(files, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		data, err := fs.ReadFile(files, name)
		key.Inputs = append(key.Inputs, name, string(data))
		return err
	})
	if err != nil {
		return "", err
	}
	return s.Builder.Cache.Ensure(ctx, key, func(dir, _ string) error { return os.CopyFS(dir, files) })
}
