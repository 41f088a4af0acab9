package casefile

import (
	"cmp"
	"errors"

	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/internal/harness/condition"
	"github.com/kuberepro/kuberepro/pkg/check"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

// checks converts a list of entries. One entry may become several checks, so their indexes can differ.
func (l *loader) checks(path harness.Path, entries []checkEntry) (checks scenario.Checks) {
	for _, e := range entries {
		if len(e.unread) > 0 {
			checks = append(checks, unreadCheck{})
			continue
		}
		if e.has("where") && e.Where == "" {
			l.faults.add(e.of("where"), "where is empty")
		}
		converted := l.windowed(e, convertChoice(l, checkKinds, e, e.choice))
		if last := len(converted) - 1; e.has("says") && last >= 0 {
			converted[last] = check.Says(e.Says, converted[last])
		}
		list, first := path, len(checks)
		if e.Only == nil {
			checks = append(checks, converted...)
		} else {
			only := path.Index(len(checks))
			l.locate(only, e.place)
			checks = append(checks, check.Only{In: l.span(only.Key("only"), e.Only), Checks: converted})
			list, first = only.Key("checks"), 0
		}
		for i := range converted {
			l.locate(list.Index(first+i), e.place, e.inner)
		}
	}
	return checks
}

// windowed applies an entry's ever or never.
func (l *loader) windowed(e checkEntry, checks scenario.Checks) scenario.Checks {
	if e.has("ever") {
		l.refuseKeys(e.place, "ever", "never")
	}
	if e.has("ever") || e.has("never") {
		for i, c := range checks {
			checks[i] = check.Window{Check: c, Within: e.Ever + e.Never, Never: e.has("never")}
		}
	}
	return checks
}

type crashes struct {
	Namespace string `key:"namespace" default:"default" doc:"The namespace to look in."`
	Selector  string `key:"selector" doc:"A label selector for the pods, such as app=web."`
	Matches   string `key:"matches!" doc:"A regular expression for a line of the container's log."`
}

func (l *loader) crashes(e checkEntry, c crashes) scenario.Checks {
	l.refuseKeys(e.place, "crashes", "where", "ever", "never")
	return check.Crashes(c.Namespace, c.Selector, c.Matches)
}

var canIVariable = condition.Variable{
	Name:   "canI",
	Schema: condition.Object(condition.Fields{"allowed": condition.Bool}),
}

// canI has only two possible answers, so it evaluates the entry's where for both, and returns Can or Cannot.
func (l *loader) canI(e checkEntry, can check.Can) scenario.Checks {
	where := canIVariable.Where(cmp.Or(e.Where, "canI.allowed"))
	ifAllowed, _, err := where.Holds(map[string]any{"allowed": true})
	ifDenied, _, _ := where.Holds(map[string]any{"allowed": false})
	if err == nil && ifAllowed == ifDenied {
		err = errors.New(`where is the same whatever the answer; write canI.allowed or "!canI.allowed"`)
	}
	l.faults.addError(e.of("where"), err)
	if ifAllowed {
		return scenario.Checks{can}
	}
	return scenario.Checks{check.Cannot(can)}
}
