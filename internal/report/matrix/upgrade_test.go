package matrix

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/pkg/result"
)

// shopCells makes results from lines of a case, a version, a Kubernetes version and a verdict. All are expected to be
// reproduced, which advice must never go by.
func shopCells(lines ...string) (cells []result.Result) {
	for _, line := range lines {
		f := strings.Fields(line)
		cells = append(cells, result.Result{
			Cell:    result.Cell{Case: f[0], Project: "shop", Version: f[1], Kubernetes: f[2]},
			Verdict: result.Verdict(f[3]), Expected: result.Reproduced, Race: f[0] == "race",
			Fixes: []result.FixResult{
				{Name: "on-" + f[1], Outcome: result.Recovered}, {Name: "no", Outcome: result.Ineffective},
			},
		})
	}
	return cells
}

func casesOf(bugs []Bug) (names []string) {
	for _, bug := range bugs {
		names = append(names, bug.Case)
	}
	return names
}

func TestWhatAnUpgradeDoesToEachBug(t *testing.T) {
	g := NewWithT(t)
	advice := Upgrade{Project: "shop", From: "1.0.0", To: "2.0"}.Advise(shopCells(
		"fixed 1.0.0 1.34.3 reproduced", "fixed 2.0.1 1.34.3 not-affected", "fixed 2.0.1 1.29.4 reproduced",
		"new 1.0.0 1.34.3 not-affected", "new 2.0.1 1.34.3 reproduced",
		"stays 1.0.0 1.34.3 reproduced", "stays 2.0.1 1.34.3 reproduced",
		"never 1.0.0 1.34.3 not-affected", "never 2.0.1 1.34.3 not-affected",
		"skipped 1.0.0 1.34.3 reproduced", "skipped 2.0.1 1.34.3 not-run",
		"race 1.0.0 1.34.3 reproduced", "race 2.0.1 1.34.3 not-affected",
		"apart 1.0.0 1.29.4 reproduced", "apart 2.0.1 1.34.3 not-affected",
		"between 0.1.0 1.34.3 reproduced", "between 0.9.0 1.34.3 reproduced", "between 1.10.0 1.34.3 not-affected",
	))
	g.Expect([][]string{
		casesOf(advice.Fixed), casesOf(advice.Introduced), casesOf(advice.Remains), casesOf(advice.Unaffected),
		casesOf(advice.Untested),
	}).To(Equal([][]string{{"fixed"}, {"new"}, {"stays"}, {"never"}, {"apart", "between", "race", "skipped"}}))
	g.Expect(advice.Fixed[0].Notes).To(ContainElement("but seen with 2.0.1 on Kubernetes 1.29.4"))
	g.Expect(advice.Remains[0].Cures).To(Equal([]Cure{{Name: "on-2.0.1"}}))
	g.Expect(advice.Untested[1].Notes[0]).To(Equal("1.0.0: it was not run; the nearest results: " +
		"seen with 0.9.0 on Kubernetes 1.34.3, not seen with 1.10.0 on Kubernetes 1.34.3"))
	g.Expect(advice.Untested[2].Notes[1]).To(ContainSubstring("a race, and it did not show in 1 attempt"))
}

func TestAnUpgradeOfKubernetesKeepsTheProjectsVersion(t *testing.T) {
	g := NewWithT(t)
	cells := shopCells("a 1.0.0 1.29.4 reproduced", "a 2.0.0 1.29.4 reproduced", "a 2.0.0 1.34.3 not-affected")
	advice := Upgrade{Project: KubernetesItself, From: "1.29", To: "1.34"}.Advise(cells)
	g.Expect(advice.Fixed).To(HaveExactElements(
		HaveField("Cells", []string{"a_2.0.0_k8s-1.29.4", "a_2.0.0_k8s-1.34.3"})))

	onOne := Upgrade{Project: "shop", From: "1.0.0", To: "2.0.0", Kubernetes: "1.34"}
	g.Expect(casesOf(onOne.Advise(cells).Untested)).To(ConsistOf("a"))
	onOne.Kubernetes = "1.29"
	g.Expect(casesOf(onOne.Advise(cells).Remains)).To(ConsistOf("a"))
}
