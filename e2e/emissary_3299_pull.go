package e2e

import (
	"net/http"

	"github.com/kuberepro/kuberepro/e2e/internal/ambassador"
	"github.com/kuberepro/kuberepro/pkg/check"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
	"github.com/kuberepro/kuberepro/pkg/step"
)

func emissary3299Pull() scenario.Case {
	return scenario.Case{
		Name:    "emissary-3299-pull",
		Title:   "The uninstall hook cannot pull its image",
		Report:  "https://github.com/emissary-ingress/emissary/issues/3299",
		Project: "ambassador",
		Cause:   result.Inferred,
		Why: "The post-delete hook pulls an untagged image from Docker Hub, " +
			"and no value of the chart gives it credentials.",
		NotCovered: []string{"Docker Hub itself: a local registry imitates its limit."},
		Matrix:     []scenario.Grid{on("1.21.2", "6.5.16", "6.5.15"), on("1.34.3", "7.1.10", "7.2.0", "8.9.1")},
		Expect: scenario.Verdicts{
			ambassador.UsesRemovedAPIs,
			{Range: scenario.Range{Version: "6.5.15"}, Is: result.NotAffected, Why: "its hook uses another image"},
			{
				Range: scenario.Range{Version: "<6.5.15"},
				Is:    result.OtherFailure,
				Why:   "the uninstall hangs as in emissary-3299",
				Shows: "timed out waiting",
			},
			{
				Range: scenario.Range{Version: ">=7.2.0"},
				Is:    result.NotAffected,
				Why:   "the chart has no hook, and no CRDs",
			},
		},
		Substitutions: append([]result.Substitution{
			{
				Kind: result.Emulation,
				Detail: "the mirror answers 429 to anonymous pulls of buoyantio/kubectl, " +
					"as Docker Hub does past its limit",
			},
		}, ambassador.Tunings...),

		Signatures: [][]string{
			{"buoyantio/kubectl", "Too Many Requests"},
			{"crd-cleanup", `Back-off pulling image "buoyantio/kubectl`},
		},
		CauseSignatures: [][]string{{"buoyantio/kubectl", "Too Many Requests", "crd-cleanup"}},
		Confirm:         "The events of the pod of the Job crd-cleanup say 429 or `toomanyrequests`.",

		Setup: scenario.Steps{
			step.LimitPulls{Image: "buoyantio/kubectl", Status: http.StatusTooManyRequests},
			step.Install{Release: ambassador.Release},
			step.Only{In: scenario.Range{Version: "<7.2.0"}, Step: step.Wait(ambassador.SomeCRD)},
		},
		Trigger: scenario.Steps{ambassador.Uninstall},
		Final:   scenario.Checks{ambassador.UninstallReturned},
		Symptom: scenario.Checks{
			ambassador.UninstallTimedOut,
			check.Says("the hook's pod cannot pull its image", check.Object{
				Kind:      "Pod",
				Namespace: "api-gateway",
				Selector:  ambassador.Hook,
				Where: `object.status.containerStatuses[0].state.waiting.reason in ["ImagePullBackOff", ` +
					`"ErrImagePull"]`,
			}),
			check.Says("the registry answers 429", check.Object{
				Kind:      "Event",
				Namespace: "api-gateway",
				Where:     `object.message.matches("buoyantio/kubectl.*429 Too Many Requests")`,
			}),
			ambassador.NoRelease,
			ambassador.SomeCRD,
		},
		Healthy: ambassador.CleanlyUninstalled,

		// Helm has purged the release by the time it fails, so nothing can be tried afterwards.
		Fixes: []scenario.Fix{{
			Name:       "node-credentials",
			Kind:       result.Prevent,
			Documented: true,
			About:      "Give the nodes credentials for Docker Hub.",
			Steps:      scenario.Steps{step.LogNodesIn{}},
		}, {
			Name:  "registry-mirror",
			Kind:  result.Prevent,
			About: "Have the nodes pull through a mirror of Docker Hub.",
			Steps: scenario.Steps{step.UseCompanyMirror{}},
		}, {
			Name:      "no-hooks-and-delete-the-crds",
			Kind:      result.Prevent,
			NoTrigger: true,
			About:     "Uninstall with `--no-hooks`, and delete the CRDs by their label.",
			Steps: scenario.Steps{
				ambassador.UninstallWithoutHooks,
				step.Kubectl("delete", "crds", "--selector", ambassador.CRDs),
			},
		}, {
			Name:   "image-pull-secrets",
			Kind:   result.Prevent,
			Expect: scenario.Always(result.Ineffective),
			About:  "Set the chart's `imagePullSecrets`, which never reach the hook.",
			Steps: scenario.Steps{
				step.CreatePullSecret("docker-hub"),
				step.Install{Release: ambassador.Release.With("emissary-3299-pull/pull-secret.yaml")},
			},
			InEffect: scenario.Checks{
				check.Object{
					Kind:      "Deployment",
					Namespace: "api-gateway",
					Where:     `object.spec.template.spec.imagePullSecrets[0].name == "docker-hub"`,
				},
			},
		}},
	}
}
