package harness

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/kuberepro/kuberepro/internal/base/suggest"
	"github.com/kuberepro/kuberepro/internal/cluster"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
	"github.com/kuberepro/kuberepro/internal/triage"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

// Problems returns every mistake and warning that shows without a cluster. It is the one validator, for cases in Go
// and for case folders.
func (c Case) Problems(known *catalog.Catalog) []Problem {
	d := c.declare()
	c.validateDescription(d)
	c.validateMatrix(d, known)
	c.validateTiming(d)
	c.validateRequirements(d.at("requires"))
	c.validateLacks(d, known)
	for _, validate := range d.all.deferred {
		validate(c, known)
	}
	return d.all.problems
}

// Validate returns an error that lists all the problems that are not warnings.
func (c Case) Validate(known *catalog.Catalog) error {
	var lines []string
	for _, problem := range c.Problems(known) {
		if !problem.Warning {
			lines = append(lines, problem.String())
		}
	}
	if len(lines) == 0 {
		return nil
	}
	return fmt.Errorf("case %s is invalid:\n  %s", c.Name, strings.Join(lines, "\n  "))
}

// declare walks all the steps, checks and expectations of the case.
func (c Case) declare() *Declaration {
	d := newDeclaration()
	d.steps("setup", c.Setup)
	d.steps("trigger", c.Trigger)
	d.Require("symptom", len(c.Symptom) > 0, "the case has no symptom check")
	d.Require("healthy", len(c.Healthy) > 0, "the case has no healthy check")
	d.decidingChecks("symptom", c.Symptom)
	d.decidingChecks("healthy", c.Healthy)
	d.decidingChecks("final", c.Final)
	declareRules(d, "verdict", c.Expect, result.AllVerdicts)
	c.declareFixes(d)
	return d
}

// decidingChecks declares checks that a verdict or an outcome rests on. They must observe something in every cell.
func (d *Declaration) decidingChecks(key string, checks scenario.Checks) {
	d.Checks(key, checks)
	for i := range checks {
		if !slices.Contains(d.all.conditional, d.item(key, i).path) {
			return
		}
	}
	if len(checks) > 0 {
		const message = "outside their ranges these checks would hold with nothing seen; add one without only"
		d.item(key, 0).Refuse("", message)
	}
}

func declareRules[T result.Verdict | result.Outcome](d *Declaration, key string, rules []scenario.Rule[T], all []T) {
	for i, rule := range rules {
		d := d.item("expect", i)
		d.Range("", rule.Range)
		d.Pattern("shows", rule.Shows)
		oneOf(d, key, rule.Is, all...)
		if string(rule.Is) == string(result.OtherFailure) && rule.Shows == "" {
			d.Refuse("shows", "any failure is an other-failure, so a rule that expects one must say what it shows")
		}
	}
}

func oneOf[T ~string](d *Declaration, key string, value T, choices ...T) {
	if slices.Contains(choices, value) {
		return
	}
	var names []string
	for _, choice := range choices {
		names = append(names, string(choice))
	}
	d.Require(key, false, suggest.Unknown(key, string(value), names).Error())
}

func (c Case) declareFixes(d *Declaration) {
	var names []string
	documented, cures := 0, 0
	for i, fix := range c.Fixes {
		d := d.item("fixes", i)
		declareFix(d, fix)
		if fix.Name != "" && slices.Contains(names, fix.Name) {
			d.Refuse("name", "another fix has the name %s", fix.Name)
		}
		names = append(names, fix.Name)
		if fix.Documented {
			documented++
		}
		if fix.Documented && documented > 1 {
			d.Refuse("documented", "only one fix can be the documented one")
		}
		if fix.Kind != result.Prevent {
			cures++
		}
	}
	if c.Race && cures > 1 {
		d.Refuse("race", "a race may not show again for a second cure; give the other fixes the kind prevent")
	}
}

func declareFix(d *Declaration, fix scenario.Fix) {
	d.Name("name", fix.Name)
	oneOf(d, "kind", fix.KindOrDefault(), result.Cure, result.Prevent)
	d.Range("exists", fix.Exists)
	declareRules(d, "outcome", fix.Expect, result.AllOutcomes)
	d.Require("steps", len(fix.Steps) > 0, "the fix has no steps")
	d.steps("steps", fix.Steps)
	d.steps("undo", fix.Undo)
	d.decidingChecks("inEffect", fix.InEffect)
	d.decidingChecks("improves", fix.Improves)

	if fix.Kind == result.Prevent && (fix.Inert || len(fix.Undo) > 0) {
		d.Refuse("kind", "a prevent fix has a cluster of its own, so remove inert and undo")
	}
	if len(windowsIn(fix.InEffect)) > 0 {
		d.Refuse("inEffect", "inEffect looks at one moment, so it cannot have a window (ever or never)")
	}
	mayBePartial, mayFail := false, false
	for _, rule := range fix.Expect {
		mayBePartial = mayBePartial || rule.Is == result.Partial
		mayFail = mayFail || rule.Is != result.Recovered
	}
	if mayBePartial && len(fix.Improves) == 0 {
		d.Refuse("expect", "a fix is partial only if its improves checks hold, and this one has none")
	}
	if mayFail && len(fix.InEffect) == 0 {
		d.Warn("expect", "fix %s would also fail if its steps did nothing; add an inEffect check", fix.Name)
	}
}

func (c Case) validateDescription(d *Declaration) {
	d.Name("name", c.Name)
	if c.Cause != "" {
		oneOf(d, "cause", c.Cause, result.Confirmed, result.Inferred)
	}
	if address, err := url.Parse(c.Report); c.Report != "" && (err != nil || address.Host == "") {
		d.Refuse("report", "report must be a URL; leave it out for a bug that is not yet filed")
	}
	d.Error("signatures", triage.ValidateSignatures(c.Signatures))
	d.Error("causeSignatures", triage.ValidateSignatures(c.CauseSignatures))
	_, err := cluster.Profile(c.Profile)
	d.Error("profile", err)
	if c.KindConfig != "" {
		d.Error(string(KindConfigPath), cluster.ValidateProfile(c.KindConfig))
	}
}

// KindConfigPath is the path of the problems in a case's kind configuration.
const KindConfigPath Path = "kindConfig"

// validateTiming refuses a timing under which some verdict could never be reached.
func (c Case) validateTiming(d *Declaration) {
	t := c.Timing.WithDefaults()
	notNegative := min(t.Hold, t.Settle, t.Within, t.Timeout) >= 0
	d.Require("timing", notNegative, "hold, settle, within and timeout cannot be negative")

	if longest := max(t.Hold, t.Settle, t.Within); notNegative && t.Timeout < longest {
		const message = "the timeout (%s) is shorter than the longest of hold, settle and within (%s)"
		d.Refuse("timeout", message, t.Timeout, longest)
	}
	window := LongestWindow(c.Watched(nil))
	if least := t.Within + window + t.Hold; window > 0 && t.Timeout < least {
		d.Refuse("timeout", "a window of %s needs a timeout of at least %s, with within and hold", window, least)
	}
}
