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

func TestAnOtherFailureMustBeTheExpectedOne(t *testing.T) {
	g := NewWithT(t)
	cell := Result{Verdict: OtherFailure, Expected: OtherFailure, ExpectedReason: "already exists", Reason: "the Job already exists"}
	g.Expect(cell.Surprises()).To(BeEmpty())
	cell.Reason = "etcd is away"
	g.Expect(cell.Surprises()).To(ConsistOf("other-failure, but not for the expected reason /already exists/ (etcd is away)"))
	fix := FixResult{Name: "retry", Outcome: FixOtherFailure, Expected: FixOtherFailure, ExpectedReason: "already exists", Reason: "etcd is away"}
	g.Expect(Result{Fixes: []FixResult{fix}}.Surprises()).To(ConsistOf(HavePrefix("fix retry: other-failure, but not")))

	g.Expect(Always(FixOtherFailure)[0].Validate()).To(MatchError(ContainSubstring("must say what it shows")))
	g.Expect(FailsWith("(")[0].Validate()).To(MatchError(ContainSubstring("missing closing )")))
	g.Expect(FailsWith("gone")[0].Validate()).To(Succeed())
}

func TestVersionsSortByNumber(t *testing.T) {
	NewWithT(t).Expect(SortVersions([]string{"main", "1.10.0", "1.9.0", "1.10.0", "1.10.0-rc1", "1x"})).
		To(Equal([]string{"1.9.0", "1.10.0-rc1", "1.10.0", "1x", "main"}))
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
