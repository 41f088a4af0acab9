package e2e

import (
	"github.com/kuberepro/kuberepro/e2e/internal/argocd"
	"github.com/kuberepro/kuberepro/pkg/check"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
	"github.com/kuberepro/kuberepro/pkg/step"
)

func argocd14819() scenario.Case {
	const server = "argocd:argocd-server" // the API server's service account
	setting := func(where string) check.Object {
		return check.Object{Kind: "ConfigMap", Namespace: "argocd", Name: "argocd-cm", Where: where}
	}

	return scenario.Case{
		Name:     "argocd-14819",
		Title:    "The web terminal stays blank",
		Report:   "https://github.com/argoproj/argo-cd/issues/14819",
		Project:  "argo-cd",
		Cause:    result.Confirmed,
		Quick:    true,
		Reported: []string{"2.5.1", "2.7.6", "2.7.10", "2.8.2", "2.8.3"},
		Why: "install.yaml does not let Argo CD's API server create pods/exec, " +
			"and the server hides the refusal behind a dropped websocket.",
		NotCovered: []string{
			"The web page itself: the probe speaks the page's protocol.",
			"Installs from the Helm chart, which adds the rule when the terminal is enabled.",
		},
		Matrix: []scenario.Grid{
			on("1.34.3", "2.12.3", "2.14.21", "3.1.16", "3.2.11", "3.3.14", "3.6.7"),
			on("1.29.4", "2.5.1", "2.7.6", "2.7.10", "2.8.0", "2.8.2", "2.8.3", "3.1.16"),
			on("1.30.3", "3.1.16"),
			on("1.35.0", "3.1.16", "3.6.7"),
		},
		Expect: scenario.Verdicts{{
			Range: scenario.Range{Version: ">=3", Kubernetes: ">=1.30, <1.35"},
			Is:    result.NotAffected,
			Why:   "it execs by a websocket GET, which its wildcard get allows",
		}},

		Signatures: [][]string{{"response.WriteHeader on hijacked connection from * terminalHandler"}},
		Confirm: "`kubectl auth can-i create pods/exec --as system:serviceaccount:argocd:argocd-server` says " +
			"no. A container with no shell looks the same.",

		Setup: scenario.Steps{
			argocd.InstallWithTerminal,
			argocd.DeployDemo,
			step.Wait(argocd.TreeShowsPod{}),
			// A container without a shell would look just the same.
			step.Wait(check.Exec{Namespace: "demo", Command: []string{"sh", "-c", "echo $((6*7))"}, Prints: "42"}),
		},
		Symptom: scenario.Checks{
			argocd.TerminalIsBlank{},
			check.Says("the server logs only this", check.Log{
				Namespace: "argocd",
				Selector:  "app.kubernetes.io/name=argocd-server",
				Matches:   `response\.WriteHeader on hijacked connection`,
			}),
			check.Cannot{Account: server, Verb: "create", Resource: "pods/exec", Namespace: "demo"},
		},
		Healthy: scenario.Checks{argocd.TerminalAnswers{}},

		Fixes: []scenario.Fix{{
			Name:       "grant-pods-exec",
			Documented: true,
			About:      "Add `create` on `pods/exec` to the ClusterRole `argocd-server`. No restart is needed.",
			Steps:      scenario.Steps{argocd.GrantExec("clusterrole/argocd-server")},
		}, {
			Name:   "grant-it-in-the-role",
			Inert:  true,
			Expect: scenario.Always(result.Ineffective),
			About:  "Add the rule to the Role alone, while the pod is in another namespace.",
			Steps:  scenario.Steps{argocd.GrantExec("role/argocd-server")},
			InEffect: scenario.Checks{
				check.Can{Account: server, Verb: "create", Resource: "pods/exec", Namespace: "argocd"},
			},
		}, {
			Name:   "change-exec-shells",
			Inert:  true,
			Expect: scenario.Always(result.Ineffective),
			About:  "Change `exec.shells`, and restart the server so that it reads it.",
			Steps: scenario.Steps{
				step.Patch("configmap/argocd-cm", "data: {exec.shells: sh}"),
				step.Restart("deployment/argocd-server"),
			},
			InEffect: scenario.Checks{
				setting(`object.data["exec.shells"] == "sh"`),
				check.RolledOut{Namespace: "argocd"},
			},
		}, {
			Name:     "enable-exec",
			Inert:    true,
			Expect:   scenario.Always(result.AlreadySet),
			About:    "Set `exec.enabled` in `argocd-cm`.",
			Steps:    scenario.Steps{step.Patch("configmap/argocd-cm", `data: {exec.enabled: "true"}`)},
			InEffect: scenario.Checks{setting(`object.data["exec.enabled"] == "true"`)},
		}},
	}
}
