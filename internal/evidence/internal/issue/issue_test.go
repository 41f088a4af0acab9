package issue

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"

	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/internal/plan/catalog"
	"github.com/kuberepro/kuberepro/pkg/result"
)

func draft() Draft {
	cell := result.Result{
		Cell:  result.Cell{Case: "app-1", Project: "app", Version: "1.0.0", Kubernetes: "1.34.3"},
		Title: "It breaks", Why: "A rule is missing.",
		Cause: result.Confirmed, Verdict: result.Reproduced, Steps: []string{"install"},
		Message: "no rule @all", Signatures: [][]string{{"no rule"}},
		Checks: []result.CheckResult{
			{
				Role: "symptom", Check: `object.a == 1`, Says: "the server stops", Truth: result.True,
				Output: "$ kubectl logs server\nno rule @all",
			},
			{Role: "symptom", Truth: result.True, Seen: "logs: @all see #1"},
			{Role: "healthy", Check: `object.a == 2`, Says: "it answers", Truth: result.False},
		},
		Fixes: []result.FixResult{{
			Name: "add-it", Documented: true, About: "Add the rule.", Steps: []string{"patch"},
			Commands: "kubectl patch -p '{}'",
			Outcome:  result.Recovered, Expected: result.Recovered,
		}},
		Substitutions: []result.Substitution{{Kind: result.Emulation, Detail: "a proxy"}},
	}
	good := cell
	good.Version, good.Verdict = "2.0.0", result.NotAffected
	return Draft{
		Template: append(slices.Clone(defaultTemplate),
			catalog.Section{Heading: "Logs", Logs: "*/server-*"}, catalog.Section{Heading: "Screenshots"}),
		Cell: cell, Others: []result.Result{cell, good}, Script: "kind create cluster", Commands: "helm install",
		Logs: fstest.MapFS{
			"app/server-1_main.log": {Data: []byte("started\nno rule ```\nlevel=warn slow\nlevel=error lost\n")},
			"app/server-2_main.log": {Data: []byte("level=error lost\n")},
			"app/other_main.log":    {Data: []byte("unrelated")},
		},
	}
}

func TestADraftHasEveryPart(t *testing.T) {
	text := draft().String()
	for _, want := range []string{
		"# It breaks\n\n### What happened\n\nWith app 1.0.0 on Kubernetes 1.34.3, the server stops. " +
			"The message is:\n\n```text\nno rule @all\n```\n\nI expected that it answers.\n",
		"The cause, as confirmed upstream: A rule is missing.",
		"The server stops.\n\n```console\n$ kubectl logs server\nno rule @all\n```", "`logs: @all see #1`",
		"last bad 1.0.0, first good 2.0.0", "- It answers.", "```bash\nhelm install\n```",
		"</summary>\n\n```bash\nkind create cluster\n```",
		"This cures it: Add the rule.", "```bash\nkubectl patch -p '{}'\n```",
		"- app 1.0.0", "</summary>\n\n- emulation: a proxy", "````text\nno rule ```\n````", "### Screenshots\n\nNone.",
	} {
		NewWithT(t).Expect(text).To(ContainSubstring(want))
	}
	NewWithT(t).Expect(text).NotTo(MatchRegexp(`unrelated|started|slow|lost|object\.a`))
}

func TestALogWithoutTheErrorGivesItsOtherErrorsOnce(t *testing.T) {
	d := draft()
	d.Cell.Signatures = nil
	NewWithT(t).Expect(d.String()).To(And(
		ContainSubstring("```text\nlevel=error lost\n```"), Not(ContainSubstring("server-2"))))
}

func TestAnInferredCauseIsNotTheReporters(t *testing.T) {
	d := draft()
	d.Cell.Cause, d.Cell.Report = result.Inferred, "https://example.org/1"
	NewWithT(t).Expect(d.String()).To(And(
		MatchRegexp("The cause in this set-up: .* Its cause there may be another."),
		Not(ContainSubstring("confirmed")),
	))
}

