package test

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/clusters"
	"github.com/kuberepro/kuberepro/internal/catalog"
	"github.com/kuberepro/kuberepro/internal/cluster"
	"github.com/kuberepro/kuberepro/internal/evidence"
	"github.com/kuberepro/kuberepro/internal/mirror"
	"github.com/kuberepro/kuberepro/internal/model"
	"github.com/kuberepro/kuberepro/internal/plan"
	"github.com/kuberepro/kuberepro/internal/proc"
	"github.com/kuberepro/kuberepro/internal/supply"
	"github.com/kuberepro/kuberepro/internal/trial"
)

var bundles = flag.String("bundles", "", "bundles whose scripts TestTheScriptReproduces runs, separated by spaces, in place of a new one")

func TestTheScriptReproduces(t *testing.T) {
	g := withClusters(t)
	for _, bundle := range strings.Fields(*bundles) {
		t.Run(filepath.Base(bundle), func(t *testing.T) { runScript(t, bundle) })
	}
	if *bundles == "" {
		f := run(t, "workflows-12980", "--tier", "quick")
		output := runScript(t, filepath.Join(f.folder, f.results.Cells[0].Evidence))
		g.Expect(output).To(MatchRegexp(`(?s)init: Error \(exit code 2\): invalid configuration.*patched.*\nhello world\n`))
	}
}

// runScript runs a bundle's script, fix and all, with the real kind, kubectl and helm. Its cluster is sealed,
// and gets from this machine the images and the archives that it would have from the internet.
func runScript(t *testing.T, bundle string) string {
	t.Helper()
	g, s := NewWithT(t), openSession(t)
	t.Cleanup(func() { g.Expect(s.Close()).To(Succeed()) })
	item := itemOf(t, bundle)
	job, err := s.Prepare(t.Context(), item, func(string) {})
	g.Expect(err).NotTo(HaveOccurred())
	c, config := stage(t, item, job)

	args := []string{"bash", filepath.Join(bundle, evidence.ScriptFile), "--fix"}
	if job.Engine.Namespace != "" {
		args = append([]string{"nsenter", "--net=" + job.Engine.Namespace}, args...)
	}
	g.Expect(job.Engine.Activate()).To(Succeed())
	script := exec.CommandContext(t.Context(), args[0], args[1:]...)
	script.Env = append(os.Environ(), "PATH="+tools(t)+os.Getenv("PATH"), "KIND_EXPERIMENTAL_PROVIDER="+job.Engine.Name, "HOME="+t.TempDir(), "TMPDIR="+t.TempDir(),
		"CLUSTER="+c.Name, "NODE_IMAGE="+job.NodeImage, "KIND_CONFIG="+config, "GITHUB=file://"+archives(t, job.Supplies))
	var output bytes.Buffer
	script.Stdout, script.Stderr = &output, &output
	g.Expect(script.Start()).To(Succeed())
	errDNS := configureDNS(t, c)
	err = script.Wait()
	t.Log(output.String())
	g.Expect([]error{errDNS, err}).To(HaveEach(Succeed()))
	g.Expect(output.String()).To(ContainSubstring("Done: every step ran"))
	return output.String()
}

func itemOf(t *testing.T, bundle string) plan.Item {
	t.Helper()
	g := NewWithT(t)
	var cell model.Cell
	data, err := os.ReadFile(filepath.Join(bundle, "result.json"))
	g.Expect(json.Unmarshal(data, &cell), err).To(Succeed())
	known, err := catalog.Load()
	g.Expect(err).NotTo(HaveOccurred())
	items, err := plan.Make(testSuite(), known, plan.Selection{Cases: []string{cell.Case}, Versions: []string{cell.Version}, Kubernetes: []string{cell.Kubernetes}, Tier: plan.Quick})
	g.Expect(items, err).To(HaveLen(1))
	return items[0]
}

// stage serves the mirror, and writes the configuration that seals a cluster and points it there.
func stage(t *testing.T, item plan.Item, job trial.Job) (*cluster.Cluster, string) {
	t.Helper()
	g := NewWithT(t)
	images, err := mirror.New(job.Supplies.Images, func(ref string) { t.Errorf("the script asked for the image %s", ref) })
	g.Expect(err).NotTo(HaveOccurred())
	name, file := job.Prefix+"-1", filepath.Join(t.TempDir(), "kind.yaml")
	c := &cluster.Cluster{Name: name, Dir: filepath.Join(job.StateDir, name), Engine: job.Engine, Profile: item.Of.ProfileOrDefault(), Mirror: images}
	t.Cleanup(func() { g.Expect(c.Delete()).To(Succeed()) })
	config, err := c.Stage(t.Context())
	g.Expect(os.WriteFile(file, config, 0o600), err).To(Succeed())
	return c, file
}

// configureDNS gives a built node's CoreDNS what it needs, as soon as kubeadm has added it.
func configureDNS(t *testing.T, c *cluster.Cluster) error {
	t.Helper()
	NewWithT(t).Eventually(func() (string, error) {
		return c.Kubectl(t.Context(), nil, "get", "deployment/coredns", "--namespace=kube-system")
	}, "5m", "2s").ShouldNot(BeEmpty())
	settings, err := clusters.FS.Open("coredns.yaml")
	if err != nil {
		return err
	}
	defer settings.Close()
	if _, err := c.Kubectl(t.Context(), settings, "apply", "--server-side", "--force-conflicts", "-f", "-"); err != nil {
		return err
	}
	_, err = c.Kubectl(t.Context(), nil, "delete", "pods", "--namespace=kube-system", "--selector=k8s-app=kube-dns", "--wait=false")
	return err
}

// tools installs the three programs, and gives their part of a PATH.
func tools(t *testing.T) (path string) {
	t.Helper()
	for _, tool := range []string{"kind", "kubectl", "helm"} {
		NewWithT(t).Expect(proc.Run(t.Context(), "../scripts/tool.sh", tool, "--help")).NotTo(BeEmpty())
		dirs, _ := filepath.Glob("../bin/.tools/" + tool + "-*/bin") // none if it is the host's own
		for _, dir := range dirs {
			dir, _ = filepath.Abs(dir)
			path += dir + ":"
		}
	}
	return path
}

// archives lays the releases' manifests and charts out as GitHub serves a tag's source.
func archives(t *testing.T, supplies supply.Supplies) string {
	t.Helper()
	g, site := NewWithT(t), t.TempDir()
	pack := func(repository, tag, path, dir string) {
		tree, file := t.TempDir(), filepath.Join(site, strings.TrimPrefix(repository, "https://github.com"), "archive/refs/tags", tag+".tar.gz")
		g.Expect(os.CopyFS(filepath.Join(tree, "top", path), os.DirFS(dir))).To(Succeed())
		g.Expect(os.MkdirAll(filepath.Dir(file), 0o755)).To(Succeed())
		g.Expect(proc.Run(t.Context(), "tar", "-czf", file, "-C", tree, "top")).To(BeEmpty())
	}
	for _, release := range supplies.Releases {
		if release.Chart != nil {
			pack(release.ChartRepo.Git, release.ChartRepo.Ref, release.ChartRepo.Path, release.Chart.Dir)
		}
		if release.Manifests != nil {
			pack(release.Manifests.Git, "v"+release.Program, "manifests", release.ManifestsDir)
		}
	}
	return site
}
