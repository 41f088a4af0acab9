package step_test

import (
	"os"
	"os/exec"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/internal/artifact"
	"github.com/kuberepro/kuberepro/internal/cluster/helm"
	"github.com/kuberepro/kuberepro/internal/evidence/script"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
	"github.com/kuberepro/kuberepro/pkg/scenario"
	"github.com/kuberepro/kuberepro/pkg/step"
)

func scriptOf(env *harness.Env, s scenario.Step) string {
	sh := &script.Script{}
	sh.Function("steps", func() { harness.ScriptSteps(sh, env, s) })
	return sh.String()
}

func TestEachStepIsValidDescribesItselfAndHasAScript(t *testing.T) {
	known, err := catalog.Load()
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	version := step.Kubectl("version")
	withFile := step.Command{Args: []string{"apply", "-f", "settings.yaml"}, Files: []string{"settings.yaml"}}
	for _, c := range []struct {
		step         scenario.Step
		says, script string
	}{
		{step.Kubectl("label", "a b"), "kubectl label 'a b'", "kubectl label 'a b'"},
		{version.Into("out"), "kubectl version", "out=$(kubectl version)"},
		{
			step.ApplyTemplate("settings.yaml"),
			"apply -f settings.yaml",
			"'1.2.0'}\nEOF\n  kubectl apply -f settings.yaml",
		},
		{withFile, "apply -f settings.yaml", "cat >settings.yaml"},
		{step.Wait(aWidget).UpTo(time.Minute), "wait until there is a Widget", "local patience=60"},
		{step.Repeat{Step: version, Until: step.Wait(aWidget), Times: 3}, "up to 3 times", "for _ in {1..3}; do"},
		{step.Only{In: scenario.Range{Version: ">1"}, Step: version}, "(only on >1)", "steps() {\n  :\n}"},
		{step.Try{Step: version}, "kubectl version", "|| echo false >./step.ok"},
		{step.Try{ID: "a", Step: version, KillAfter: time.Second}, "killed after 1s", "kill_after 1 >>./a.output"},
		{step.Commit{Repository: "a", Folder: "chart"}, "commit chart to git://", "commit a chart"},
		{step.Helm{Release: shop, Chart: "chart"}, "shop chart -f values.yaml", "-f values.yaml --wait=false"},
		{step.Rollback{Release: shop, Wait: time.Second}, "helm rollback shop", "-n store --wait=true --timeout 1s"},
		{step.Uninstall{Release: shop, Timeout: time.Second, NoHooks: true}, "1s --no-hooks", "1s --no-hooks"},
		{step.Install{Mode: step.ServerSide, Patches: []string{"patch.yaml"}}, "side with patch.yaml", "rolled_out"},
		{step.OnNodes("a\nb"), "in every node: a; b", "on_nodes 'a\nb'"},
		{step.LimitPulls{Image: "a", Status: 429}, "answer 429 to anonymous pulls of a", "by_hand 'have the"},
		{step.LogNodesIn{}, "credentials for Docker Hub", "by_hand 'give the nodes"},
		{step.UseCompanyMirror{}, "a mirror of Docker Hub", "by_hand 'point the nodes"},
	} {
		g := NewWithT(t)
		g.Expect(c.step.String()).To(ContainSubstring(c.says))
		g.Expect(scriptOf(newEnv(), c.step)).To(ContainSubstring(c.script))
		g.Expect(harness.Case{Case: scenario.Case{
			Name:    "bug",
			Project: "argo-cd",
			Matrix:  []scenario.Grid{{Versions: []string{"2.12.3"}, Kubernetes: []string{"1.34.3"}}},
			Files:   files,
			Setup:   scenario.Steps{c.step},
			Symptom: scenario.Checks{aWidget},
			Healthy: scenario.Checks{aWidget},
		}}.Validate(known)).To(Succeed())
	}
}

func TestAScriptInstallsFromWhereTheReleaseCameFrom(t *testing.T) {
	const github = "https://github.com/example/shop"
	chart := func(repo catalog.ChartRepo) artifact.Release {
		return artifact.Release{Chart: &helm.Chart{}, ChartVersion: "1.2.0", ChartRepo: repo}
	}
	manifests := func(own *artifact.OwnRelease) artifact.Release {
		upstream := &catalog.Manifests{Git: github, Namespace: "usual", Resources: []string{"install.yaml"}}
		return artifact.Release{Program: "1.2.0", Manifests: upstream, Own: own}
	}
	for want, release := range map[string]artifact.Release{
		"--repo https://a.invalid --version 1.2.0": chart(catalog.ChartRepo{Repository: "https://a.invalid"}),
		"shop oci://a.invalid/shop": chart(
			catalog.ChartRepo{Repository: "oci://a.invalid", Name: "shop"},
		),
		"shop ./shop-v1/chart":            chart(catalog.ChartRepo{Git: github, Ref: "v1", Path: "chart"}),
		"git clone --depth=1 --branch v1": chart(catalog.ChartRepo{Git: "https://a.invalid/shop", Ref: "v1"}),
		"--install shop chart":            {Chart: &helm.Chart{}, Own: &artifact.OwnRelease{Address: "chart"}},

		"apply -f shop-v1.2.0/manifests/install.yaml": manifests(nil),
		"install.yaml https://a.invalid/a.yaml": manifests(
			&artifact.OwnRelease{Address: "https://a.invalid/a.yaml"},
		),
		"cat >manifests-1.2.0/install.yaml": manifests(
			&artifact.OwnRelease{Files: []string{"settings.yaml"}},
		),
	} {
		env := newEnv()
		env.Releases = map[string]artifact.Release{"1.2.0": release}
		NewWithT(t).Expect(scriptOf(env, step.Install{Release: shop})).To(ContainSubstring(want))
	}
}

func TestPastedCommandsFindKindsDefaultClusterOrFail(t *testing.T) {
	paste := func(s scenario.Step, engine string) (string, error) {
		sh := &script.Script{Pasted: true}
		harness.ScriptSteps(sh, newEnv(), s)
		bash := exec.CommandContext(t.Context(), "bash", "-euc", "kubectl() { :; }\n"+sh.String())
		bash.Dir, bash.Env = t.TempDir(), append(os.Environ(), "KIND_EXPERIMENTAL_PROVIDER="+engine)
		output, err := bash.CombinedOutput()
		return string(output), err
	}
	g := NewWithT(t)
	g.Expect(paste(step.StartNode{Node: "worker"}, "echo")).To(HavePrefix("exec -i kind-worker "))
	output, err := paste(step.OnNodes("date"), "true")
	g.Expect(err).To(HaveOccurred())
	g.Expect(output).To(ContainSubstring("no node of the cluster kind"))
}
