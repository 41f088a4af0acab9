package e2e

import (
	"github.com/kuberepro/kuberepro/e2e/internal/argocd"
	"github.com/kuberepro/kuberepro/internal/check"
	"github.com/kuberepro/kuberepro/internal/model"
	"github.com/kuberepro/kuberepro/internal/scenario"
	"github.com/kuberepro/kuberepro/internal/step"
)

// A command left from older manifests makes the server read its own path as a subcommand.
func argocd17090() scenario.Case {
	const server = "app.kubernetes.io/name=argocd-server"

	return scenario.Case{
		Name:    "argocd-17090",
		Title:   "The API server crashes on an unknown command",
		Report:  "https://github.com/argoproj/argo-cd/issues/17090",
		Project: "argo-cd",
		Cause:   model.Inferred,
		Matrix:  []scenario.Grid{on("1.34.3", "2.12.3")},

		Setup: scenario.Steps{
			step.Install{Patches: []string{"argocd-17090/leftover-command.yaml"}, NoWait: true},
			step.ApplyTemplate("argocd-app/app.yaml"),
		},
		Symptom: scenario.Checks{
			check.Object{Kind: "Pod", Namespace: "argocd", Selector: server,
				Where: `object.status.containerStatuses.exists(c, c.restartCount >= 2 && c.lastState.terminated.exitCode == 1)`},
			check.Log{Namespace: "argocd", Selector: server, Matches: `unknown command "/usr/local/bin/argocd-server"`},
		},
		Healthy: scenario.Checks{check.RolledOut{Namespace: "argocd", Names: []string{"argocd-server"}}, argocd.TreeShowsPod{}},

		Fixes: []scenario.Fix{{
			Name: "remove-the-command", Documented: true,
			Steps: scenario.Steps{step.JSONPatch("deployment/argocd-server", `[{op: remove, path: /spec/template/spec/containers/0/command}]`)},
		}},
	}
}
