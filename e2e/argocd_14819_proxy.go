package e2e

import (
	"net/http"

	"github.com/kuberepro/kuberepro/e2e/internal/argocd"
	"github.com/kuberepro/kuberepro/pkg/check"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
	"github.com/kuberepro/kuberepro/pkg/step"
)

func argocd14819Proxy() scenario.Case {
	proxyIsUp := check.RolledOut{Namespace: "argocd", Names: []string{"proxy"}}

	return scenario.Case{
		Name:       "argocd-14819-proxy",
		Title:      "Terminal Connection Error behind a proxy",
		Report:     "https://github.com/argoproj/argo-cd/issues/14819",
		Project:    "argo-cd",
		Cause:      result.Inferred,
		Why:        "The permissions are in order, but a proxy on the way drops the headers that open a websocket.",
		NotCovered: []string{"The commenter's own load balancer, whose fault the thread never found."},
		Matrix:     []scenario.Grid{on("1.34.3", "2.12.3")},
		Substitutions: []result.Substitution{{
			Kind:   result.Emulation,
			Detail: "nginx, without its websocket settings, in place of a load balancer",
		}},

		Signatures: [][]string{{"Failed to start terminal session"}, {"Terminal Connection Error", "argocd"}},
		Confirm: "The terminal works through `kubectl port-forward`, " +
			"and the request through the proxy gets 400.",

		Setup: scenario.Steps{
			argocd.InstallWithTerminal,
			argocd.GrantExec("clusterrole/argocd-server"),
			argocd.DeployDemo,
			step.Apply("argocd-14819-proxy/drops-upgrade.yaml"),
			step.Apply("argocd-14819-proxy/proxy.yaml"),
			step.Wait(proxyIsUp, argocd.TreeShowsPod{}),
		},
		Symptom: scenario.Checks{
			argocd.ProxiedTerminalIsRefused{Status: http.StatusBadRequest, Text: "Failed to start terminal session"},
			argocd.TerminalAnswers{}, // without the proxy
		},
		Healthy: scenario.Checks{proxyIsUp, argocd.TerminalAnswers{ThroughProxy: true}},

		Fixes: []scenario.Fix{{
			Name:       "forward-the-upgrade-headers",
			Documented: true,
			About:      "Have the proxy forward `Upgrade` and `Connection`.",
			Steps: scenario.Steps{
				step.Apply("argocd-14819-proxy/forwards-upgrade.yaml"),
				step.Restart("deployment/proxy"),
			},
		}},
	}
}
