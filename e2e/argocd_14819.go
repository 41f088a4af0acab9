package e2e

import (
	"github.com/kuberepro/kuberepro/e2e/internal/argocd"
	"github.com/kuberepro/kuberepro/internal/check"
	"github.com/kuberepro/kuberepro/internal/model"
	"github.com/kuberepro/kuberepro/internal/scenario"
	"github.com/kuberepro/kuberepro/internal/step"
)

const addExecRule = `[{op: add, path: /rules/-, value: {apiGroups: [""], resources: [pods/exec], verbs: [create]}}]`

// install.yaml does not let the API server create pods/exec, and it hides the refusal behind a dropped websocket.
func argocd14819() scenario.Case {
	setting := func(where string) check.Object {
		return check.Object{Kind: "ConfigMap", Namespace: "argocd", Name: "argocd-cm", Where: where}
	}

	return scenario.Case{
		Name:     "argocd-14819",
		Title:    "The web terminal stays blank",
		Report:   "https://github.com/argoproj/argo-cd/issues/14819",
		Project:  "argo-cd",
		Cause:    model.Confirmed,
		Quick:    true,
		Reported: []string{"2.5.1", "2.7.6", "2.7.10", "2.8.2", "2.8.3"},
		Matrix:   []scenario.Grid{on("1.34.3", "2.12.3", "3.1.16"), on("1.29.4", "3.1.16")},
		Expect: model.Verdicts{{
			Range: model.Range{Version: ">=3", Kubernetes: ">=1.30, <1.35"}, Is: model.NotAffected,
			Why: "it execs by a websocket GET, which its wildcard get allows",
		}},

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
			Steps: scenario.Steps{step.JSONPatch("clusterrole/argocd-server", addExecRule)},
		}, {
			Name: "grant-it-in-the-role", Inert: true, Expect: model.Always(model.Ineffective), // the pod is in another namespace
			Steps:    scenario.Steps{step.JSONPatch("role/argocd-server", addExecRule)},
			InEffect: scenario.Checks{check.Can{Account: "argocd:argocd-server", Verb: "create", Resource: "pods/exec", Namespace: "argocd"}},
		}, {
			Name: "change-exec-shells", Inert: true, Expect: model.Always(model.Ineffective),
			Steps:    scenario.Steps{step.Patch("configmap/argocd-cm", "data: {exec.shells: sh}"), step.Restart("deployment/argocd-server")},
			InEffect: scenario.Checks{setting(`object.data["exec.shells"] == "sh"`), check.RolledOut{Namespace: "argocd"}},
		}, {
			Name: "enable-exec", Inert: true, Expect: model.Always(model.AlreadySet),
			Steps:    scenario.Steps{step.Patch("configmap/argocd-cm", `data: {exec.enabled: "true"}`)},
			InEffect: scenario.Checks{setting(`object.data["exec.enabled"] == "true"`)},
		}},
	}
}
