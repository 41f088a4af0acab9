// Package repro writes repro.sh: a cell's reproduction for someone who has only kind, kubectl, helm and curl.
package repro

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"text/template"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberepro/kuberepro/internal/evidence/redact"
	"github.com/kuberepro/kuberepro/internal/evidence/script"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/pkg/check"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

// Ran is what a cell did.
type Ran struct {
	Case           harness.Case
	Result         result.Result
	Profile        string // kind's configuration
	OwnNode        bool   // the node image was the user's
	Addons         []string
	Setup, Trigger scenario.Steps
	Fix            *scenario.Fix // the one to show, if any was tried
}

//go:embed repro.sh.tmpl
var frameText string

var frame = template.Must(template.New("").Funcs(template.FuncMap{"line": script.OneLine}).Parse(frameText))

const minWait = 5 * time.Minute

// Script writes the script. Of the environment it uses the cell, the files, the releases and the secrets.
func Script(ran Ran, env *harness.Env) (string, error) {
	fresh := withoutState(env)
	secrets := env.Secrets.ForScript()
	s := &script.Script{Scrub: secrets}
	s.Function("create_cluster", func() {
		scriptRequirements(s, ran)
		image := nodeImage(ran)
		config := `"${KIND_CONFIG:-` + s.File("kind.yaml", ran.Profile) + `}"`
		s.Line(`kind create cluster --name "$cluster" --image ` + image + " --config " + config + " --wait 2m")
		scriptAwaitAccount(s)
		harness.ScriptChecks(s, fresh, check.RolledOut{Namespace: metav1.NamespaceSystem}) // for DNS, as a cell does
		scriptAddons(s, ran.Addons)
		for _, name := range ran.Case.MissingImages {
			s.Run("echo", "This relies on the registry not having "+script.OneLine(name))
		}
	})
	s.Function("set_up", func() { harness.ScriptSteps(s, fresh, ran.Setup...) })
	calls := []string{"create_cluster", "set_up"}
	defineSteps := func(name string, steps scenario.Steps) []string {
		s.Function(name, func() { harness.ScriptSteps(s, fresh, steps...) })
		return []string{name}
	}
	defineChecks := func(name string, checks scenario.Checks) []string {
		s.Function(name, func() { harness.ScriptChecks(s, fresh, checks...) })
		return []string{name}
	}
	var trigger []string
	if len(ran.Trigger) > 0 {
		trigger = defineSteps("trigger", ran.Trigger)
	}

	page := struct {
		Ran
		Functions, Plain, Fixed string
		Patience                float64
		Redacted                bool
	}{Ran: ran, Patience: max(minWait, ran.Case.Timing.Timeout).Seconds()}
	// A state counts only if it is still there after the hold.
	hold := func(call []string) []string {
		if len(ran.Case.Final) > 0 {
			return call
		}
		return slices.Concat(call, []string{fmt.Sprint("sleep ", ran.Case.Timing.WithDefaults().Hold.Seconds())}, call)
	}
	var observe []string
	switch ran.Result.Verdict {
	case result.NotAffected:
		observe = staged("health", hold(defineChecks("see_it_work", ran.Case.Healthy)))
	case result.Reproduced, result.OtherFailure:
		observe = staged("symptom", hold(defineChecks("see_the_symptom", ran.Case.Symptom)))
	}
	page.Plain = sequence(calls, trigger, observe)
	if fix := ran.Fix; fix != nil {
		if fix.Kind != result.Prevent {
			calls = []string{page.Plain}
		}
		if fix.NoTrigger {
			trigger = nil
		}
		applyFix := staged("steps", defineSteps("fix", fix.Steps))
		recovery := staged("recovery", hold(defineChecks("see_it_work", ran.Case.Healthy)))
		page.Fixed = sequence(calls, applyFix, trigger, recovery)
	}
	page.Functions = secrets.Known(s.String())
	page.Redacted = len(redact.Placeholders(page.Functions)) > 0

	var text strings.Builder
	err := frame.Execute(&text, page)
	return text.String(), err
}

// withoutState returns an environment with the same cell and supplies, and no variables.
func withoutState(env *harness.Env) *harness.Env {
	return &harness.Env{Cell: env.Cell, Files: env.Files, Releases: env.Releases, Upgrades: env.Upgrades}
}

// staged has the script note what its next calls are for, so that it can say what their end means.
func staged(stage string, calls []string) []string {
	return append([]string{"stage=" + stage}, calls...)
}

func sequence(parts ...[]string) string {
	var calls []string
	for _, part := range parts {
		calls = append(calls, part...)
	}
	return strings.Join(calls, "; ")
}
