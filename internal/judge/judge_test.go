package judge

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

// A script has one letter for each second; the last letter goes on for ever.
var letters = map[byte]Round{
	'S': {Symptom: is(result.True), Healthy: is(result.False)},
	'R': {Symptom: is(result.True), Healthy: is(result.False), Rolling: true},
	'P': {Symptom: is(result.True), Healthy: is(result.False), Starting: "pod shop/web"},
	'H': {Symptom: is(result.False), Healthy: is(result.True)},
	'-': {Symptom: is(result.False), Healthy: is(result.False)},
	'B': {Symptom: is(result.True), Healthy: is(result.True)},
	'?': {Symptom: is(result.Unknown), Healthy: is(result.Unknown)},
	's': {Symptom: is(result.True), Healthy: is(result.Unknown)},
	'h': {Symptom: is(result.Unknown), Healthy: is(result.True)},
	'I': {Symptom: is(result.False), Healthy: is(result.False), Improves: new(is(result.True))},
	'i': {Symptom: is(result.False), Healthy: is(result.False), Improves: new(is(result.Unknown))},
}

func is(truth result.Truth) result.Observation { return result.Observation{Truth: truth} }

var short = scenario.Timing{Hold: 3 * time.Second, Within: 6 * time.Second, Timeout: 10 * time.Second}

// play returns the decision on a script, and the second in which it was made.
func play(timing scenario.Timing, afterFix, final bool, script string) (Decision, int) {
	judge := New(timing, afterFix)
	for second := 0; ; second++ {
		round := letters[script[min(second, len(script)-1)]]
		round.Start = time.Duration(second) * time.Second
		round.End, round.Final = round.Start, final
		round.Symptom.Seen, round.Healthy.Seen = "the log", "the pods"
		if round.Improves != nil {
			round.Improves = &result.Observation{Truth: round.Improves.Truth, Seen: "the page"}
		}
		if decision, decided := judge.Observe(round); decided {
			return decision, second
		}
	}
}

func TestJudge(t *testing.T) {
	for name, c := range map[string]struct {
		script          string
		afterFix, final bool
		settle          time.Duration
		want            Finding
		at              int
	}{
		"a symptom that holds":                  {script: "S", want: SymptomHolds, at: 3},
		"health that holds":                     {script: "H", want: HealthHolds, at: 3},
		"a symptom that clears":                 {script: "SSSH", want: HealthHolds, at: 6},
		"health that breaks":                    {script: "HHHS", want: SymptomHolds, at: 6},
		"neither, only at the timeout":          {script: "-", want: NeitherHolds, at: 10},
		"both":                                  {script: "B", want: Inconclusive, at: 3},
		"both for a moment":                     {script: "BBH", want: HealthHolds, at: 5},
		"probes that never work":                {script: "?", want: Inconclusive, at: 10},
		"a symptom beside a failing probe":      {script: "s", want: Inconclusive, at: 10},
		"health beside a failing probe":         {script: "h", want: Inconclusive, at: 10},
		"a failed probe restarts the hold":      {script: "SS?S", want: SymptomHolds, at: 6},
		"a late symptom may finish its hold":    {script: "---------S", want: SymptomHolds, at: 12},
		"a symptom at the timeout must last":    {script: "----------SS-", want: NeitherHolds, at: 12},
		"flapping":                              {script: "SHSHSHSHSHSHSHSH", want: NeitherHolds, at: 11},
		"no decision before settle":             {script: "HHHHHS", settle: 7 * time.Second, want: SymptomHolds, at: 8},
		"a final symptom needs no hold":         {script: "S", final: true, want: SymptomHolds, at: 0},
		"a final neither needs no timeout":      {script: "-", final: true, want: NeitherHolds, at: 0},
		"a final state needs working probes":    {script: "ssS", final: true, want: SymptomHolds, at: 2},
		"after a fix the symptom may linger":    {script: "SSSSSH", afterFix: true, want: HealthHolds, at: 8},
		"it may linger beside health too":       {script: "BBBBBH", afterFix: true, want: HealthHolds, at: 8},
		"a fix has time while it rolls out":     {script: "RRRRRRRRSH", afterFix: true, want: HealthHolds, at: 12},
		"within counts from the rollout's end":  {script: "RRRS", afterFix: true, want: SymptomHolds, at: 8},
		"a rollout that never ends":             {script: "R", afterFix: true, want: SymptomHolds, at: 10},
		"a fix that does nothing":               {script: "S", afterFix: true, want: SymptomHolds, at: 6},
		"recovery need not wait out within":     {script: "H", afterFix: true, want: HealthHolds, at: 3},
		"a final symptom cannot linger":         {script: "S", afterFix: true, final: true, want: SymptomHolds, at: 0},
		"an improvement, only at the timeout":   {script: "I", afterFix: true, want: ImprovementHolds, at: 10},
		"an improvement on the way to health":   {script: "IIIIIH", afterFix: true, want: HealthHolds, at: 8},
		"an improvement must hold too":          {script: "---------II-", afterFix: true, want: NeitherHolds, at: 11},
		"a failing improves check is no answer": {script: "i", afterFix: true, want: Inconclusive, at: 10},
	} {
		t.Run(name, func(t *testing.T) {
			timing := short
			timing.Settle = c.settle
			decision, at := play(timing, c.afterFix, c.final, c.script)
			g := NewWithT(t)
			g.Expect(decision.Finding).To(Equal(c.want))
			g.Expect(at).To(Equal(c.at), "the second of the decision")
		})
	}
}

func TestSlowProbesDoNotCountTowardsAHold(t *testing.T) {
	judge := New(short, false)
	for i, want := range []bool{false, false, true} {
		round := letters['S']
		round.Start, round.End = time.Duration(i)*4*time.Second, time.Duration(i+1)*4*time.Second
		_, decided := judge.Observe(round)
		NewWithT(t).Expect(decided).To(Equal(want), "round %d", i)
	}
}

func TestFindingsAreNamedAsInTheTable(t *testing.T) {
	g := NewWithT(t)
	for finding, names := range map[Finding][2]string{
		SymptomHolds:     {"reproduced", "ineffective"},
		HealthHolds:      {"not-affected", "recovered"},
		Inconclusive:     {"error", "error"},
		NeitherHolds:     {"other-failure", "other-failure"},
		ImprovementHolds: {"other-failure", "partial"},
	} {
		g.Expect([2]string{string(finding.Verdict()), string(finding.Outcome())}).To(Equal(names))
	}
}

func TestARoundIsDueWhenAHoldOrTheTimeoutEnds(t *testing.T) {
	g, judge, round := NewWithT(t), New(short, false), letters['S']
	round.Start, round.End = 1400*time.Millisecond, 1400*time.Millisecond
	judge.Observe(round)
	g.Expect(judge.Due(2 * time.Second)).To(Equal(round.Start + short.Hold))
	g.Expect(judge.Due(9 * time.Second)).To(Equal(short.Timeout))

	round.Start, round.End = judge.Due(2*time.Second), judge.Due(2*time.Second)
	decision, _ := judge.Observe(round)
	g.Expect(decision.Finding).To(Equal(SymptomHolds))
}
