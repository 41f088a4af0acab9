package e2e

import (
	"time"

	"github.com/kuberepro/kuberepro/internal/check"
	"github.com/kuberepro/kuberepro/internal/model"
	"github.com/kuberepro/kuberepro/internal/scenario"
	"github.com/kuberepro/kuberepro/internal/step"
)

// The chart's pre-delete hook deletes all 19 CRDs, as an account that may delete only 15 of them.
func emissary3299() scenario.Case {
	const crds = "app.kubernetes.io/name=ambassador"
	release := step.Release{Name: "ambassador", Namespace: "api-gateway", Values: "emissary-3299/values.yaml"}

	return scenario.Case{
		Name:    "emissary-3299",
		Title:   "Helm uninstall hangs",
		Report:  "https://github.com/emissary-ingress/emissary/issues/3299",
		Project: "ambassador",
		Cause:   model.Confirmed,
		Quick:   true,
		Matrix:  []scenario.Grid{on("1.21.2", "6.5.13", "6.5.16"), on("1.34.3", "6.5.13")},
		Expect: model.Verdicts{
			{Range: model.Range{Kubernetes: ">=1.22"}, Is: model.Unsupported, Why: "the chart uses v1beta1 APIs"},
			{Range: model.Range{Version: ">=6.5.16"}, Is: model.NotAffected, Why: "the hook has an account of its own"},
		},
		Substitutions: []model.Substitution{
			{Kind: model.Tuning, Detail: "Helm waits 60 s for a hook, not 5 minutes"},
			{Kind: model.Tuning, Detail: "the release has no replicas, since the proxy has no part in the uninstall"},
		},

		Setup: scenario.Steps{
			step.Install{Release: release},
			step.Wait(check.Object{Kind: "CustomResourceDefinition", Selector: crds}),
		},
		Trigger: scenario.Steps{step.Try{ID: "uninstall", Step: step.Uninstall{Release: release, Timeout: time.Minute}}},
		Final:   scenario.Checks{check.Step{ID: "uninstall"}},
		Symptom: scenario.Checks{
			check.Step{ID: "uninstall", Where: `!step.ok && step.output.contains("timed out waiting for the condition")`},
			check.Log{Namespace: release.Namespace, Selector: "job-name=ambassador-crd-cleanup", Matches: `Forbidden.*cannot delete resource "customresourcedefinitions"`},
			check.Exactly{Kind: "CustomResourceDefinition", Selector: crds, Names: []string{
				"devportals.getambassador.io", "projectcontrollers.getambassador.io", "projectrevisions.getambassador.io", "projects.getambassador.io",
			}},
			check.Object{Kind: "Secret", Namespace: release.Namespace, Selector: "owner=helm,name=ambassador,status=uninstalling"},
		},
		Healthy: scenario.Checks{
			check.Step{ID: "uninstall", Where: "step.ok"},
			check.Absent{Kind: "CustomResourceDefinition", Selector: crds},
			check.Absent{Kind: "Secret", Namespace: release.Namespace, Selector: "owner=helm,name=ambassador"},
		},

		Fixes: []scenario.Fix{{
			Name: "upgrade-to-6-5-16", Kind: model.Prevent, Documented: true,
			Steps: scenario.Steps{step.Install{Version: "6.5.16", Release: release}},
		}},
	}
}
