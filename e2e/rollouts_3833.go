package e2e

import (
	"github.com/kuberepro/kuberepro/e2e/internal/rollouts"
	"github.com/kuberepro/kuberepro/internal/check"
	"github.com/kuberepro/kuberepro/internal/model"
	"github.com/kuberepro/kuberepro/internal/scenario"
	"github.com/kuberepro/kuberepro/internal/step"
)

var installRollouts = step.Install{Release: step.Release{Name: "argo-rollouts", Namespace: "argocd", Values: []string{"rollouts-3833/values.yaml"}}}

// The dashboard opens on its own namespace, and its watch sends not even a header until a Rollout is there.
func rollouts3833() scenario.Case {
	return scenario.Case{
		Name:     "rollouts-3833",
		Title:    "The dashboard loads nothing",
		Report:   "https://github.com/argoproj/argo-rollouts/issues/3833",
		Project:  "argo-rollouts",
		Reported: []string{"1.6.5", "1.7.2"},
		Cause:    model.Inferred,
		Quick:    true,
		Matrix:   []scenario.Grid{on("1.34.3", "1.7.2")},

		Setup: scenario.Steps{
			installRollouts,
			step.Apply("rollouts-3833/rollout.yaml"),
			step.Wait(check.Object{Kind: "Rollout", Namespace: "shop", Name: "web", Where: `object.status.phase == "Healthy"`}),
		},
		Symptom: scenario.Checks{rollouts.ListsNothing{}, rollouts.WatchIsSilent{Control: "/rollouts/shop/info/watch"}},
		Healthy: scenario.Checks{check.RolledOut{Namespace: scenario.Namespace}, rollouts.WatchDelivers{Rollout: "web"}},

		Fixes: []scenario.Fix{{
			Name: "set-the-namespace", Documented: true,
			Steps: scenario.Steps{step.JSONPatch("deployment/argo-rollouts-dashboard",
				`[{op: add, path: /spec/template/spec/containers/0/args, value: [dashboard, --namespace=shop]}]`)},
		}, {
			Name:  "create-a-rollout-in-its-namespace",
			Steps: scenario.Steps{step.ApplyTemplate("rollouts-3833/rollout-at-home.yaml")},
			Undo:  scenario.Steps{step.Kubectl("delete", "rollout/web", "--namespace", scenario.Namespace)},
		}, {
			Name: "run-the-cli-from-another-context",
			Steps: scenario.Steps{
				step.ApplyTemplate("rollouts-3833/context.yaml"),
				step.Patch("deployment/argo-rollouts-dashboard", `spec: {template: {spec: {
					volumes: [{name: kube, configMap: {name: kubeconfig}}],
					containers: [{name: argo-rollouts-dashboard, args: [dashboard, --kubeconfig=/kube/config], volumeMounts: [{name: kube, mountPath: /kube}]}]}}}`),
			},
		}},
	}
}
