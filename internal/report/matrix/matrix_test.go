package matrix

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/pkg/result"
)

// results reads lines of a version, a Kubernetes version, a verdict, and perhaps "reduced" or a fix's outcome.
func results(lines ...string) (all []result.Result) {
	for i, line := range lines {
		f := append(strings.Fields(line), "")
		r := result.Result{
			Cell:     result.Cell{Case: "c", Version: f[0], Kubernetes: f[1]},
			Attempt:  i + 1,
			Verdict:  result.Verdict(f[2]),
			Expected: result.Verdict(f[2]),
		}
		if f[3] == "reduced" {
			r.Substitutions = []result.Substitution{{Kind: result.ReducedChart}}
		} else if f[3] != "" {
			r.Fixes = []result.FixResult{{Name: "f", Outcome: result.Outcome(f[3]), Expected: result.Recovered}}
		}
		all = append(all, r)
	}
	return all
}

func TestBoundariesComeFromJudgedCellsAlone(t *testing.T) {
	g := NewWithT(t)
	g.Expect(Cases(results(
		"1.10.0 1.34 reproduced", "1.9.0 1.34 not-affected", "1.9.5 1.34 not-run",
		"1.9.6 1.34 error", "1.9.7 1.34 other-failure",
		"1.11.0 1.34 not-affected reduced", "2.0.0 1.34 not-affected", "2.0.0 1.29 reproduced", "3.0.0 1.34 not-run",
	))[0].Boundaries()).To(Equal([]string{
		"On Kubernetes 1.34, of the versions that were judged: " +
			"last good 1.9.0, first bad 1.10.0; last bad 1.10.0, first good 2.0.0.",
		"With 2.0.0, of the Kubernetes versions that were judged: last bad 1.29, first good 1.34.",
	}))
	g.Expect(Cases(results("1 1.34 reproduced", "2 1.29 not-affected"))[0].Boundaries()).
		To(BeEmpty(), "two things differ between them")
	g.Expect(Cases(results("1 1.34 reproduced", "2 1.34 reproduced", "3 1.34 not-run"))[0].Boundaries()).
		To(ConsistOf(HaveSuffix("1 and 2 are both bad.")))
}

func TestRepeatsAreCounted(t *testing.T) {
	g := NewWithT(t)
	c := Cases(results(
		"1 1.34 not-affected", "1 1.34 reproduced recovered", "1 1.34 reproduced partial",
		"1 1.34 not-run", "1 1.34 error",
	))[0]
	g.Expect(c.Cells[0].Tally()).To(Equal("reproduced 2 of 4, not-affected 1 of 4, error 1 of 4"))
	g.Expect(c.Cells[0].Verdict()).To(Equal(result.Reproduced))
	g.Expect(c.Fixes()[0].Outcomes).To(ConsistOf(And(
		HaveField("Outcome", result.Partial),
		HaveField("Text", "recovered 1 of 2, partial 1 of 2 (no control, expected recovered)"))))
	g.Expect(Cases(results("1 1.34 not-run", "1 1.34 not-run"))[0].Cells[0].Tally()).To(Equal("not-run"))

	edited := results("1 1.34 reproduced", "1 1.34 reproduced")
	edited[1].CaseDigest = "other"
	g.Expect(Cases(edited)[0].Cells[0].Text()).To(Equal("reproduced 2 of 2 (the case changed between attempts)"))
}

func TestARaceHasARateAndNoBoundary(t *testing.T) {
	g := NewWithT(t)
	race := func(lines ...string) []result.Result {
		all := results(lines...)
		for i := range all {
			all[i].Race, all[i].Expected = true, result.Reproduced
		}
		return all
	}
	c := Cases(race(
		"1 1.34 not-affected", "1 1.34 reproduced", "1 1.34 not-affected",
		"2 1.34 not-affected", "2 1.34 not-affected",
	))[0]
	g.Expect(c.Cells).To(HaveExactElements(
		And(HaveField("Text()", "reproduced 1 of 3"), HaveField("Failed()", false)),
		And(HaveField("Text()", "reproduced 0 of 2 (expected reproduced)"), HaveField("Failed()", true))))
	g.Expect(c.Boundaries()).To(ConsistOf(HavePrefix("This is a race")))
	g.Expect(Changes(race("1 1.34 reproduced"), race("1 1.34 not-affected", "1 1.34 reproduced"))).To(BeEmpty())
}

func TestChanges(t *testing.T) {
	earlier := results(
		"1 1.34 reproduced", "2 1.34 reproduced recovered", "3 1.34 reproduced", "4 1.34 reproduced recovered",
	)
	later := results(
		"1 1.34 not-affected", "2 1.34 reproduced ineffective",
		"4 1.34 reproduced recovered", "4 1.34 reproduced recovered", "5 1.34 error",
	)
	later[0].CaseDigest = "other"
	NewWithT(t).Expect(Changes(earlier, later)).To(Equal([]string{
		"c, 1 on Kubernetes 1.34: was reproduced, is not-affected (the case has changed too)",
		"c, 2 on Kubernetes 1.34: fix f was recovered, is ineffective",
		"c, 5 on Kubernetes 1.34: is new, and error",
		"c, 3 on Kubernetes 1.34: is missing, and was reproduced",
	}))
	NewWithT(t).Expect(Changes(later, later)).To(BeEmpty())
}
