package e2e

import (
	"github.com/kuberepro/kuberepro/e2e/internal/argocd"
	"github.com/kuberepro/kuberepro/pkg/check"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
	"github.com/kuberepro/kuberepro/pkg/step"
)

func argocd18993() scenario.Case {
	const redis = "app.kubernetes.io/name=argocd-redis"

	return scenario.Case{
		Name:     "argocd-18993",
		Title:    "CreateContainerConfigError after install",
		Report:   "https://github.com/argoproj/argo-cd/issues/18993",
		Project:  "argo-cd",
		Cause:    result.Confirmed,
		Quick:    true,
		Reported: []string{"2.11.3", "2.12.0"},
		Why: "Only the Redis pod makes the Secret that the other pods need, " +
			"and OpenShift refuses that pod for its fixed user id, 999.",
		NotCovered: []string{
			"OpenShift itself: an admission policy imitates its rule for user ids.",
			"The advice to use the Argo CD Operator, which is another way of installing.",
		},
		Matrix: []scenario.Grid{on("1.34.3", "2.12.3", "2.8.0", "2.11.3", "2.12.0", "3.2.11", "3.3.14", "3.6.7")},
		// The emulation needs ValidatingAdmissionPolicy.
		Requires: scenario.Requirements{Kubernetes: ">=1.30"},
		Expect: scenario.Verdicts{
			{
				Range: scenario.Range{Version: "<2.8.19"},
				Is:    result.OtherFailure,
				Why:   "there is no such Secret: Redis is refused, and the rest starts",
				Shows: `^Deployment argocd-redis: [^;]*$`,
			},
		},
		Substitutions: []result.Substitution{{
			Kind:   result.Emulation,
			Detail: "an admission policy refuses user ids outside a range, as OpenShift 4.15 does",
		}},

		Signatures:      [][]string{{`secret "argocd-redis" not found`}},
		CauseSignatures: [][]string{{`pods "* argocd-redis-*" is forbidden`, "runAsUser * must be in the ranges"}},
		Confirm: "There is no Redis pod, and the events of its ReplicaSet say that `runAsUser` is refused. " +
			"With the Helm chart the cause is usually its Job redis-secret-init.",

		Setup: scenario.Steps{
			step.Apply("argocd-18993/uid-range.yaml"),
			step.Wait(check.Denied{File: "argocd-18993/uid-999.yaml", Message: "runAsUser must be in the ranges"}),
			step.Install{NoWait: true},
			argocd.DeployDemo,
		},
		Symptom: scenario.Checks{
			check.Says("there is no Redis pod", check.Absent{Kind: "Pod", Namespace: "argocd", Selector: redis}),
			check.Says("the cluster refuses that pod for its user id", check.Object{
				Kind:      "Deployment",
				Namespace: "argocd",
				Name:      "argocd-redis",
				Where: `object.status.conditions.exists(c, c.reason == "FailedCreate" && ` +
					`c.message.contains("runAsUser"))`,
			}),
			argocd.LacksRedisSecret("argocd-server"),
			argocd.LacksRedisSecret("argocd-repo-server"),
			argocd.LacksRedisSecret("argocd-application-controller"),
			check.Only{
				In: scenario.Range{Version: "<3.4"}, // From then on, Dex's pod is refused too.
				Checks: check.Crashes(
					"argocd",
					"app.kubernetes.io/name=argocd-dex-server",
					`server\.secretkey is missing`,
				),
			},
		},
		// Ready pods are not enough: with a hand-made Secret they start, and there is still no Redis.
		Healthy: scenario.Checks{
			check.RolledOut{
				Namespace: "argocd",
				Names: []string{
					"argocd-redis", "argocd-server", "argocd-repo-server", "argocd-application-controller",
				},
			},
			check.Says("Redis answers", check.Exec{
				Namespace: "argocd",
				Selector:  redis,
				Container: "redis",
				Command:   []string{"sh", "-c", `REDISCLI_AUTH="$REDIS_PASSWORD" redis-cli ping`},
				Prints:    "PONG",
			}),
			argocd.TreeShowsPod{},
		},

		Fixes: []scenario.Fix{{
			Name:       "use-a-uid-in-range",
			Documented: true,
			About:      "Give the Redis pod a `runAsUser` within the namespace's range.",
			Steps: scenario.Steps{
				step.Patch("deployment/argocd-redis",
					"spec: {template: {spec: {securityContext: {runAsUser: 1000700000}}}}"),
			},
		}, {
			Name:  "exempt-the-service-account",
			About: "Let the account `argocd-redis` run as any user.",
			Steps: scenario.Steps{
				step.Patch("validatingadmissionpolicy/uid-range", `spec: {matchConditions: [`+
					`{name: exempt, expression: "object.spec.serviceAccountName != 'argocd-redis'"}]}`),
				step.Restart("deployment/argocd-redis"), // or its ReplicaSet would first wait out its back-off
			},
		}, {
			Name:   "make-the-secret-by-hand",
			Expect: scenario.Always(result.Partial),
			About:  "Create the Secret `argocd-redis` yourself. The pods start, and there is still no Redis.",
			Steps: scenario.Steps{
				step.Kubectl("create", "secret", "generic", "argocd-redis", "--namespace", "argocd",
					"--from-literal=auth=made-by-hand"),
			},
			InEffect: scenario.Checks{check.Object{Kind: "Secret", Namespace: "argocd", Name: "argocd-redis"}},
			Improves: scenario.Checks{
				check.RolledOut{
					Namespace: "argocd",
					Names:     []string{"argocd-server", "argocd-repo-server", "argocd-application-controller"},
				},
			},
		}},
	}
}
