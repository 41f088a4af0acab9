package spec

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/onsi/gomega/types"

	"github.com/kuberepro/kuberepro/internal/plan"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

// HaveVerdict matches a result.Result with the verdict. If shows is not empty, its reason must match that too.
func HaveVerdict(verdict result.Verdict, shows string) types.GomegaMatcher {
	return matcher(func(res result.Result) comparison {
		c := comparison{
			subject: res.AttemptID().Name(),
			awaited: fmt.Sprintf("%s (it %s)", verdict, verdictClaims[verdict]),
			seen:    seenText(string(res.Verdict), res.Reason, res.Observed, res.Checks) + evidenceLine(res),
			judged:  isJudged(res),
		}
		res.Expected, res.ExpectedReason, res.Fixes, res.Race = verdict, shows, nil, false
		return c.decide(res, shows)
	})
}

// HaveOutcome matches a result.Result in which the named fix has the outcome, and with shows also that reason.
func HaveOutcome(name string, outcome result.Outcome, shows string) types.GomegaMatcher {
	return matcher(func(res result.Result) comparison {
		c := comparison{
			subject: "the fix " + name + " of " + res.AttemptID().Name(),
			awaited: fmt.Sprintf("%s (it %s the fix)", outcome, outcomeClaims[outcome]),
		}
		fix, tried := findFix(res, name)
		switch {
		case !tried:
			c.seen = fmt.Sprintf("no such fix was tried; the verdict is %s, and the fixes are %q",
				res.Verdict, fixNames(res))
		case res.Verdict == result.Error && fix.Outcome != result.FixError:
			c.seen = seenText(string(res.Verdict), res.Reason, "", nil)
		default:
			c.seen = seenText(string(fix.Outcome), fix.Reason, fix.Observed, fix.Checks)
			c.judged = fix.Outcome != result.FixError
			if fix.Control != nil {
				c.seen += "\nWithout the fix: " + fix.Control.Observed
			}
		}
		c.seen += evidenceLine(res)
		fix.Expected, fix.ExpectedReason = outcome, shows
		return c.decide(result.Result{Fixes: []result.FixResult{fix}}, shows)
	})
}

func expectedVerdict(item plan.Item) types.GomegaMatcher {
	rule := item.Definition.Expect.For(item.Cell)
	return HaveVerdict(rule.Is, rule.Shows)
}

func expectedOutcome(item plan.Item, fix scenario.Fix) types.GomegaMatcher {
	rule := fix.Expected(item.Cell)
	return HaveOutcome(fix.Name, rule.Is, rule.Shows)
}

// comparison is what a matcher awaited of a result, and what the result says.
type comparison struct {
	subject, awaited, seen string
	judged, matches        bool
}

// decide compares in the way that the command's exit code does.
func (c comparison) decide(expecting result.Result, shows string) comparison {
	if shows != "" {
		c.awaited += fmt.Sprintf(", showing /%s/", shows)
	}
	c.matches = len(expecting.Surprises()) == 0
	return c
}

func (c comparison) message(to string) string {
	return fmt.Sprintf("Expected %s %s %s\nSaw %s", c.subject, to, c.awaited, c.seen)
}

// matcher implements types.GomegaMatcher for a result.Result.
type matcher func(result.Result) comparison

// Match returns an error for a result that was not judged, so that NotTo fails for it too.
func (m matcher) Match(actual any) (bool, error) {
	res, ok := actual.(result.Result)
	if !ok {
		return false, fmt.Errorf("this matcher takes a result.Result, but got %T", actual)
	}
	c := m(res)
	if !c.judged {
		return false, errors.New("Nothing is known about " + c.subject + "\nAwaited " + c.awaited + "\nSaw " + c.seen)
	}
	return c.matches, nil
}

func (m matcher) FailureMessage(actual any) string { return m(actual.(result.Result)).message("to be") }

func (m matcher) NegatedFailureMessage(actual any) string {
	return m(actual.(result.Result)).message("not to be")
}

// seenText gives each check of the deciding round its own lines, or else the reason why there was no such round.
func seenText(finding, reason, observed string, checks []result.CheckResult) string {
	if len(checks) == 0 || finding == string(result.Error) {
		finding = strings.TrimSuffix(finding+": "+reason+observed, ": ")
	}
	lines := []string{finding}
	for _, check := range checks {
		lines = append(lines,
			fmt.Sprintf("  %s check is %s: %s", check.Role, check.Truth, check.Sentence()), "    saw: "+check.Seen)
	}
	return strings.Join(lines, "\n")
}

func evidenceLine(res result.Result) string {
	if res.Evidence == "" {
		return ""
	}
	return "\nEvidence: " + res.Evidence
}

func findFix(res result.Result, name string) (result.FixResult, bool) {
	if i := slices.Index(fixNames(res), name); i >= 0 {
		return res.Fixes[i], true
	}
	return result.FixResult{}, false
}

func fixNames(res result.Result) (names []string) {
	for _, fix := range res.Fixes {
		names = append(names, fix.Name)
	}
	return names
}
