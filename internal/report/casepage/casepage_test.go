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
