package casepage

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/internal/triage"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

func TestAnInconclusiveFixIsNeitherACureNorAFailure(t *testing.T) {
	g := NewWithT(t)
	c := harness.Case{Case: scenario.Case{
		Name:   "bug",
		Matrix: []scenario.Grid{{Kubernetes: []string{"1.34.3"}}},
		Fixes:  []scenario.Fix{{Name: "restart", Expect: scenario.Always(result.Inconclusive)}},
	}}
	g.Expect(Markdown(c)).To(And(
		ContainSubstring("## "+unproved), Not(ContainSubstring(cures)), Not(ContainSubstring(doesNotCure))))
	g.Expect(Advice(c, triage.Match{}, "bug")).To(
		And(ContainSubstring("unproved  restart"), Not(ContainSubstring("cure"))))
}

func TestAFixSaysWhereItHasAnotherOutcome(t *testing.T) {
	g := NewWithT(t)
	on := func(kubernetes string) scenario.Range { return scenario.Range{Kubernetes: kubernetes} }
	c := harness.Case{Case: scenario.Case{
		Name:   "bug",
		Matrix: []scenario.Grid{{Kubernetes: []string{"1.30.3", "1.31.4", "1.33.4", "1.34.3"}}},
		Expect: scenario.Verdicts{{Range: on("1.34"), Is: result.NotAffected}},
		Fixes: []scenario.Fix{{Name: "restart", Expect: scenario.Outcomes{
			{Range: on("1.34"), Is: result.Partial},
			{Range: on("1.31"), Is: result.Ineffective, Why: "the setting is ignored"},
		}}, {Name: "wait", Expect: scenario.Outcomes{{Range: on("1.30"), Is: result.Ineffective}}}},
	}}
	g.Expect(Markdown(c)).To(And(
		MatchRegexp(`\| recovered; but ineffective on [^|;]*1\.31: the setting is ignored \|`),
		ContainSubstring("| ineffective; but recovered elsewhere |")))
}
