package redact

import (
	"slices"

	"github.com/kuberepro/kuberepro/pkg/result"
)

// Result returns a redacted copy of a result, without the raw evidence of its checks.
func (r *Redactor) Result(res result.Result) result.Result {
	// The first pass may learn a secret that an earlier text has without a label.
	res = mapObserved(mapObserved(res, r.String), r.Known)

	// These are the case's own sentences, in which a label such as "password:" marks no secret.
	res.Title, res.Why = r.Known(res.Title), r.Known(res.Why)
	for i, fix := range res.Fixes {
		res.Fixes[i].About = r.Known(fix.About)
		res.Fixes[i].Commands = r.Known(r.Tokens(fix.Commands)) // as repro.sh is, so that their quoting holds
	}
	return res
}

// mapObserved returns a copy with a change to every text that may have come from a cluster or from the host.
func mapObserved(res result.Result, change func(string) string) result.Result {
	changeCheck := func(c result.CheckResult) result.CheckResult {
		c.Check, c.Says, c.Seen, c.Output, c.Raw = change(c.Check), change(c.Says), change(c.Seen), change(c.Output), ""
		return c
	}
	res.Reason, res.Observed, res.Message = change(res.Reason), change(res.Observed), change(res.Message)
	res.Steps, res.Checks = mapAll(res.Steps, change), mapAll(res.Checks, changeCheck)
	res.Fixes = mapAll(res.Fixes, func(fix result.FixResult) result.FixResult {
		fix.Reason, fix.Observed = change(fix.Reason), change(fix.Observed)
		fix.Steps, fix.Checks = mapAll(fix.Steps, change), mapAll(fix.Checks, changeCheck)
		if fix.Control != nil {
			control := *fix.Control
			control.Observed, control.Checks = change(control.Observed), mapAll(control.Checks, changeCheck)
			fix.Control = &control
		}
		return fix
	})
	res.Substitutions = mapAll(res.Substitutions, func(s result.Substitution) result.Substitution {
		return result.Substitution{Kind: s.Kind, Detail: change(s.Detail)}
	})
	return res
}

func mapAll[T any](items []T, change func(T) T) []T {
	items = slices.Clone(items)
	for i, item := range items {
		items[i] = change(item)
	}
	return items
}
