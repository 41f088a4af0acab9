package e2e

import (
	"github.com/kuberepro/kuberepro/e2e/internal/argocd"
	"github.com/kuberepro/kuberepro/pkg/check"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
	"github.com/kuberepro/kuberepro/pkg/step"
)

func argocd17090() scenario.Case {
	return scenario.Case{
		Name:    "argocd-17090",
		Title:   "The API server crashes on an unknown command",
		Report:  "https://github.com/argoproj/argo-cd/issues/17090",
		Project: "argo-cd",
		Cause:   result.Inferred,
		Why: "A `command` left from older manifests stands beside the `args` of 2.7 and later, " +
			"so the server reads its own path as a subcommand.",
		NotCovered: []string{"How the old `command` survived the upgrade: here a patch puts it there."},
		Matrix:     []scenario.Grid{on("1.34.3", "2.12.3"), on("1.29.4", "2.5.1")},
		Expect: scenario.Verdicts{{
			Range: scenario.Range{Version: "<2.7"},
			Is:    result.NotAffected,
			Why:   "its manifests have that command, and no args",
		}},

		Signatures:      [][]string{{`unknown command "/usr/local/bin/argocd-server" for`}},
		CauseSignatures: [][]string{{`unknown command "/usr/local/bin/argocd-server" for`}},
		Confirm:         "The Deployment argocd-server has both `command` and `args`.",

		Setup: scenario.Steps{
			step.Install{Patches: []string{"argocd-17090/leftover-command.yaml"}, NoWait: true},
			argocd.DeployDemo,
		},
		Symptom: check.Crashes(
			"argocd",
			"app.kubernetes.io/name=argocd-server",
			`unknown command "/usr/local/bin/argocd-server"`,
		),
		Healthy: scenario.Checks{
			check.RolledOut{Namespace: "argocd", Names: []string{"argocd-server"}},
			argocd.TreeShowsPod{},
		},

		Fixes: []scenario.Fix{{
			Name:       "remove-the-command",
			Documented: true,
			About:      "Remove `command` from the container.",
			Steps: scenario.Steps{
				step.JSONPatch("deployment/argocd-server",
					`[{op: remove, path: /spec/template/spec/containers/0/command}]`),
			},
		}},
	}
}
