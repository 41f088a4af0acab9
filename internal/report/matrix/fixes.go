package matrix

import (
	"slices"

	"github.com/kuberepro/kuberepro/pkg/result"
)

// Fix is what one fix did throughout a case.
type Fix struct {
	About    result.FixResult // one of its results, for the name and the like
	Outcomes []*Outcome
}

// Outcome is the cells in which a fix had the same outcome.
type Outcome struct {
	Outcome result.Outcome // the worst, if attempts differ
	Text    string
	Cells   []*Cell
}

// Title returns the fix's name, with its marks.
func (f *Fix) Title() string { return WithMarks(f.About.Name, f.Marks()) }

// Marks says how the fix is to be used.
func (f *Fix) Marks() (marks []string) {
	if f.About.Documented {
		marks = append(marks, "documented")
	}
	if f.About.Kind == result.Prevent {
		marks = append(marks, "beforehand")
	}
	return marks
}

// Fixes lists the fixes that were tried: the documented one first, and then the others by outcome, best first.
func (c *Case) Fixes() []*Fix {
	var fixes []*Fix
	for _, cell := range c.Cells {
		tries := map[string][]result.FixResult{}
		for _, attempt := range cell.Attempts {
			for _, tried := range attempt.Fixes {
				tries[tried.Name] = append(tries[tried.Name], tried)
				if !slices.ContainsFunc(fixes, func(f *Fix) bool { return f.About.Name == tried.Name }) {
					fixes = append(fixes, &Fix{About: tried})
				}
			}
		}
		for _, fix := range fixes {
			fix.add(cell, tries[fix.About.Name])
		}
	}
	rank := func(f *Fix) int {
		if f.About.Documented {
			return -1
		}
		return slices.Index(result.AllOutcomes, f.Outcomes[0].Outcome)
	}
	slices.SortStableFunc(fixes, func(a, b *Fix) int { return rank(a) - rank(b) })
	return fixes
}

func (f *Fix) add(cell *Cell, tries []result.FixResult) {
	if len(tries) == 0 {
		return
	}
	worst, text := outcomeOf(tries)
	i := slices.IndexFunc(f.Outcomes, func(o *Outcome) bool { return o.Text == text })
	if i < 0 {
		i = len(f.Outcomes)
		f.Outcomes = append(f.Outcomes, &Outcome{Outcome: worst, Text: text})
	}
	f.Outcomes[i].Cells = append(f.Outcomes[i].Cells, cell)
}

// OutcomeText returns a fix's outcome, with whether a control proved it, and what was expected if that differs.
func OutcomeText(fix result.FixResult) string {
	_, text := outcomeOf([]result.FixResult{fix})
	return text
}

func outcomeOf(tries []result.FixResult) (worst result.Outcome, text string) {
	var outcomes []result.Outcome
	var marks []string
	for _, tried := range tries {
		outcomes = append(outcomes, tried.Outcome)
		alone := result.Result{Fixes: []result.FixResult{tried}}
		if tried.Outcome != tried.Expected && len(alone.Surprises()) > 0 {
			marks = []string{"expected " + string(tried.Expected)}
		}
	}
	worst = slices.MaxFunc(outcomes, func(a, b result.Outcome) int {
		return slices.Index(result.AllOutcomes, a) - slices.Index(result.AllOutcomes, b)
	})
	return worst, WithMarks(tally(outcomes, result.AllOutcomes), append(controlMarks(tries), marks...))
}

// Substitutions lists the substitutions of all the case's cells, once each.
func (c *Case) Substitutions() []string {
	var all []string
	for _, cell := range c.Cells {
		for _, attempt := range cell.Attempts {
			for _, s := range attempt.Substitutions {
				all = append(all, s.String())
			}
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// CommonSubstitutions lists those that every attempt that ran has had.
func (c *Case) CommonSubstitutions() []string {
	common := c.Substitutions()
	for _, cell := range c.Cells {
		for _, attempt := range cell.Attempts {
			common = slices.DeleteFunc(common, func(text string) bool {
				is := func(s result.Substitution) bool { return s.String() == text }
				return ran(attempt) && !slices.ContainsFunc(attempt.Substitutions, is)
			})
		}
	}
	return common
}

// Commands returns the commands of the fix, from the newest cell in which it helped, and that cell's place.
func (f *Fix) Commands() (commands, place string) {
	for _, outcome := range f.Outcomes {
		for _, cell := range outcome.Cells {
			for _, attempt := range cell.Attempts {
				for _, tried := range attempt.Fixes {
					if tried.Name == f.About.Name && tried.Commands != "" {
						commands, place = tried.Commands, cell.Place()
					}
				}
			}
		}
	}
	return commands, place
}
