package e2e

import (
	"github.com/kuberepro/kuberepro/e2e/internal/rollouts"
	"github.com/kuberepro/kuberepro/pkg/check"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
	"github.com/kuberepro/kuberepro/pkg/step"
)

func rollouts3833RBAC() scenario.Case {
	return scenario.Case{
		Name:    "rollouts-3833-rbac",
		Title:   "The dashboard loads nothing without its ClusterRole",
		Report:  "https://github.com/argoproj/argo-rollouts/issues/3833",
		Project: "argo-rollouts",
		Cause:   result.Inferred,
		Why: "Without its ClusterRole the dashboard's watch hangs just as in rollouts-3833, " +
			"even where there is a Rollout. Only its list shows the refusal.",
		NotCovered: []string{"The reporter's own install, whose permissions are complete: that is rollouts-3833."},
		Matrix:     []scenario.Grid{on("1.34.3", "1.7.2")},

		Signatures: [][]string{{
			`rollouts.argoproj.io is forbidden: User "system:serviceaccount:* dashboard" cannot list ` +
				`resource "rollouts"`,
		}},
		CauseSignatures: [][]string{{
			`rollouts.argoproj.io is forbidden: User "system:serviceaccount:* dashboard" cannot list ` +
				`resource "rollouts"`,
		}},
		Confirm: "The dashboard's account has no ClusterRoleBinding, or one that names another namespace.",

		Setup: scenario.Steps{
			rollouts.InstallWithDashboard,
			step.ApplyTemplate("rollouts-3833/rollout-at-home.yaml"),
			step.Wait(rollouts.WatchDelivers{Rollout: "web"}),
			step.Kubectl("delete", "clusterrole/argo-rollouts-dashboard"),
		},
		Symptom: scenario.Checks{rollouts.ListIsForbidden{}, rollouts.WatchIsSilent{Control: "/version"}},
		Healthy: scenario.Checks{
			check.RolledOut{Namespace: scenario.Namespace},
			rollouts.WatchDelivers{Rollout: "web"},
		},

		Fixes: []scenario.Fix{{
			Name:       "restore-the-clusterrole",
			Documented: true,
			About:      "Apply the chart again, which restores the ClusterRole.",
			Steps:      scenario.Steps{rollouts.InstallWithDashboard},
		}},
	}
}
