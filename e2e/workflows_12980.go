package e2e

import (
	"github.com/kuberepro/kuberepro/pkg/check"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
	"github.com/kuberepro/kuberepro/pkg/step"
)

func workflows12980() scenario.Case {
	const pods = "workflows.argoproj.io/workflow=${workflow}"
	workflow := func(where string) check.Object {
		return check.Object{Kind: "Workflow", Namespace: "kubeflow", Name: "${workflow}", Where: where}
	}

	return scenario.Case{
		Name:       "workflows-12980",
		Title:      "The init container finds no configuration",
		Report:     "https://github.com/argoproj/argo-workflows/issues/12980",
		Project:    "argo-workflows",
		Reported:   []string{"3.3.10"},
		Cause:      result.Inferred,
		Quick:      true,
		Why:        "The workflow's account mounts no token, so the executor in its pod cannot reach the API server.",
		NotCovered: []string{"Kubeflow, and why the reporter's pod had no token, which the thread never shows."},
		Matrix:     []scenario.Grid{on("1.34.3", "4.0.5", "3.3.10", "4.1.6")},
		Substitutions: []result.Substitution{
			{Kind: result.Emulation, Detail: "a plain install and a namespace named kubeflow, in place of Kubeflow"},
		},

		Signatures: [][]string{
			{"Error (exit code *): invalid configuration: no configuration has been provided"},
			{"invalid configuration: no configuration has been provided", "argoexec"},
		},
		CauseSignatures: [][]string{{
			"invalid configuration: no configuration has been provided", "argoexec",
			"automountServiceAccountToken: false",
		}},
		Confirm: "The pod has no volume kube-api-access, and its account has " +
			"`automountServiceAccountToken: false`.",

		Setup:   scenario.Steps{step.Install{}, step.Apply("workflows-12980/account.yaml")},
		Trigger: scenario.Steps{step.Create("workflows-12980/hello-world.yaml", "workflow")},
		Final:   scenario.Checks{workflow(`object.status.phase in ["Succeeded", "Failed", "Error"]`)},
		Symptom: scenario.Checks{
			check.Says("the workflow ends in an error",
				workflow(`object.status.phase == "Error" && object.status.message.matches(
				"init: .*invalid configuration: no configuration has been provided, try setting KUBERNETES_MASTER")`)),
			check.Says("its pod's init container has no service account token", check.Object{
				Kind:      "Pod",
				Namespace: "kubeflow",
				Selector:  pods,
				Where: `!object.spec.initContainers[0].volumeMounts.exists(m, ` +
					`m.mountPath.endsWith("/serviceaccount"))`,
			}),
		},
		Healthy: scenario.Checks{
			check.Says("the workflow succeeds", workflow(`object.status.phase == "Succeeded"`)),
			check.Says("its container prints `hello world`",
				check.Log{Namespace: "kubeflow", Selector: pods, Matches: "^hello world$"}),
		},

		Fixes: []scenario.Fix{{
			Name:       "automount-the-token",
			Documented: true,
			About:      "Set `automountServiceAccountToken: true` on the account, and submit again.",
			Steps: scenario.Steps{
				step.Kubectl("patch", "serviceaccount/pipeline-runner", "--namespace", "kubeflow", "--patch",
					"automountServiceAccountToken: true"),
			},
		}, {
			Name:      "executor-service-account",
			NoTrigger: true,
			About: "Set `executor.serviceAccountName`, and give that account a Secret named " +
				"`ACCOUNT.service-account-token`.",
			Steps: scenario.Steps{
				step.Apply("workflows-12980/token.yaml"),
				step.Create("workflows-12980/with-executor-account.yaml", "workflow"),
			},
		}, {
			Name:      "automount-on-the-workflow",
			Inert:     true,
			NoTrigger: true,
			Expect:    scenario.Always(result.Ineffective),
			About:     "Set `automountServiceAccountToken: true` on the Workflow.",
			Steps:     scenario.Steps{step.Create("workflows-12980/with-automount.yaml", "workflow")},
			InEffect:  scenario.Checks{workflow("object.spec.automountServiceAccountToken")},
		}, {
			Name:   "admin-rolebinding",
			Expect: scenario.Always(result.Ineffective),
			About:  "Bind the account to the role `admin`, as the reporter did.",
			Steps: scenario.Steps{
				step.Kubectl("create", "rolebinding", "admin", "--namespace", "kubeflow", "--clusterrole=admin",
					"--serviceaccount=kubeflow:pipeline-runner"),
			},
			InEffect: scenario.Checks{
				check.Can{Account: "kubeflow:pipeline-runner", Verb: "create", Resource: "pods", Namespace: "kubeflow"},
			},
			Undo: scenario.Steps{step.Kubectl("delete", "rolebinding/admin", "--namespace", "kubeflow")},
		}},
	}
}
