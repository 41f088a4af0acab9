package casefile

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"

	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/internal/harness/casefs"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
)

// findProject returns a known project, or the one that the folder defines. After a fault, only its name is of use.
func (l *loader) findProject(p *project, versions []string) *catalog.Project {
	own := &catalog.Project{Name: cmp.Or(p.Name, "unnamed"), Title: p.Name, Files: l.files.ready}
	for _, version := range versions {
		own.Versions = append(own.Versions, catalog.Version{Version: version})
	}
	l.ownNamespace = cmp.Or(p.Namespace, p.Name)
	known, errUnknown := l.known.Project(p.Name)
	switch {
	case len(p.unread) > 0 && (p.Name == "" || p.Chart == nil || len(p.Chart.unread) > 0): // It has been reported.
	case p.Name == "":
		l.faults.add(p.line, "project needs a name")
	case p.Chart == nil && p.Manifests == "":
		if errUnknown == nil {
			return l.knownProject(known, p, own.Versions)
		}
		l.faults.addError(p.line, errUnknown)
	case p.Name == catalog.Helm: // Steps run it. Any other gives way, since a later release may add any name.
		l.faults.add(p.of("name"), "%s is a known project; write only its name, or give yours another", p.Name)
	case harness.Slug(p.Name) != p.Name:
		l.faults.add(p.of("name"), "the name %q must be lower-case words joined by hyphens", p.Name)
	case p.Chart != nil && p.Manifests != "":
		l.faults.add(p.of("manifests"), "a project has a chart or manifests, not both")
	case p.Chart == nil:
		own.Own = l.own(p.of("manifests"), catalog.Own{Address: p.Manifests}, versions)
		own.Manifests = &catalog.Manifests{Namespace: l.ownNamespace}
	case p.Chart.Repository != "":
		l.chartInRepository(own, p.Chart)
	case p.Chart.Name != "":
		l.faults.add(p.Chart.of("name"), "a name is for a chart in a repository; add repository")
	case p.Chart.Git == "" && p.Chart.Path == "":
		l.faults.add(p.of("chart"), "chart needs a folder of the case, a URL, git or repository")
	case p.Chart.Git == "":
		own.Own = l.own(p.Chart.line, catalog.Own{Address: p.Chart.Path, IsChart: true}, versions)
	default:
		l.chartInGit(own, p.Chart)
	}
	return own
}

// knownProject gives a workspace's project the versions of the case, since it has no list of its own.
func (l *loader) knownProject(known *catalog.Project, p *project, versions []catalog.Version) *catalog.Project {
	if known.Namespace == "" {
		return known
	}
	l.ownNamespace = cmp.Or(p.Namespace, known.Namespace)
	withVersions := *known
	withVersions.Versions = versions
	if known.Own == nil {
		versionsAreCharts(&withVersions)
	}
	return &withVersions
}

// own reads every release that the folder has, so that --version finds one that the case does not list.
func (l *loader) own(line int, own catalog.Own, versions []string) *catalog.Own {
	if len(versions) > 1 && !strings.Contains(own.Address, "${version}") {
		l.faults.add(line, "every version would be the same; put ${version} in the address")
	}
	if own.IsURL() {
		return &own
	}
	if own.Address = l.local(line, own.Address); own.Address == "" {
		return &own
	}
	names, _ := fs.Glob(l.files.folder, strings.ReplaceAll(own.Address, "${version}", "[0-9]*"))
	for _, version := range versions {
		names = append(names, strings.ReplaceAll(own.Address, "${version}", version))
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if !own.IsChart {
			l.manifestFile(line, name)
		} else if l.chartFolder(line, name) != "" {
			l.faults.addError(line, casefs.ValidateChart(l.files.ready, name))
		}
	}
	return &own
}

func (l *loader) chartInGit(own *catalog.Project, c *chart) {
	if !(catalog.Own{Address: c.Git}).IsURL() {
		l.faults.add(c.of("git"), "git must be an https:// or http:// URL; copy a local chart into the case's folder")
	}
	if !strings.Contains(c.Ref, "${version}") || strings.HasPrefix(c.Ref, "-") {
		l.faults.add(c.of("ref"), "ref must be a tag with ${version} in it, such as v${version}")
	}
	own.Chart = catalog.ChartRepo{
		Git:  c.Git,
		Ref:  strings.ReplaceAll(c.Ref, "${version}", "${chart}"),
		Path: l.local(c.of("path"), cmp.Or(c.Path, ".")),
	}
	versionsAreCharts(own)
}

func (l *loader) chartInRepository(own *catalog.Project, c *chart) {
	own.Chart = catalog.ChartRepo{Repository: c.Repository, Name: cmp.Or(c.Name, own.Name)}
	if _, oci := own.Chart.OCI(); !oci && !(catalog.Own{Address: c.Repository}).IsURL() {
		l.faults.add(c.of("repository"), "repository must start with https://, http:// or oci://")
	}
	if c.Git+c.Ref+c.Path != "" {
		l.faults.add(c.of("repository"), "a chart in a repository has no git, ref or path; name it with name")
	}
	versionsAreCharts(own)
}

func versionsAreCharts(own *catalog.Project) {
	for i, version := range own.Versions {
		own.Versions[i].Chart = &catalog.Chart{Version: version.Version}
	}
}
