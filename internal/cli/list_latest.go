package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/kuberepro/kuberepro/internal/base/suggest"
	"github.com/kuberepro/kuberepro/internal/plan"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
)

// latestLookups finds the newest releases for a listing. A server that fails costs the listing only the cells of that
// project's newest release.
type latestLookups struct {
	except   []string                    // the cases that get no such cell
	found    map[*catalog.Project]string // catalog.Latest stands for a look-up that failed
	failures error
}

// through returns a function for Selection.Latest that calls lookUp once for each project.
func (l *latestLookups) through(lookUp func(*catalog.Project) (string, error)) func(*catalog.Project) (string, error) {
	l.found = map[*catalog.Project]string{}
	return func(project *catalog.Project) (string, error) {
		if version, asked := l.found[project]; asked {
			return version, nil
		}
		version, err := lookUp(project)
		if failure, ofServer := errors.AsType[exit](err); ofServer {
			l.failures = errors.Join(l.failures, fmt.Errorf("no cell is listed for %w", failure.err))
			version, err = catalog.Latest, nil
		}
		l.found[project] = version
		return version, err
	}
}

// filter removes the cells whose look-up failed, and those that --latest has added to an excepted case.
func (l *latestLookups) filter(items []plan.Item) ([]plan.Item, error) {
	var cases []string
	for _, item := range items {
		cases = append(cases, item.Case)
	}
	for _, name := range l.except {
		if !slices.Contains(cases, name) {
			return nil, suggest.Unknown("case for --latest-except", name, slices.Compact(cases))
		}
	}
	items = slices.DeleteFunc(items, func(item plan.Item) bool {
		added := item.Version == l.found[item.Installs] && !slices.Contains(item.Definition.AllCells(), item.Cell)
		return item.Version == catalog.Latest || item.Installs != nil && added && slices.Contains(l.except, item.Case)
	})
	if len(items) == 0 {
		return nil, cmp.Or(failed(l.failures), errors.New("--latest-except leaves no cell"))
	}
	return items, nil
}
