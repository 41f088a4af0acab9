package test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/internal/artifact"
	"github.com/kuberepro/kuberepro/internal/artifact/cache"
	"github.com/kuberepro/kuberepro/internal/artifact/image"
	"github.com/kuberepro/kuberepro/internal/plan"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
	"github.com/kuberepro/kuberepro/internal/report"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/test/plain"
)

func TestAFolderWithEveryStepAndCheck(t *testing.T) {
	g := withClusters(t)
	f := run(t, "testdata/everything")
	g.Expect(f.results.Cells[0].Verdict).To(Equal(result.Reproduced))
	g.Expect(outcomes(f.results.Cells[0])).To(Equal(map[string]result.Outcome{
		"leave-it":    result.Ineffective,
		"set-it-well": result.Recovered,
	}))
}

func TestKubectlWaitsForACRDThatHasNoConditionsYet(t *testing.T) {
	g := withClusters(t)
	f := run(t, "testdata/slow-crd")
	g.Expect(outcomes(f.results.Cells[0])).To(Equal(map[string]result.Outcome{"wait-for-it": result.Recovered}))
}

func TestANewCaseRunsAsItIsWithOrWithoutTunings(t *testing.T) {
	g, dir := withClusters(t), filepath.Join(t.TempDir(), "my bug")
	g.Expect(command(t, "new", dir).Run()).To(Succeed())
	for flag, tuned := range map[string]bool{"--stock=false": true, "--stock": false} {
		f := run(t, dir, flag, "--keep=failed") // which keeps nothing of a cell that is as expected
		g.Expect(f.results.Cells[0].Verdict).To(Equal(result.Reproduced))
		g.Expect(outcomes(f.results.Cells[0])).To(HaveKeyWithValue("probe-the-right-port", result.Recovered))
		g.Expect(f.results.Cells[0].Substituted(result.Tuning)).To(Equal(tuned))
		g.Expect(f.results.Cells[0].Phases).To(ContainElement(And(
			HaveField("Activity", result.Watching),
			HaveField("Seconds", BeNumerically(">=", 10)),
		)))
	}
}

// keep runs a case that keeps its cluster, and returns the cluster's name and the shell commands printed for it.
func keep(t *testing.T, args ...string) (cluster, shell string) {
	t.Helper()
	output, _ := command(t, append([]string{"run", "--out", t.TempDir()}, args...)...).Output()
	t.Log(string(output))
	instructions := regexp.MustCompile(`(?s)# look around\n(.*)# clean up\n  kuberepro clean --kept (\S+)`)
	found := instructions.FindStringSubmatch(string(output))
	NewWithT(t).Expect(found).NotTo(BeNil())
	return found[2], found[1]
}

func TestAKeptClusterWorksUntilItIsCleaned(t *testing.T) {
	g := withClusters(t)
	dir := filepath.Join(t.TempDir(), "bug")
	before := clustersNow(t)
	tools, err := plain.Tools(t.Context(), "..")
	g.Expect(command(t, "new", dir).Run(), err).To(Succeed())
	cluster, shell := keep(t, dir, "--keep", "symptom")
	g.Expect(command(t, "clean").Output()).To(ContainSubstring(cluster + " is kept"))

	look, fix, _ := strings.Cut(shell, "\n")
	user := exec.CommandContext(t.Context(), "bash", "-ec", look+`
		kubectl get deployment/web --no-headers
		`+fix+`
		kubectl rollout status deployment/web --timeout=1m
		kubectl run pulls --image=busybox:1 --image-pull-policy=Always -- sleep 99
		kubectl wait pod/pulls --for=condition=Ready --timeout=1m`)
	user.Env = append(os.Environ(), "PATH="+tools+os.Getenv("PATH"), "HOME="+t.TempDir())
	output, err := user.CombinedOutput()
	serving := workers()
	errClean := command(t, "clean", "--kept", cluster).Run()
	g.Expect(serving).To(HaveLen(1))
	g.Expect(string(output)).To(MatchRegexp(`(?s)^web +0/1.*successfully rolled out.*condition met`))
	g.Expect([]error{err, errClean}).To(HaveEach(Succeed()))
	g.Expect(clustersNow(t)).To(Equal(before))
	g.Eventually(workers, "10s").Should(BeEmpty())
}

