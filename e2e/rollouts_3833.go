package e2e

import (
	"github.com/kuberepro/kuberepro/e2e/internal/rollouts"
	"github.com/kuberepro/kuberepro/pkg/check"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
	"github.com/kuberepro/kuberepro/pkg/step"
)

func rollouts3833() scenario.Case {
	const (
		dashboard = "deployment/argo-rollouts-dashboard"
		// Its arguments differ from one version to the next, and where it has none the image's are "dashboard".
		itsArgs = `--output=go-template=` +
			`{{range (index .spec.template.spec.containers 0).args}}{{.}},{{else}}dashboard,{{end}}`
	)
	rolledOut := check.RolledOut{Namespace: scenario.Namespace}
	rollBack := scenario.Steps{
		step.Kubectl("rollout", "undo", dashboard, "--namespace", scenario.Namespace),
		step.Wait(rolledOut),
	}

	return scenario.Case{
		Name:     "rollouts-3833",
		Title:    "The dashboard loads nothing",
		Report:   "https://github.com/argoproj/argo-rollouts/issues/3833",
		Project:  "argo-rollouts",
		Reported: []string{"1.6.5", "1.7.2"},
		Cause:    result.Inferred,
		Quick:    true,
		Why: "The dashboard opens on its own namespace, " +
			"and its watch sends not even a header until a Rollout is there.",
		NotCovered: []string{
			"The web page itself: the probes make the page's requests.",
			"Cilium, which one commenter blames with nothing to support it.",
		},
		Matrix: []scenario.Grid{on("1.34.3", "1.7.2", "1.4.1", "1.6.5", "1.8.5", "1.9.0", "1.10.0", "1.10.2")},

		// The server logs nothing, so this is the request that the browser names.
		Signatures: [][]string{{"/api/v1/rollouts/*/info/watch"}},
		Confirm:    "The namespace in that path has no Rollout, and the same path without `/watch` answers `{}`.",

		Setup: scenario.Steps{
			rollouts.InstallWithDashboard,
			step.Apply("rollouts-3833/rollout.yaml"),
			step.Wait(check.Object{
				Kind:      "Rollout",
				Namespace: "shop",
				Name:      "web",
				Where:     `object.status.phase == "Healthy"`,
			}),
		},
		Symptom: scenario.Checks{rollouts.ListsNothing{}, rollouts.WatchIsSilent{Control: "/rollouts/shop/info/watch"}},
		Healthy: scenario.Checks{rolledOut, rollouts.WatchDelivers{Rollout: "web"}},

		Fixes: []scenario.Fix{{
			Name:       "set-the-namespace",
			Documented: true,
			About:      "Start the dashboard with `--namespace` and a namespace that has a Rollout.",
			Steps: scenario.Steps{
				step.Kubectl("get", dashboard, "--namespace", scenario.Namespace, itsArgs).Into("args"),
				step.JSONPatch(dashboard,
					`[{op: add, path: /spec/template/spec/containers/0/args, value: [${args} --namespace=shop]}]`),
			},
			Undo: rollBack,
		}, {
			Name:  "create-a-rollout-in-its-namespace",
			About: "Create a Rollout in the dashboard's own namespace.",
			Steps: scenario.Steps{step.ApplyTemplate("rollouts-3833/rollout-at-home.yaml")},
			Undo:  scenario.Steps{step.Kubectl("delete", "rollout/web", "--namespace", scenario.Namespace)},
		}, {
			Name:  "run-the-cli-from-another-context",
			About: "Run `kubectl argo rollouts dashboard` with a context whose namespace has a Rollout.",
			Steps: scenario.Steps{
				step.ApplyTemplate("rollouts-3833/context.yaml"),
				step.Patch(dashboard, `spec: {template: {spec: {
					volumes: [{name: kube, configMap: {name: kubeconfig}}],
					containers: [{name: argo-rollouts-dashboard, env: [{name: KUBECONFIG, value: /kube/config}], `+
					`volumeMounts: [{name: kube, mountPath: /kube}]}]}}}`),
			},
			Undo: rollBack,
		}, {
			Name:   "upgrade-to-1-9-0",
			Exists: scenario.Range{Version: "<1.9.0"},
			Expect: scenario.Always(result.Ineffective),
			About:  "Upgrade to 1.9.0, the newest version here that has a chart.",
			Steps:  scenario.Steps{step.Install{Version: "1.9.0", Release: rollouts.InstallWithDashboard.Release}},
			InEffect: scenario.Checks{
				check.Object{
					Kind:      "Deployment",
					Namespace: scenario.Namespace,
					Name:      "argo-rollouts-dashboard",
					Where:     `object.spec.template.spec.containers[0].image.endsWith(":v1.9.0")`,
				},
			},
		}},
	}
}
