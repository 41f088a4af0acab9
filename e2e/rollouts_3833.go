package e2e

import (
	"github.com/kuberepro/kuberepro/e2e/internal/rollouts"
	"github.com/kuberepro/kuberepro/internal/check"
	"github.com/kuberepro/kuberepro/internal/model"
	"github.com/kuberepro/kuberepro/internal/scenario"
	"github.com/kuberepro/kuberepro/internal/step"
)

// The dashboard opens on its own namespace, and its watch sends not even a header until a Rollout is there.
func rollouts3833() scenario.Case {
	return scenario.Case{
		Name:    "rollouts-3833",
		Title:   "The dashboard loads nothing",
		Report:  "https://github.com/argoproj/argo-rollouts/issues/3833",
		Project: "argo-rollouts",
		Cause:   model.Inferred,
		Quick:   true,
		Matrix:  []scenario.Grid{on("1.34.3", "1.7.2")},

		Setup: scenario.Steps{
			step.Install{Release: step.Release{Name: "argo-rollouts", Namespace: "argocd", Values: "rollouts-3833/values.yaml"}},
			step.Apply("rollouts-3833/rollout.yaml"),
			step.Wait(check.Object{Kind: "Rollout", Namespace: "shop", Name: "web", Where: `object.status.phase == "Healthy"`}),
		},
		Symptom: scenario.Checks{rollouts.ListsNothing{}, rollouts.WatchIsSilent{Control: "/rollouts/shop/info/watch"}},
		Healthy: scenario.Checks{check.RolledOut{Namespace: scenario.Namespace}, rollouts.WatchDelivers{Rollout: "web"}},

		Fixes: []scenario.Fix{{
			Name: "set-the-namespace", Documented: true,
			Steps: scenario.Steps{step.JSONPatch("deployment/argo-rollouts-dashboard",
				`[{op: add, path: /spec/template/spec/containers/0/args, value: [dashboard, --namespace=shop]}]`)},
		}},
	}
}