func TestTheScriptOfAFixReachesTheNodesOfAKeptCluster(t *testing.T) {
	g := withClusters(t)
	tools, err := plain.Tools(t.Context(), "..")
	g.Expect(err).NotTo(HaveOccurred())
	cluster, shell := keep(t, "testdata/slow-crd", "--keep", "symptom")
	user := exec.CommandContext(t.Context(), "timeout", "3m", "bash", "-ec", shell)
	user.Env = append(os.Environ(), "PATH="+tools+os.Getenv("PATH"), "HOME="+t.TempDir())
	output, err := user.CombinedOutput()
	g.Expect(command(t, "clean", "--kept", cluster).Run()).To(Succeed())
	g.Expect(string(output), err).To(ContainSubstring("widgets.example.com condition met"))
}

// workers lists the processes that are workers of this test program.
func workers() (found []string) {
	self, _ := os.Executable()
	files, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, file := range files {
		if line, _ := os.ReadFile(file); string(line) == self+"\x00worker\x00" {
			found = append(found, file)
		}
	}
	return found
}

func TestAnUnexpectedResultKeepsItsCluster(t *testing.T) {
	g, before := withClusters(t), clustersNow(t)
	cluster, _ := keep(t, "testdata/shop", "--version", "1.0.0", "--keep", "failed")
	kept := clustersNow(t)
	g.Expect(command(t, "clean", "--kept", cluster).Run()).To(Succeed())
	g.Expect(kept).To(ConsistOf(append(before, cluster)))
}

func TestBisectSkipsWhatCannotBeJudged(t *testing.T) {
	g := withClusters(t)
	bisect := command(t, "bisect", "testdata/shop",
		"--good", "1.0.0", "--bad", "1.2.0", "--through", "1.1.0,1.1.5", "--out", t.TempDir())
	g.Expect(bisect.Output()).To(MatchRegexp(`shop: last good 1.0.0, first bad 1.2.0\n.*\n` +
		`  1.1.0: other-failure: .*\n` +
		`  1.1.5: not-run: the case's folder has no releases/1.1.5.yaml`))
}

// patchedBusyBox writes an archive of the BusyBox stand-in with the file that fixes the shop, and returns its path.
func patchedBusyBox(t *testing.T) string {
	t.Helper()
	g, s := NewWithT(t), openSession(t)
	archive := filepath.Join(t.TempDir(), "patched.tar")
	defer func() { g.Expect(s.Close()).To(Succeed()) }()
	known, err := catalog.Load()
	g.Expect(err).NotTo(HaveOccurred())
	items, err := plan.Make(suiteOf(t, known), known, plan.Selection{Cases: []string{"fixes"}})
	g.Expect(err).NotTo(HaveOccurred())
	prepared, err := s.Prepare(t.Context(), items[0], func(string) {})
	g.Expect(err).NotTo(HaveOccurred())
	store, err := cache.At(t.TempDir())
	g.Expect(err).NotTo(HaveOccurred())
	busybox := prepared.Supplies.Images[len(prepared.Supplies.Images)-1]
	g.Expect(image.Matches(busybox.Names, "busybox")).To(BeTrue())
	var supplier artifact.Supplier
	supplier.Builder.Cache = store
	supplier.Builder.Progress = func(string) {}
	recipe := catalog.Recipe{Files: map[string]string{"/patch": "open\n"}}
	patch, _, err := supplier.Builder.Layer(t.Context(), "patch", recipe, nil, nil)
	g.Expect(err).NotTo(HaveOccurred())
	busybox.Layers = append(busybox.Layers, patch)
	patched, err := busybox.Image()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(tarball.WriteToFile(archive, name.MustParseReference("patched"), patched)).To(Succeed())
	return archive
}

func TestALocalImageIsTriedAndMarked(t *testing.T) {
	g, archive := withClusters(t), patchedBusyBox(t)
	f := run(t, "testdata/shop", "--image", "busybox="+archive, "--image", "busyboxx="+archive)
	g.Expect(f.output).To(And(
		ContainSubstring("not-affected (local image"),
		Not(ContainSubstring("upstream fixed it")),
	))
	g.Expect(f.output).To(And(
		ContainSubstring("no cluster pulled an image named busyboxx,"),
		Not(ContainSubstring("named busybox,")),
	))
	g.Expect(f.code).To(Equal(report.ExitError))
}
