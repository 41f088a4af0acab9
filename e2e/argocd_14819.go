package e2e

import (
	"github.com/kuberepro/kuberepro/e2e/internal/argocd"
	"github.com/kuberepro/kuberepro/internal/check"
	"github.com/kuberepro/kuberepro/internal/model"
	"github.com/kuberepro/kuberepro/internal/scenario"
	"github.com/kuberepro/kuberepro/internal/step"
)

// install.yaml does not let the API server create pods/exec, and it hides the refusal behind a dropped websocket.
func argocd14819() scenario.Case {
	const execRule = `[{op: add, path: /rules/-, value: {apiGroups: [""], resources: [pods/exec], verbs: [create]}}]`

	return scenario.Case{
		Name:          "argocd-14819",
		Title:         "The web terminal stays blank",
		Report:        "https://github.com/argoproj/argo-cd/issues/14819",
		Project:       "argo-cd",
		Cause:         model.Confirmed,
		Quick:         true,
		Matrix:        []scenario.Grid{on("1.34.3", "2.12.3")},
		Substitutions: []model.Substitution{{Kind: model.NearestVersion, Detail: "reported on 2.5.1, 2.7.6, 2.7.10, 2.8.2 and 2.8.3"}},

		Setup: scenario.Steps{
			step.Install{Patches: []string{"argocd-14819/enable-terminal.yaml"}},
			step.ApplyTemplate("argocd-app/app.yaml"),
			step.Wait(argocd.TreeShowsPod{}),
			// A container without a shell would look just the same.
			step.Wait(check.Exec{Namespace: "demo", Command: []string{"sh", "-c", "echo $((6*7))"}, Prints: "42"}),
		},
		Symptom: scenario.Checks{
			argocd.TerminalIsBlank{},
			check.Log{Namespace: "argocd", Selector: "app.kubernetes.io/name=argocd-server", Matches: `response\.WriteHeader on hijacked connection`},
			check.Cannot{Account: "argocd:argocd-server", Verb: "create", Resource: "pods/exec", Namespace: "demo"},
		},
		Healthy: scenario.Checks{argocd.TerminalAnswers{}},

		Fixes: []scenario.Fix{{
			Name: "grant-pods-exec", Documented: true,
			Steps: scenario.Steps{step.JSONPatch("clusterrole/argocd-server", execRule)},
		}},
	}
}
