package model

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestExitCode(t *testing.T) {
	cell := func(verdict Verdict, fixes ...FixResult) Result {
		return Result{Verdict: verdict, Expected: Reproduced, Fixes: fixes}
	}
	good := cell(Reproduced, FixResult{Outcome: Recovered, Expected: Recovered})
	for name, c := range map[string]struct {
		cells  []Result
		strict bool
		want   int
	}{
		"as expected":         {cells: []Result{good}, want: 0},
		"another verdict":     {cells: []Result{good, cell(NotAffected)}, want: 1},
		"another outcome":     {cells: []Result{cell(Reproduced, FixResult{Outcome: Ineffective, Expected: Recovered})}, want: 1},
		"an error wins":       {cells: []Result{cell(NotAffected), cell(Error)}, want: 3},
		"an error in a fix":   {cells: []Result{cell(Reproduced, FixResult{Outcome: FixError, Expected: Recovered})}, want: 3},
		"an expected error":   {cells: []Result{{Verdict: Error, Expected: Error}}, want: 3},
		"one not run":         {cells: []Result{good, cell(NotRun)}, want: 0},
		"one not run, strict": {cells: []Result{good, cell(NotRun)}, strict: true, want: 3},
		"none run":            {cells: []Result{cell(NotRun)}, want: 3},
		"no cells":            {want: 3},
	} {
		NewWithT(t).Expect(ExitCode(c.cells, c.strict)).To(Equal(c.want), name)
	}
}

func TestSurprisesSayWhichWay(t *testing.T) {
	g := NewWithT(t)
	g.Expect(Result{Expected: Reproduced, Verdict: NotAffected}.Surprises()).To(ConsistOf(HaveSuffix("upstream fixed it")))
	g.Expect(Result{Expected: NotAffected, Verdict: Reproduced}.Surprises()).To(ConsistOf(HaveSuffix("it came back")))
	g.Expect(Result{Expected: Reproduced, Verdict: OtherFailure, Reason: "why"}.Surprises()).To(ConsistOf("expected reproduced, saw other-failure (why)"))
}

func TestTheFirstMatchingRuleWins(t *testing.T) {
	g := NewWithT(t)
	rules := Verdicts{{Range: Range{Kubernetes: ">=1.22"}, Is: Unsupported}, {Range: Range{Version: ">=6.5.16"}, Is: NotAffected}}
	g.Expect(rules.For(Cell{Version: "6.5.16", Kubernetes: "1.34.3"}).Is).To(Equal(Unsupported))
	g.Expect(rules.For(Cell{Version: "6.5.16", Kubernetes: "1.21.2"}).Is).To(Equal(NotAffected))
	g.Expect(rules.For(Cell{Version: "6.5.9", Kubernetes: "1.21.2"}).Is).To(Equal(Reproduced))
	g.Expect(Outcomes{}.For(Cell{}).Is).To(Equal(Recovered))
	g.Expect(Range{Version: "newer than 3"}.Validate()).To(MatchError(ContainSubstring(`"newer than 3"`)))
}

func TestCellID(t *testing.T) {
	g := NewWithT(t)
	g.Expect(Cell{Case: "a-1", Version: "2.0.0", Kubernetes: "1.34.3"}.ID()).To(Equal("a-1_2.0.0_k8s-1.34.3"))
	g.Expect(Cell{Case: "a-1", Kubernetes: "1.34.3"}.ID()).To(Equal("a-1_k8s-1.34.3"))
}
