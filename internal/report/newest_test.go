package report

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/pkg/result"
)

func TestALaterRunReplacesOnlyWhatItOutdates(t *testing.T) {
	of := func(run, digest, version string, verdict result.Verdict) result.Result {
		c := cell(version, "1.34.3", verdict)
		c.Run, c.CaseDigest = run, digest
		return c
	}
	old, other := of("a", "first", "1.0.0", result.Reproduced), of("a", "first", "2.0.0", result.NotAffected)
	again := of("b", "first", "1.0.0", result.NotAffected)
	secondAttempt := again
	secondAttempt.Attempt++
	edited := of("b", "second", "1.0.0", result.Reproduced)
	unbuilt := of("b", "second", "2.0.0", result.NotRun)
	for name, tt := range map[string]struct {
		later, want []result.Result
		runs        int
	}{
		"a cell that ran again": {
			[]result.Result{again, secondAttempt}, []result.Result{other, again, secondAttempt}, 2,
		},
		"an edited case": {[]result.Result{edited, unbuilt}, []result.Result{edited, unbuilt}, 1},
		"a run that ran nothing": {
			[]result.Result{of("b", "first", "1.0.0", result.NotRun), unbuilt}, []result.Result{old, other}, 1,
		},
	} {
		got := Newest(result.Results{
			Runs:  []result.Run{{ID: "a"}, {ID: "b"}},
			Cells: append([]result.Result{old, other}, tt.later...),
		})
		NewWithT(t).Expect(got.Cells).To(Equal(tt.want), name)
		NewWithT(t).Expect(got.Runs).To(HaveLen(tt.runs), name)
	}
}
