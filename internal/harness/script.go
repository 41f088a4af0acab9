package harness

import (
	"fmt"

	"github.com/kuberepro/kuberepro/internal/evidence/script"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

// Scripter is a step or check that can say how to do or see the same from a shell.
// The Env that it gets has no cluster.
type Scripter interface {
	Script(s *script.Script, env *Env)
}

// ScriptSteps writes the steps. The script asks its reader to do a step that is not a Scripter.
func ScriptSteps(s *script.Script, env *Env, steps ...scenario.Step) {
	for _, step := range steps {
		if scripter, ok := scripterOf(env, step); ok {
			scripter.Script(s, env)
		} else {
			s.ByHand(env.Describe(step))
		}
	}
}

// ScriptChecks writes a wait for each check.
// The script asks its reader to look at a check that is not a Scripter.
func ScriptChecks(s *script.Script, env *Env, checks ...scenario.Check) {
	for _, check := range checks {
		if scripter, ok := scripterOf(env, check); ok {
			scripter.Script(s, env)
		} else {
			s.Look(env.Sentence(check))
		}
	}
}

// scripterOf expands a step or a check. A variable that only a user's own step sets stays in it, for the reader.
func scripterOf(env *Env, part fmt.Stringer) (Scripter, bool) {
	part, _ = Expanded(env, part)
	scripter, ok := part.(Scripter)
	return scripter, ok
}
