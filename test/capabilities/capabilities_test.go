// Package capabilities shows on real clusters that each thing which a reporter's cluster has works here too, and that
// a case gets no verdict where it is missing. It runs bin/kuberepro on the folders in testdata.
package capabilities

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/internal/cluster/addon"
	"github.com/kuberepro/kuberepro/pkg/result"
)

var binary = flag.String("binary", "", "the kuberepro to run; without it the tests are skipped")

// run runs one folder with source build, and returns its cell and its bundle.
func run(t *testing.T, name string, flags ...string) (cell result.Result, bundle string) {
	t.Helper()
	if *binary == "" {
		t.Skip("needs clusters; run make test-capabilities")
	}
	t.Parallel()
	g, out := NewWithT(t), t.ArtifactDir()
	cmd := exec.CommandContext(t.Context(), *binary,
		"run", filepath.Join("testdata", name), "--no-control", "--source=build", "--out", out)
	cmd.Args = append(cmd.Args, flags...)
	output, _ := cmd.CombinedOutput() // The result says more than the exit code.
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(string(output))
		}
	})

	var results result.Results
	data, err := os.ReadFile(filepath.Join(out, "results.json"))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(json.Unmarshal(data, &results)).To(Succeed())
	g.Expect(results.Cells).To(HaveLen(1))
	return results.Cells[0], filepath.Join(out, results.Cells[0].Evidence)
}

// Each of these must come out as its case expects. The text is the capability's part of repro.sh.
func TestItWorks(t *testing.T) {
	for name, inScript := range map[string]string{
		"network-policy":           "kubectl create -f kube-router.yaml",
		"slow-policy":              "kubectl create -f kube-router.yaml",
		"load-balancer":            "kubectl create -f kube-router.yaml",
		"storage":                  "kind: PersistentVolumeClaim",
		"ingress":                  "host=$(printf %s shop.example)",
		"dns-loop":                 "on_nodes",
		"stand-ins":                "grpc default pod/agnhost-grpc 5000",
		"argo-cd-tools":            "commit_private rollouts argo-rollouts-v1.7.2/manifests",
		"missing-image":            "not having nginx:withdrawn",
		"upgrade-removes-an-api":   "upgrade_cluster v1.25.3",
		"upgrade-through-a-minor":  "upgrade_cluster v1.36.1",
		"api-server-flags":         "on_node control-plane restart-api-server.sh",
		"declared-outage":          "kubectl get --raw /readyz",
		"balancer-after-an-outage": "kubectl rollout restart -n kube-system daemonset/kube-router",
		"stopped-node":             "on_node worker stop-node.sh",
		"second-project":           "argo-rollouts",
		"helm-flags":               "helm_release 3.19.0 install web ./chart",
		"stream":                   "open_stream ticks",
		"hanging-command":          "hangs 2 kubectl exec",
		"requirement-met":          "This depends on the platform",
	} {
		t.Run(name, func(t *testing.T) {
			cell, bundle := run(t, name)
			expectAsExpected(t, cell)
			g := NewWithT(t)
			g.Expect(cell.Platform).To(And(
				HaveField("Cgroups", BeElementOf("1", "2")),
				HaveField("Kernel", MatchRegexp(`^\d+\.\d+`)),
				HaveField("Runtime", HavePrefix("containerd ")),
				HaveField("Architecture", runtime.GOARCH),
			))
			if name == "second-project" {
				g.Expect(cell.Others).To(ConsistOf(result.ProjectVersion{Project: "argo-rollouts", Version: "1.7.2"}))
			}

			script := filepath.Join(bundle, "repro.sh")
			g.Expect(os.ReadFile(script)).To(And(ContainSubstring(inScript), Not(ContainSubstring("made-up-secret"))))
			g.Expect(exec.CommandContext(t.Context(), "bash", "-n", script).CombinedOutput()).To(BeEmpty())
		})
	}
}

// An old kubectl validates manifests more strictly, and an old API server lacks fields and kinds.
func TestAddonsWorkOnTheOldestKubernetes(t *testing.T) {
	for _, name := range addon.All {
		t.Run(name, func(t *testing.T) {
			cell, _ := run(t, name, "--k8s=1.21")
			NewWithT(t).Expect(cell.Kubernetes).To(HavePrefix("1.21."))
			expectAsExpected(t, cell)
		})
	}
}

// The symptom of each of these holds, or would. It must not count.
func TestALackIsNoVerdict(t *testing.T) {
	for _, lack := range []struct {
		name    string
		verdict result.Verdict
		reason  string
	}{
		{"unforeseen-policy", result.Error, "NetworkPolicy default/deny .* list network-policy under addons"},
		{"unforeseen-balancer", result.Error, "Service default/web .* list load-balancer under addons"},
		{"unforeseen-claim", result.Error, "PersistentVolumeClaim default/data .* list storage under addons"},
		{"another-ingress-class", result.Error, "Ingress default/web has the class nginx"},
		{"lacking-program", result.Error, "pod tools ran apk, which the real image has"},
		{"image-not-meant-to-be-missing", result.Error, "example.test/shop"},
		{"downgrade", result.Error, "cannot be downgraded"},
		{"undeclared-outage", result.Error, "the API server does not answer"},
		{"kubelet-stopped-by-hand", result.Error, "is not ready"},
		{"stream-through-an-outage", result.Error, "the API server, which has been down since"},
		{"helm-not-packaged", result.NotRun, "conda-forge lacks helm 3.0.99"},
		{"requirement-not-met", result.NotRun, "requires the network plugin kindnet, and this cell has .* ptp"},
	} {
		t.Run(lack.name, func(t *testing.T) {
			cell, bundle := run(t, lack.name)
			g := NewWithT(t)
			g.Expect(cell.Verdict).To(Equal(lack.verdict), cell.Reason)
			g.Expect(cell.Reason).To(MatchRegexp(lack.reason))
			g.Expect(os.ReadFile(filepath.Join(bundle, "issue.md"))).NotTo(ContainSubstring("repro.sh"))
		})
	}
}

// A model wrote these from public reports and the manual alone. What each case expects is its model-labelled result.
func TestFirstDraftsOfPublicReports(t *testing.T) {
	folders, err := os.ReadDir("testdata/reports")
	NewWithT(t).Expect(folders, err).NotTo(BeEmpty())
	for _, folder := range folders {
		t.Run(folder.Name(), func(t *testing.T) {
			cell, _ := run(t, filepath.Join("reports", folder.Name()))
			expectAsExpected(t, cell)
		})
	}
}

func expectAsExpected(t *testing.T, cell result.Result) {
	t.Helper()
	g := NewWithT(t)
	g.Expect(cell.Verdict).To(Equal(cell.Expected), cell.Reason)
	g.Expect(append(cell.Errors(), cell.Surprises()...)).To(BeEmpty())
}
