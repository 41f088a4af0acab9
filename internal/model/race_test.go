package model

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestOneReproductionOfARaceMeetsItsExpectation(t *testing.T) {
	attempt := func(version string, expected, verdict Verdict) Result {
		return Result{Cell: Cell{Version: version}, Race: true, Expected: expected, Verdict: verdict}
	}
	hit, miss := attempt("1", Reproduced, Reproduced), attempt("1", Reproduced, NotAffected)
	for name, c := range map[string]struct {
		cells []Result
		want  int
	}{
		"one of three":             {[]Result{miss, hit, miss}, ExitAsExpected},
		"none of two":              {[]Result{miss, miss}, ExitSurprise},
		"one, but in another cell": {[]Result{miss, attempt("2", Reproduced, Reproduced)}, ExitSurprise},
		"another failure":          {[]Result{hit, attempt("1", Reproduced, OtherFailure)}, ExitSurprise},
		"an error":                 {[]Result{hit, attempt("1", Reproduced, Error)}, ExitError},
		"it came back once":        {[]Result{attempt("2", NotAffected, NotAffected), attempt("2", NotAffected, Reproduced)}, ExitSurprise},
	} {
		NewWithT(t).Expect(ExitCode(c.cells, false)).To(Equal(c.want), name)
	}
	NewWithT(t).Expect(WithMisses([]Result{miss, miss})[0].Surprises()).To(ConsistOf(And(ContainSubstring("0 of 2"), Not(ContainSubstring("upstream fixed it")))))
	NewWithT(t).Expect(ExitCode(append(WithMisses([]Result{miss}), hit), false)).To(BeZero(), "a later shard can still reproduce it")
}
