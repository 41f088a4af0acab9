package e2e

import (
	"time"

	"github.com/kuberepro/kuberepro/e2e/internal/argocd"
	"github.com/kuberepro/kuberepro/pkg/check"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
	"github.com/kuberepro/kuberepro/pkg/step"
)

func argocd18993HA() scenario.Case {
	const (
		haproxy = "app.kubernetes.io/name=argocd-redis-ha-haproxy"
		// Redis's three pods start one after another, and their probes alone take over a minute each.
		redisRollout = 12 * time.Minute
	)
	highAvailability, oneServer := []string{"ha/install.yaml"}, []string{"argocd-18993/one-server.yaml"}
	works := scenario.Checks{check.RolledOut{Namespace: "argocd"}, argocd.TreeShowsPod{}}
	haproxyIsNew := check.RolledOut{Namespace: "argocd", Names: []string{"argocd-redis-ha-haproxy"}}
	redisSticksNext := scenario.Outcomes{{
		Range: scenario.Range{Version: ">=3.1"},
		Is:    result.FixOtherFailure,
		Why: "the Secret is made, but then Redis's rollout sticks: a new replica is ready only once it is connected, " +
			"and the master of 2.8.0 has no password and refuses one",
		Shows: "^StatefulSet argocd-redis-ha-server: Waiting for 1 pods to be ready",
	}}

	return scenario.Case{
		Name:    "argocd-18993-ha",
		Title:   "CreateContainerConfigError after an HA upgrade",
		Report:  "https://github.com/argoproj/argo-cd/issues/18993",
		Project: "argo-cd",
		Cause:   result.Confirmed,
		Why: "Only the new HAProxy pod makes the Secret that the other new pods need. " +
			"On three workers the old HAProxy pods " +
			"keep it off every node, and the rollout may not stop one of them first.",
		NotCovered: []string{
			"Upgrades from other versions than 2.8.0, and by the Helm chart, where a Job makes the Secret.",
		},
		Matrix: []scenario.Grid{on("1.30.3", "2.12.3", "2.8.0")},
		Expect: scenario.Verdicts{{
			Range: scenario.Range{Version: "<2.8.19"},
			Is:    result.NotAffected,
			Why:   "there is no such Secret",
		}},
		Profile: "three-workers",
		Images:  []string{"haproxy"},
		Timing:  scenario.Timing{Timeout: redisRollout},

		Signatures: [][]string{
			{`secret "argocd-redis" not found`, "redis-ha"},
		},
		CauseSignatures: [][]string{{"argocd-redis-ha-haproxy", "didn't match pod anti-affinity rules"}},
		Confirm:         "A new HAProxy pod is Pending, and there are no more nodes than HAProxy has replicas.",

		Setup: scenario.Steps{
			step.Install{Version: "2.8.0", Resources: highAvailability, Patches: oneServer, NoWait: true},
			// Redis refuses writes until it has a replica, and the controller never repeats one that failed.
			step.Wait(check.RolledOut{Namespace: "argocd"}).UpTo(redisRollout),
			argocd.DeployDemo,
			step.Wait(works...),
			step.Kubectl("get", "pods", "--namespace", "argocd", "--selector", haproxy,
				"--output=jsonpath={.items[0].metadata.labels.pod-template-hash}").Into("old"),
			step.Install{Resources: highAvailability, NoWait: true},
		},
		Symptom: scenario.Checks{
			check.Absent{Kind: "Secret", Namespace: "argocd", Name: "argocd-redis"},
			check.Says("the new HAProxy pod cannot be scheduled", check.Object{
				Kind:      "Pod",
				Namespace: "argocd",
				Selector:  haproxy,
				Where: `object.status.conditions.exists(c, c.reason == "Unschedulable" && ` +
					`c.message.contains("anti-affinity"))`,
			}),
			argocd.LacksRedisSecret("argocd-server"),
			argocd.LacksRedisSecret("argocd-repo-server"),
			argocd.LacksRedisSecret("argocd-application-controller"),
		},
		Healthy: works,

		Fixes: []scenario.Fix{{
			Name:       "max-unavailable",
			Documented: true,
			About:      "Set `maxUnavailable: 1` on the HAProxy Deployment.",
			Expect:     redisSticksNext,
			InEffect:   scenario.Checks{haproxyIsNew},
			Steps: scenario.Steps{
				step.Patch("deployment/argocd-redis-ha-haproxy",
					"spec: {strategy: {rollingUpdate: {maxUnavailable: 1}}}"),
			},
		}, {
			Name: "delete-the-old-pods",
			About: "Delete the old HAProxy pods, and again each time the rollout sticks. " +
				"It is a race: their ReplicaSet replaces them, and a new pod must take a free node first.",
			Expect:   redisSticksNext,
			InEffect: scenario.Checks{haproxyIsNew},
			Steps: scenario.Steps{step.Repeat{
				Step: step.Kubectl("delete",
					"pods",
					"--namespace",
					"argocd",
					"--selector",
					haproxy+",pod-template-hash=${old}"),
				Until: step.Wait(haproxyIsNew).UpTo(time.Minute),
				Times: 8,
			}},
		}},
	}
}
