package faults

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/internal/cluster/engine"
	"github.com/kuberepro/kuberepro/internal/report"
	"github.com/kuberepro/kuberepro/pkg/result"
)

// endsWithin is the time from a fault to the command's end that the documentation states.
const endsWithin = 90 * time.Second

// The stages of a run at which a fault is injected.
const (
	building = "building"
	creation = "creation"
	install  = "install"
	symptom  = "symptom"
	fix      = "fix"
	proof    = "proof"
)

// stages has a pattern for what a run prints when it reaches each stage.
var stages = map[string]string{
	building: "making the Debian",
	creation: "creating a cluster",
	install:  "set-up: ",
	symptom:  `\d: watching`,
	fix:      "fix .*, watching",
	proof:    "waiting for the control",
}

type fault struct {
	name   string
	stages []string
	// prepare may move the run's folder or its cache.
	prepare func(t *testing.T, out *string)
	// inject returns a function that ends the fault, or nil if none is needed.
	inject func(r *running, e engine.Engine) (repair func())
	cause  string // a pattern for the reason of the cell
	killed bool   // what is left is for `clean` to remove
}

var (
	always    = []string{building, creation, install, symptom, fix, proof}
	onCluster = always[1:]
)

func signals(sequence ...syscall.Signal) func(*running, engine.Engine) func() {
	pauses := []time.Duration{0, 7500 * time.Millisecond, 2500 * time.Millisecond} // as GitHub cancels a job
	return func(r *running, _ engine.Engine) func() {
		for i, s := range sequence {
			select {
			case <-r.ended:
			case <-time.After(pauses[i]):
				r.signal(s)
			}
		}
		return nil
	}
}

// killWithWorkers kills the command and its workers, so that no process is left that could clean up.
func killWithWorkers(r *running, _ engine.Engine) func() {
	shell(r.t, `kill -STOP "$1"; kill -KILL $(cat /proc/"$1"/task/*/children) "$1"`, fmt.Sprint(r.cmd.Process.Pid))
	return nil
}

func killNode(r *running, e engine.Engine) func() {
	r.Expect(e.Run(r.t.Context(), "kill", r.node(e))).Error().NotTo(HaveOccurred())
	return nil
}

func freezeAPI(r *running, e engine.Engine) func() {
	const script = `kill -STOP $(grep -lsx kube-apiserver /proc/*/comm | cut -d/ -f3)`
	r.Expect(e.Run(r.t.Context(), "exec", r.node(e), "sh", "-c", script)).Error().NotTo(HaveOccurred())
	return nil
}

// removeEngine takes away the private Podman's program, which the next command writes again.
func removeEngine(r *running, e engine.Engine) func() {
	if e.Namespace == "" {
		r.t.Skip("the user's own engine is not ours to stop")
	}
	r.Expect(os.Remove(e.Program)).To(Succeed())
	return nil
}

func removeMirror(r *running, e engine.Engine) func() {
	const script = `until test -e /kuberepro/admitted; do sleep 0.1; done
		kill -KILL "$(grep -lx kuberepro-relay /proc/[0-9]*/comm | cut -d/ -f3)"`
	r.Expect(e.Run(r.t.Context(), "exec", r.node(e), "sh", "-c", script)).Error().NotTo(HaveOccurred())
	return nil
}

var faults = []fault{
	{name: "SIGINT", stages: always, inject: signals(syscall.SIGINT), cause: result.Interrupted},
	{name: "SIGTERM", stages: always, inject: signals(syscall.SIGTERM), cause: result.Interrupted},
	{
		name:   "cancel",
		stages: always,
		inject: signals(syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL),
		cause:  result.Interrupted + "|" + result.Unfinished,
		killed: true,
	},
	{name: "SIGKILL", stages: always, inject: killWithWorkers, cause: result.Unfinished, killed: true},
	{name: "node-killed", stages: onCluster, inject: killNode, cause: `the node \S+ is not running`},
	{name: "api-frozen", stages: onCluster[1:], inject: freezeAPI, cause: "the API server does not answer"},
	{name: "engine-gone", stages: onCluster, inject: removeEngine, cause: "the engine does not answer", killed: true},
	{name: "mirror-gone", stages: onCluster, inject: removeMirror, cause: "the mirror has gone"},
	{name: "output-full", stages: onCluster, prepare: outputOnASmallDisk, inject: fillOutput, cause: "no space left"},
	{name: "cache-full", stages: always, prepare: cacheOnASmallDisk, inject: fillCache, cause: "(?i)no space left"},
}

