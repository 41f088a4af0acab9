// Package ambassador has what the cases about uninstalling its chart share.
package ambassador

import (
	"time"

	"github.com/kuberepro/kuberepro/pkg/check"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
	"github.com/kuberepro/kuberepro/pkg/step"
)

// Selectors of the chart's CRDs, Helm's records of the release, and the hook's pods.
const (
	CRDs    = "app.kubernetes.io/name=ambassador"
	History = "owner=helm,name=ambassador"
	Hook    = "job-name=ambassador-crd-cleanup"
)

// Release has the reporter's values.
var Release = step.Release{Name: "ambassador", Namespace: "api-gateway", Values: []string{"emissary-3299/values.yaml"}}

// The uninstall, and the checks of its result.
var (
	Uninstall             = step.Try{ID: "uninstall", Step: step.Uninstall{Release: Release, Timeout: time.Minute}}
	UninstallWithoutHooks = step.Try{
		ID:   "uninstall",
		Step: step.Uninstall{Release: Release, Timeout: time.Minute, NoHooks: true},
	}
	UninstallReturned = check.Step{ID: "uninstall"}
	UninstallTimedOut = check.Says("`helm uninstall` times out", check.Step{
		ID:    "uninstall",
		Where: `!step.ok && step.output.contains("timed out waiting for the condition")`,
	})

	SomeCRD            = check.Object{Kind: "CustomResourceDefinition", Selector: CRDs}
	NoRelease          = check.Absent{Kind: "Secret", Namespace: Release.Namespace, Selector: History}
	CleanlyUninstalled = scenario.Checks{
		check.Step{ID: "uninstall", Where: "step.ok"},
		NoRelease,
		check.Absent{Kind: "CustomResourceDefinition", Selector: CRDs},
	}
)

// Tunings are those of Release and Uninstall.
var Tunings = []result.Substitution{
	{Kind: result.Tuning, Detail: "Helm waits 60 s for a hook that is failing, not 5 minutes"},
	{Kind: result.Tuning, Detail: "the release has no replicas, since the proxy has no part in the uninstall"},
}

// UsesRemovedAPIs expects the cluster to refuse an old chart.
var UsesRemovedAPIs = scenario.Rule[result.Verdict]{
	Range: scenario.Range{Version: "<7", Kubernetes: ">=1.22"},
	Is:    result.Unsupported,
	Why:   "the chart uses v1beta1 APIs",
}
