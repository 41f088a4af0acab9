package test

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/internal/evidence"
	"github.com/kuberepro/kuberepro/internal/model"
)

func timeline(t *testing.T, f finished) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(f.folder, f.results.Cells[0].Evidence, evidence.TimelineFile))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return string(data)
}

func TestHealthyInstallIsNotAffected(t *testing.T) {
	g := withClusters(t)
	f := run(t, "healthy-install")
	g.Expect(f.results.Cells[0].Verdict).To(Equal(model.NotAffected))
	g.Expect(f.results.Cells[0].Fixes).To(BeEmpty())
	// The case still expects the bug, and that must not have bent the verdict.
	g.Expect(f.code).To(Equal(model.ExitSurprise))
	g.Expect(f.output).To(ContainSubstring("upstream fixed it"))
}

func TestSymptomThatClearsIsNotReproduced(t *testing.T) {
	g := withClusters(t)
	f := run(t, "clears-by-itself")
	g.Expect(timeline(t, f)).To(ContainSubstring(`"symptom":{"truth":"true"`), "the symptom must really have shown")
	g.Expect(f.results.Cells[0].Verdict).To(Equal(model.NotAffected))
}

// Its timeout runs out before the hook's pod can have started, as a longer one does on a starved host.
func TestAHookThatIsOnlySlowIsNoSymptom(t *testing.T) {
	g := withClusters(t)
	g.Expect(run(t, "hurried-uninstall").results.Cells).To(ConsistOf(HaveField("Verdict", model.NotAffected)))
}

func TestEachFixGetsItsOwnOutcome(t *testing.T) {
	g := withClusters(t)
	f := run(t, "fixes")
	g.Expect(f.results.Cells[0].Verdict).To(Equal(model.Reproduced))
	g.Expect(outcomes(f.results.Cells[0])).To(Equal(map[string]model.Outcome{
		"does-nothing": model.Ineffective, "helps-a-little": model.Partial, "breaks-otherwise": model.FixOtherFailure,
		"cures": model.Recovered, "needs-help": model.Ineffective, "from-the-future": model.Unavailable, "was-done-before": model.AlreadySet,
	}))
	g.Expect(filepath.Glob(filepath.Join(f.folder, f.results.Cells[0].Evidence, "cluster-*"))).To(HaveLen(2))
	g.Expect(f.code).To(Equal(model.ExitAsExpected))
}

// In each of these the symptom seems to show, so a careless harness would give a verdict.
func TestTroubleIsAnErrorAndNeverAReproduction(t *testing.T) {
	for name, reason := range map[string]string{
		"missing-image":  "registry.example.invalid/no/such-image:1.0",
		"forbidden-pull": "never-loaded:1.0",
		"blind-checks":   "the checks do not tell the states apart",
		"broken-probe":   "kind Misspelt",
	} {
		t.Run(name, func(t *testing.T) {
			g := withClusters(t)
			f := run(t, name)
			g.Expect(f.results.Cells[0].Verdict).To(Equal(model.Error))
			g.Expect(f.results.Cells[0].Reason).To(ContainSubstring(reason))
			g.Expect(f.code).To(Equal(model.ExitError))
			expectBundleOfAFailure(t, f.folder)
		})
	}
}

func TestPodsReachEachOtherAcrossNodes(t *testing.T) {
	g := withClusters(t)
	g.Expect(run(t, "across-nodes").results.Cells).To(ConsistOf(And(
		HaveField("Verdict", model.NotAffected), HaveField("Observed", HaveSuffix("answers from 3 pods")))))
}

func TestAPullThatIsRefusedOnPurposeIsASymptom(t *testing.T) {
	g := withClusters(t)
	f := run(t, "unauthorized-pull")
	g.Expect(f.results.Cells[0].Verdict).To(Equal(model.Reproduced))
	g.Expect(outcomes(f.results.Cells[0])).To(HaveKeyWithValue("log-in", model.Recovered))
}

func TestRemovedAPIIsUnsupported(t *testing.T) {
	g := withClusters(t)
	f := run(t, "emissary-3299", "--version", "6.5.13", "--k8s", "1.34")
	g.Expect(f.results.Cells[0].Verdict).To(Equal(model.Unsupported))
	g.Expect(f.results.Cells[0].Reason).To(MatchRegexp(`does not serve \w+ in .*v1beta1`))
	g.Expect(f.code).To(Equal(model.ExitAsExpected))
}

func TestFallbacksAgreeWithUpstreamCharts(t *testing.T) {
	for name, fallback := range map[string]model.SubstitutionKind{"emissary-3299": model.ReducedChart, "rollouts-3833": model.ReleaseManifests} {
		t.Run(name, func(t *testing.T) {
			g := withClusters(t)
			upstream := run(t, name, "--tier", "quick", "--charts", "upstream").results.Cells[0]
			if upstream.Verdict == model.NotRun {
				t.Skip(upstream.Reason)
			}
			ours := run(t, name, "--tier", "quick", "--charts", "fallback").results.Cells[0]
			g.Expect(upstream.Substituted(fallback)).To(BeFalse())
			g.Expect(ours.Substituted(fallback)).To(BeTrue())
			g.Expect([]model.Verdict{upstream.Verdict, ours.Verdict}).To(HaveEach(model.Reproduced))
			g.Expect(outcomes(ours)).To(Equal(outcomes(upstream)))
		})
	}
}
