package test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/v1/empty"
	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/clusters"
	"github.com/kuberepro/kuberepro/internal/artifact"
	"github.com/kuberepro/kuberepro/internal/artifact/cache"
	"github.com/kuberepro/kuberepro/internal/artifact/image"
	"github.com/kuberepro/kuberepro/internal/artifact/lock"
	"github.com/kuberepro/kuberepro/internal/harness/suitetest"
	"github.com/kuberepro/kuberepro/internal/plan"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/test/upstream"
)

const (
	officialNode    = "docker.io/kindest/node:v1.34.3"
	officialBusyBox = "docker.io/library/busybox:1"
)

// releaseBuilt publishes what source build makes for Rollouts, under the official names. It returns each image's
// digest.
func (u *servers) releaseBuilt() map[string]string {
	s := openSession(u.t)
	defer func() { u.Expect(s.Close()).To(Succeed()) }()
	known, err := catalog.Load()
	u.Expect(err).NotTo(HaveOccurred())
	selection := plan.Selection{Cases: []string{"rollouts-3833"}, Tier: plan.Quick}
	items, err := plan.Make(suitetest.BuiltIn(u.t), known, selection)
	u.Expect(err).NotTo(HaveOccurred())
	prepared, err := s.Prepare(u.t.Context(), items[0], func(string) {})
	u.Expect(err).NotTo(HaveOccurred())
	u.ReleaseManifests(items[0].Installs.Manifests, "1.7.2", prepared.Supplies.Releases["1.7.2"].ManifestsDir)

	digests := map[string]string{}
	tags := map[string]string{"pause": ":3.10", "etcd": ":3.5.16-0", "coredns": ":v1.12.1", "busybox": ":1"}
	// kind installs the network plugin that an official node has. This node routes its own pods.
	store, err := cache.At(u.t.TempDir())
	u.Expect(err).NotTo(HaveOccurred())
	plugin := catalog.Recipe{Files: map[string]string{
		"/kind/manifests/default-cni.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: no-plugin}}",
	}}
	var supplier artifact.Supplier
	supplier.Builder.Cache = store
	supplier.Builder.Progress = func(string) {}
	layer, _, err := supplier.Builder.Layer(u.t.Context(), "plugin", plugin, nil, nil)
	u.Expect(err).NotTo(HaveOccurred())
	prepared.Supplies.Node.Names = []string{officialNode}
	prepared.Supplies.Node.Layers = append(prepared.Supplies.Node.Layers, layer)
	for _, spec := range append(prepared.Supplies.Images, prepared.Supplies.Node) {
		official := spec.Names[0] + tags[filepath.Base(spec.Names[0])]
		if image.Exact(official) {
			digests[official] = u.PushBuilt(official, spec)
		}
	}
	return digests
}

// folder writes a case folder. The run takes our built node for an official one and leaves out its settings, so the
// case's profile has to supply them.
func (u *servers) folder(name, body, project string) string {
	text, errBody := os.ReadFile("testdata/pulled/" + body)
	settings, errSettings := clusters.FS.ReadFile("built-node.yaml")
	known, errCatalog := catalog.Load()
	u.Expect([]error{errBody, errSettings, errCatalog}).To(HaveEach(Succeed()))
	_, patches, _ := strings.Cut(string(settings), "kubeadmConfigPatches:")
	for _, patch := range known.Images.Packaged.KubeadmPatches {
		patches += fmt.Sprintf("  - %q\n", patch)
	}
	u.Write(name+"/kind.yaml", "kind: Cluster\napiVersion: kind.x-k8s.io/v1alpha4\nkubeadmConfigPatches:"+patches)
	const format = `apiVersion: kuberepro/v1
kind: Case
name: %s
project: %s
profile: kind.yaml
kubernetes: [1.34]
hold: 2s
%s`
	return filepath.Dir(u.Write(name+"/case.yaml", fmt.Sprintf(format, name, project, text)))
}