// TestFaults resumes a run in which one cell has finished, and breaks it in the next cell.
func TestFaults(t *testing.T) {
	g, finished := withClusters(t), t.TempDir()
	first := start(t, finished, "testdata/first")
	g.Expect(first.exit(time.Hour)).To(BeZero())
	both := []string{"--resume", "testdata/first", "testdata/silent"}

	for _, f := range faults {
		for _, stage := range f.stages {
			t.Run(f.name+"/"+stage, func(t *testing.T) {
				out := t.TempDir()
				if stage == building {
					t.Setenv("KUBEREPRO_CACHE", t.TempDir())
				}
				if f.prepare != nil {
					f.prepare(t, &out)
				}
				shell(t, `cp -a "$1"/. "$2"`, finished, out)
				expectNoLeak := noteLeaks(t)

				r := f.run(t, stage, out, both...)
				r.Expect(r.cells()[0]).To(Equal(first.cells()[0]))
				r.Expect(command("verify", filepath.Join(out, r.cells()[0].Evidence)).Run()).To(Succeed())
				expectNoLeak()

				dryRun := command(append([]string{"run", "--out", out, "--dry-run"}, both...)...)
				r.Expect(dryRun.Output()).To(And(ContainSubstring("silent"), Not(ContainSubstring("first"))))
				if stage == fix {
					again := start(t, out, both...)
					r.Expect(again.exit(10 * time.Minute)).To(BeZero())
					recovered := HaveField("Fixes", ConsistOf(HaveField("Outcome", result.Recovered)))
					r.Expect(again.cells()).To(HaveExactElements(first.cells()[0], recovered))
					r.Expect(again.output()).NotTo(ContainSubstring("first k8s"))
				}
			})
		}
	}
}

// The symptoms of these cases are a watch that stays silent and a connection that closes, which a dead cluster shows
// too.
func TestADeadClusterIsNotTheBug(t *testing.T) {
	withClusters(t)
	for _, name := range []string{"rollouts-3833", "argocd-14819"} {
		for _, f := range named("node-killed", "api-frozen") {
			t.Run(name+"/"+f.name, func(t *testing.T) { f.run(t, symptom, t.TempDir(), name, "--tier=quick") })
		}
	}
}

// A dead control is silent, just as one is on which the symptom has stayed.
func TestADeadControlProvesNoFix(t *testing.T) {
	withClusters(t)
	for _, f := range named("node-killed", "api-frozen", "mirror-gone") {
		t.Run(f.name, func(t *testing.T) {
			expectNoLeak := noteLeaks(t)
			r, code := f.strike(t, proof, controlCluster, t.TempDir(), "testdata/silent")
			r.Expect(r.cells()[0].Fixes).To(ConsistOf(And(
				HaveField("Outcome", result.FixError),
				HaveField("Reason", And(ContainSubstring("the control"), MatchRegexp(f.cause))),
			)))
			r.Expect(code).To(Equal(report.ExitError))
			expectNoLeak()
		})
	}
}

func named(names ...string) []fault {
	return slices.DeleteFunc(slices.Clone(faults), func(f fault) bool { return !slices.Contains(names, f.name) })
}

// strike starts the command, injects the fault at a stage, and waits for the command's end.
func (f fault) strike(t *testing.T, stage string, target int, out string, args ...string) (r *running, code int) {
	t.Helper()
	s := openSession(t)
	NewWithT(t).Expect(s.Close()).To(Succeed())
	t.Cleanup(func() { _ = command("clean").Run() }) // so that a failure here does not fail the next test

	r = start(t, out, args...)
	r.target = target
	r.await(stages[stage])
	if stage == creation {
		r.node(s.Engine)
	}
	injected := time.Now()
	repair := f.inject(r, s.Engine)
	code = r.exit(endsWithin)
	t.Logf("ended after %.1f s", time.Since(injected).Seconds())
	if repair != nil {
		repair()
	}
	return r, code
}

// run breaks the last cell, or its first cluster, and expects the cell to end without a verdict.
func (f fault) run(t *testing.T, stage, out string, args ...string) *running {
	t.Helper()
	r, code := f.strike(t, stage, firstCluster, out, args...)
	cells := r.cells()
	cell := cells[len(cells)-1]
	t.Logf("%s: %s", cell.Verdict, strings.SplitN(cell.Reason, "\n", 2)[0])
	r.Expect(cell.Verdict).To(BeElementOf(result.Error, result.NotRun))
	if f.name == "output-full" { // the results cannot be written, so the terminal has the cause
		cell.Reason = r.output()
	}
	r.Expect(cell.Reason).To(MatchRegexp(f.cause))
	r.Expect(code == report.ExitError || f.killed && code == -1).To(BeTrue(), "the exit code is %d", code)
	if f.killed {
		r.Eventually(func() []string {
			notAWorker := func(s string) bool { return !strings.HasSuffix(s, "/kuberepro worker ") }
			return slices.DeleteFunc(onHost(), notAWorker)
		}, endsWithin).Should(BeEmpty())
		r.Expect(command("clean").CombinedOutput()).To(ContainSubstring("has no abandoned cluster"))
	}
	return r
}
