package casefile

import (
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kuberepro/kuberepro/internal/base/semver"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

func (l *loader) convert(doc document) scenario.Case {
	l.locate("", doc.place)
	c := scenario.Case{
		Name:       doc.Name,
		Title:      doc.Title,
		Report:     doc.Report,
		Why:        doc.Why,
		Cause:      result.Cause(doc.Cause),
		Reported:   doc.Reported,
		NotCovered: doc.NotCovered,
		Matrix:     l.matrix(doc),
		Expect:     l.verdicts(doc),
		Race:       doc.Race,
		Signatures: doc.Signatures,
		Stock:      doc.Stock,
		Images:     doc.Images,
		Timing:     scenario.Timing{Hold: doc.Hold, Settle: doc.Settle, Within: doc.Within, Timeout: doc.Timeout},
		Files:      l.files.ready,
	}
	c.CauseSignatures, c.Confirm = doc.CauseSignatures, doc.Confirm
	c.Addons, c.MissingImages = l.texts("addons", doc.Addons), doc.MissingImages
	c.StandIns, l.supplied = doc.StandIns, slices.Concat(doc.MissingImages, slices.Collect(maps.Keys(doc.StandIns)))
	if doc.Requires != nil {
		l.locate("requires", doc.Requires.place)
		c.Requires = doc.Requires.Requirements
	}
	for _, detail := range doc.Emulates {
		c.Substitutions = append(c.Substitutions, result.Substitution{Kind: result.Emulation, Detail: detail})
	}
	if doc.Project != nil {
		before := len(l.faults)
		l.project = l.findProject(doc.Project, releasesIn(c.Matrix))
		l.projectFailed = doc.unread["project"] || l.faults[before:].Fatal()
		if l.projectFailed {
			l.project = &catalog.Project{Name: l.project.Name}
		}
		c.Project = l.project.Name
	}
	if doc.unread["hold"] || doc.unread["settle"] || doc.unread["within"] || doc.unread["timeout"] {
		c.Timing = scenario.Timing{Timeout: math.MaxInt64} // Their defaults might not go together.
	}
	c.Profile, c.KindConfig = l.profile(doc)
	c.Setup = l.steps("setup", doc.Setup)
	c.Trigger = l.steps("trigger", doc.Trigger)
	c.Symptom = l.checks("symptom", doc.Symptom)
	c.Healthy = l.checks("healthy", doc.Healthy)
	c.Final = l.checks("final", doc.Final)
	for i, entry := range doc.Fixes {
		c.Fixes = append(c.Fixes, l.fix(harness.Path("fixes").Index(i), entry))
	}
	return c
}

// matrix returns the grid that the case's own versions and kubernetes make, followed by those of also.
func (l *loader) matrix(doc document) (grids []scenario.Grid) {
	add := func(g grid) {
		path := harness.Path("matrix").Index(len(grids))
		l.locate(path, g.place)
		grids = append(grids, scenario.Grid{
			Versions:   l.texts(path.Key("versions"), g.Versions),
			Kubernetes: l.texts(path.Key("kubernetes"), g.Kubernetes),
		})
	}
	add(grid{place: place{line: doc.of("project"), keys: doc.keys}, Versions: doc.Versions, Kubernetes: doc.Kubernetes})
	if doc.Project == nil && len(doc.Also) > 0 {
		l.faults.add(doc.of("also"), "also is for a project's versions; name the project, or use kubernetes")
		return grids
	}
	for _, g := range doc.Also {
		if len(g.Versions) > 0 { // Otherwise the decoder has reported it.
			add(g)
		}
	}
	return grids
}

func (l *loader) texts(path harness.Path, list []text) (values []string) {
	for _, item := range list {
		if len(item.unread) == 0 {
			l.locate(path.Index(len(values)), item.place)
			values = append(values, item.Value)
		}
	}
	return values
}

// releasesIn lists the project's valid versions in order. The validator reports the others.
func releasesIn(matrix []scenario.Grid) (versions []string) {
	for _, g := range matrix {
		for _, written := range g.Versions {
			if version := strings.TrimPrefix(written, "v"); harness.IsRelease(version) {
				versions = append(versions, version)
			}
		}
	}
	return semver.Sort(versions)
}

// profile returns the name of a profile, or the text of the kind configuration that the key names.
func (l *loader) profile(doc document) (name, config string) {
	if filepath.Ext(doc.Profile) == "" {
		return doc.Profile, ""
	}
	l.kindConfigFile = l.yamlFile(doc.of("profile"), doc.Profile)
	if l.kindConfigFile == "" {
		return "", ""
	}
	return "", string(l.files.ready[l.kindConfigFile].Data)
}

func (l *loader) fix(path harness.Path, e fixEntry) scenario.Fix {
	l.locate(path, e.place)
	fix := scenario.Fix{
		Name:       e.Name,
		About:      e.About,
		Kind:       result.FixKind(e.Kind),
		Documented: e.Documented,
		Exists:     l.span(path.Key("exists"), e.Exists),
		Steps:      l.steps(path.Key("steps"), e.Steps),
		InEffect:   l.checks(path.Key("inEffect"), e.InEffect),
		NoTrigger:  e.NoTrigger,
		Improves:   l.checks(path.Key("improves"), e.Improves),
		Inert:      e.Inert,
		Undo:       l.steps(path.Key("undo"), e.Undo),
	}
	for i, o := range e.Expect {
		expected := rule(l, path.Key("expect").Index(i), o.span, result.Outcome(o.Is), o.explanation)
		fix.Expect = append(fix.Expect, expected)
	}
	return fix
}

// verdicts puts expect before affected, so that it can make exceptions to those ranges.
func (l *loader) verdicts(doc document) (rules scenario.Verdicts) {
	const path harness.Path = "expect"
	for i, v := range doc.Expect {
		rules = append(rules, rule(l, path.Index(i), v.span, result.Verdict(v.Is), v.explanation))
	}
	for _, s := range doc.Affected {
		affected := l.span(path.Index(len(rules)), &s)
		rules = append(rules, scenario.Rule[result.Verdict]{Range: affected, Is: result.Reproduced})
	}
	if len(doc.Affected) > 0 {
		rules = append(rules, scenario.Rule[result.Verdict]{Is: result.NotAffected})
	}
	return rules
}

func rule[T result.Verdict | result.Outcome](
	l *loader, path harness.Path, s span, is T, e explanation,
) scenario.Rule[T] {
	// Version 1 of the format lets shows be left out here, and that then means any reason.
	if string(is) == string(result.OtherFailure) && e.Shows == "" {
		e.Shows = "."
		l.faults.warn(s.line, "any failure is an other-failure; add shows to say which one is meant")
	}
	return scenario.Rule[T]{Range: l.span(path, &s), Is: is, Why: e.Reason, Shows: e.Shows}
}

func (l *loader) span(path harness.Path, s *span) scenario.Range {
	if s == nil {
		return scenario.Range{}
	}
	l.locate(path, s.place)
	return scenario.Range{Version: s.Version, Kubernetes: s.Kubernetes}
}
