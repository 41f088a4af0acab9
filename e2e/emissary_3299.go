package e2e

import (
	"github.com/kuberepro/kuberepro/e2e/internal/ambassador"
	"github.com/kuberepro/kuberepro/pkg/check"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
	"github.com/kuberepro/kuberepro/pkg/step"
)

func emissary3299() scenario.Case {
	mayDelete := check.Can{
		Account:  "api-gateway:ambassador",
		Verb:     "delete",
		Resource: "customresourcedefinitions.apiextensions.k8s.io",
	}

	return scenario.Case{
		Name:     "emissary-3299",
		Title:    "Helm uninstall hangs",
		Report:   "https://github.com/emissary-ingress/emissary/issues/3299",
		Project:  "ambassador",
		Reported: []string{"6.5.13"},
		Cause:    result.Confirmed,
		Quick:    true,
		Why: "With `crds.keep=false` the chart's pre-delete hook deletes all 19 CRDs, " +
			"as an account that may delete only 15 of them.",
		NotCovered: []string{
			"A running proxy: the release has no replicas.",
			"The report's second symptom, which is emissary-3299-pull.",
		},
		Matrix: []scenario.Grid{on("1.21.2", "6.5.13", "6.5.15", "6.5.16"), on("1.34.3", "6.5.13")},
		// Later charts install no CRDs.
		Requires: scenario.Requirements{Version: "<7.2"},
		Expect: scenario.Verdicts{
			ambassador.UsesRemovedAPIs,
			{Range: scenario.Range{Version: ">=6.5.15"}, Is: result.NotAffected, Why: "the hook may delete every CRD"},
		},
		Substitutions: ambassador.Tunings,

		Signatures: [][]string{{
			`getambassador.io" is forbidden: User * cannot delete resource "customresourcedefinitions"`,
		}},
		CauseSignatures: [][]string{{
			`getambassador.io" is forbidden: User * cannot delete resource "customresourcedefinitions"`, "crd-cleanup",
		}},
		Confirm: "The chart is older than 6.5.15, and the release has `crds.keep=false`.",

		Setup:   scenario.Steps{step.Install{Release: ambassador.Release}, step.Wait(ambassador.SomeCRD)},
		Trigger: scenario.Steps{ambassador.Uninstall},
		Final:   scenario.Checks{ambassador.UninstallReturned},
		Symptom: scenario.Checks{
			ambassador.UninstallTimedOut,
			check.Says("its hook is forbidden to delete CRDs", check.Log{
				Namespace: "api-gateway",
				Selector:  ambassador.Hook,
				Matches:   `Forbidden.*cannot delete resource "customresourcedefinitions"`,
			}),
			check.Says("four CRDs remain", check.Exactly{
				Kind:     "CustomResourceDefinition",
				Selector: ambassador.CRDs,
				Names: []string{
					"devportals.getambassador.io",
					"projectcontrollers.getambassador.io",
					"projectrevisions.getambassador.io",
					"projects.getambassador.io",
				},
			}),
			check.Says("the release stays `uninstalling`", check.Object{
				Kind:      "Secret",
				Namespace: "api-gateway",
				Selector:  ambassador.History + ",status=uninstalling",
			}),
		},
		Healthy: ambassador.CleanlyUninstalled,

		Fixes: []scenario.Fix{{
			Name:       "upgrade-to-6-5-16",
			Kind:       result.Prevent,
			Documented: true,
			About:      "Upgrade to chart 6.5.16, whose hook has an account of its own, and then uninstall.",
			Steps:      scenario.Steps{step.Install{Version: "6.5.16", Release: ambassador.Release}},
		}, {
			Name:   "upgrade-to-6-5-15-with-aes",
			Kind:   result.Prevent,
			Expect: scenario.FailsWith("failed to delete release"),
			About: "Upgrade to 6.5.15 with `enableAES=true`. " +
				"The hook then takes away the CRDs of objects that Helm has yet to delete.",
			Steps: scenario.Steps{
				step.Install{Version: "6.5.15", Release: ambassador.Release.With("emissary-3299/aes.yaml")},
			},
			InEffect: scenario.Checks{mayDelete},
		}, {
			Name: "grant-delete-and-remove-the-job",
			About: "For a release that is stuck: let the account delete every CRD, delete the hook's Job, " +
				"and uninstall again.",
			Steps: scenario.Steps{
				step.Apply("emissary-3299/may-delete-crds.yaml"),
				step.Kubectl(
					"delete", "job/ambassador-crd-cleanup", "--namespace", "api-gateway", "--cascade=foreground",
				),
			},
			InEffect: scenario.Checks{mayDelete},
		}, {
			Name:      "retry",
			Expect:    scenario.FailsWith(`"ambassador-crd-cleanup" already exists`),
			About:     "Only uninstall again. The hook's Job is still there.",
			Steps:     scenario.Steps{ambassador.Uninstall},
			InEffect:  scenario.Checks{ambassador.UninstallReturned},
			NoTrigger: true,
		}, {
			Name:      "no-hooks",
			Expect:    scenario.Always(result.Partial),
			About:     "Uninstall with `--no-hooks`. The release goes, and CRDs stay.",
			Steps:     scenario.Steps{ambassador.UninstallWithoutHooks},
			InEffect:  scenario.Checks{ambassador.UninstallReturned},
			NoTrigger: true,
			Improves:  scenario.Checks{ambassador.NoRelease},
		}},
	}
}
