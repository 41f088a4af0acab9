package check

import (
	"context"

	"github.com/kuberepro/kuberepro/internal/evidence/script"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

// Says gives a check a sentence of its own, which reports use in place of the one that is made from its fields. The
// sentence tells what is so when the check holds, such as "the workflow ends in an error". Backticks mark code.
func Says(sentence string, check scenario.Check) scenario.Check { return said{sentence, check} }

type said struct {
	Sentence string `key:"says"`
	Check    scenario.Check
}

func (c said) String() string { return c.Check.String() }

// Unworded implements harness.Worded.
func (c said) Unworded() scenario.Check { return c.Check }

func (c said) Declare(d *harness.Declaration) {
	d.Require("says", c.Sentence != "", "says is empty")
	d.Wraps(c.Check)
}

func (c said) Observe(ctx context.Context, e scenario.Env) result.Observation {
	seen := harness.From(e).ObserveInner(ctx, c.Check)
	if len(seen.Parts) == 1 {
		seen.Parts[0].Says = c.Sentence
	}
	return seen
}

func (c said) Script(s *script.Script, env *harness.Env) { harness.ScriptChecks(s, env, c.Check) }