// pathWithout returns a PATH variable with every program except the given ones.
func pathWithout(t *testing.T, programs ...string) string {
	t.Helper()
	dir := t.TempDir()
	for _, from := range filepath.SplitList(os.Getenv("PATH")) {
		entries, _ := os.ReadDir(from)
		for _, entry := range entries {
			if !slices.Contains(programs, entry.Name()) && filepath.Base(from) != "kuberepro-bin" {
				// This fails for a name that is already linked, so the first one wins, as in a PATH.
				_ = os.Symlink(filepath.Join(from, entry.Name()), filepath.Join(dir, entry.Name()))
			}
		}
	}
	return "PATH=" + dir
}

func TestSourceRegistryFromServersToCells(t *testing.T) {
	g, u := withClusters(t), startUpstream(t)
	digests := u.releaseBuilt()
	u.releaseShop("1.0.0", "1.1.0", "2.0.0-rc.1")
	cases := []string{
		u.folder("by-helm", "shop.yaml", `{name: by-helm, chart: {repository: "`+u.URL+`/helm", name: shop}}`),
		u.folder("by-oci", "shop.yaml",
			`{name: by-oci, chart: {repository: "oci://`+u.Registry+`/charts", name: shop}}`),
		u.folder("by-git", "shop.yaml",
			`{name: by-git, chart: {git: "`+u.URL+`/git/shop", ref: "v${version}", path: chart}}`),
		u.folder("by-manifests", "rollouts.yaml", "argo-rollouts"),
	}
	nodeOnly := fmt.Sprintf(`{"lockVersion": 1, "images": {%q: %q}}`, officialNode, digests[officialNode])
	lockFile := u.Write("first.lock", nodeOnly)
	env := append(u.Environment(), "KUBEREPRO_CACHE="+t.TempDir(), "KUBEREPRO_SOURCE=auto")

	runCases := func(env, cases []string, lockFile string) finished {
		flags := []string{"--version=latest", "--strict", "--no-control", "--lock", lockFile}
		return runWith(t, env, slices.Concat(cases, flags)...)
	}

	f := runCases(env, cases, lockFile)
	g.Expect(f.output).To(ContainSubstring("source: registry (the registry answers)"))
	g.Expect(f.code).To(BeZero())
	g.Expect(f.results.Runs[0].Source).To(Equal("registry"))
	locked, err := lock.Open(lockFile)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(locked.Images).To(BeEquivalentTo(digests))
	g.Expect(locked.Latest).To(Equal(lock.Pins{
		"by-helm":       "1.1.0",
		"by-oci":        "1.1.0",
		"by-git":        "1.1.0",
		"argo-rollouts": "1.7.2",
	}))
	g.Expect(locked.Releases).To(HaveLen(4))
	for _, cell := range f.results.Cells[:3] {
		g.Expect(cell).To(And(
			HaveField("Version", "1.1.0"),
			HaveField("Verdict", result.Reproduced),
			HaveField("Images", HaveKeyWithValue(officialNode, digests[officialNode])),
		))
		g.Expect(outcomes(cell)).To(HaveKeyWithValue("open-it", result.Recovered))
		g.Expect(cell.Substitutions).To(HaveEach(HaveField("Kind", result.Tuning)))
	}
	g.Expect(exec.CommandContext(t.Context(), "grep", "-rq", upstream.Password, f.folder).Run()).
		To(MatchError("exit status 1"))

	env = append(env, pathWithout(t, "go", "git", "micromamba", "mmdebstrap"))
	moved := u.Push(officialBusyBox, empty.Image)
	f = runCases(env, cases[:1], lockFile)
	g.Expect(f.output).To(ContainSubstring("the tag " + officialBusyBox + " has moved to " + moved))
	g.Expect(f.results.Cells[0].Images).To(HaveKeyWithValue(officialBusyBox, digests[officialBusyBox]))
	g.Expect(f.code).To(BeZero())

	u.Stop()
	secondLock := u.Write("second.lock", nodeOnly)
	f = runCases(env[:len(env)-1], cases, secondLock)
	g.Expect(f.output).To(ContainSubstring("source: registry (its node images are in the cache)"))
	g.Expect(f.code).To(BeZero())
}