func TestSomeCellsGetNoDraft(t *testing.T) {
	reduced, broken, template := draft(), draft(), draft()
	template.Cell.Untouched = true
	reduced.Cell.Substitutions = []result.Substitution{{Kind: result.ReducedChart}}
	broken.Cell.Verdict = result.Error
	NewWithT(t).Expect([]string{reduced.String(), broken.String(), template.String()}).
		To(HaveEach(And(HavePrefix("There is no report to draft"), Not(ContainSubstring("###")))))

	d := draft()
	d.Others[1].Substitutions = reduced.Cell.Substitutions
	NewWithT(t).Expect(d.String()).NotTo(ContainSubstring("2.0.0"), "nor a version boundary")
}

func TestADraftFitsGitHub(t *testing.T) {
	d, huge := draft(), strings.Repeat("@😀`", 30000)
	d.Script, d.Cell.Title, d.Cell.Why, d.Cell.Steps = huge, huge, huge, slices.Repeat([]string{huge}, 120)
	d.Cell.Checks = slices.Repeat([]result.CheckResult{{Role: "symptom", Truth: result.True, Seen: huge}}, 120)
	d.Commands, d.Cell.Message, d.Cell.Fixes[0].Commands = huge, huge, huge
	d.Cell.Substitutions = slices.Repeat([]result.Substitution{{Detail: huge}}, 120)
	d.Cell.Fixes[0].About, d.Cell.Fixes[0].Control = huge, &result.Control{Stayed: true, Observed: huge}
	d.Logs = fstest.MapFS{"app/server-1_main.log": {Data: []byte(strings.Repeat("no rule "+huge+"\n", 30))}}
	text := d.String()
	NewWithT(t).Expect(len(utf16.Encode([]rune(text)))).To(BeNumerically("<", Limit))
	NewWithT(t).Expect(text).To(And(
		ContainSubstring("too long for this page"),
		ContainSubstring(" more\n"),
		ContainSubstring("### Screenshots"),
	))
}

func TestATemplateMustPlaceEveryPart(t *testing.T) {
	g := NewWithT(t)
	g.Expect(slices.Sorted(maps.Keys(parts))).To(Equal(catalog.DraftParts))
	g.Expect(defaultTemplate.Validate()).To(Succeed())
	g.Expect(defaultTemplate[1:].Validate()).To(MatchError(ContainSubstring("has the part evidence")))
	g.Expect(catalog.Template{{Heading: "x", Has: []string{"summery"}}}.Validate()).
		To(MatchError(ContainSubstring("nearest known: summary")))
}

func TestAFixIsShownWithWhatItsControlSaw(t *testing.T) {
	g, d := NewWithT(t), draft()
	d.ChangedNothing = []string{"add-it"}
	g.Expect(d.String()).
		To(ContainSubstring("Add the rule. Its steps changed no object of the cluster. There was no control, so"))

	fix := &d.Cell.Fixes[0]
	fix.Control = &result.Control{Stayed: true, Observed: "@all it crashes", Seconds: 30}
	g.Expect(d.String()).To(MatchRegexp("This cures it: .* still there after 30 s."))

	fix.Outcome, fix.Reason, fix.Control = result.Inconclusive, "it healed too", &result.Control{Observed: "it is up"}
	g.Expect(d.String()).To(And(
		MatchRegexp("without a proven cure:\n\n- Add the rule. .*`it healed too`.* nothing shows that this fix helps."),
		Not(ContainSubstring("cures it")),
		Not(ContainSubstring("kubectl patch")),
	))
}

func TestOnlyAReproductionGetsADraft(t *testing.T) {
	for _, verdict := range result.AllVerdicts {
		d := draft()
		d.Cell.Verdict = verdict
		want := And(HavePrefix("There is no report to draft"), HaveSuffix(" `no Pod`\n"))
		if d.Cell.Reason = "no Pod"; verdict == result.Reproduced {
			want = HavePrefix("# It breaks")
		}
		NewWithT(t).Expect(d.String()).To(want, string(verdict))
	}
}
