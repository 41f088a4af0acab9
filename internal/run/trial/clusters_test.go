package trial_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/internal/cluster/fake"
	"github.com/kuberepro/kuberepro/internal/cluster/lease"
	"github.com/kuberepro/kuberepro/internal/run/trial"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

// takes returns a Create or a Destroy that lasts so long, unless its context ends.
func takes(length time.Duration) func(context.Context) error {
	return func(ctx context.Context) error {
		select {
		case <-time.After(length):
		case <-ctx.Done():
		}
		return context.Cause(ctx)
	}
}

func failsWith(message string) func(context.Context) error {
	return func(context.Context) error { return errors.New(message) }
}

func TestCreatingAndDestroying(t *testing.T) {
	inBubble(t, "a cluster that cannot be created is an error, with its nodes' logs", func(f *fixture) {
		f.prepare = func(_ int, c *fake.Cluster) { c.CreateFunc = failsWith("kubeadm failed") }
		f.job.Keep = trial.KeepFailed
		f.Expect(f.run()).To(haveVerdict(result.Error, "^creating the cluster: kubeadm failed$"))
		f.Expect(f.evidence()).To(HaveKey("cluster-1/at-verdict/nodes/control-plane/journal.log"))
		f.Expect(f.kept).To(BeEmpty())
	})
	inBubble(t, "for a fix, that is an error of that fix alone", func(f *fixture) {
		f.prepare = func(number int, c *fake.Cluster) {
			if number == 2 {
				c.CreateFunc = failsWith("kubeadm failed")
			}
		}
		f.Fixes = []scenario.Fix{preventive("a"), preventive("b")}
		res := f.run()
		f.Expect(res.Verdict).To(Equal(result.Reproduced))
		f.Expect(outcomes(res)).To(HaveExactElements("a: error", "b: recovered"))
	})
	inBubble(t, "a cluster that cannot be destroyed makes the cell an error", func(f *fixture) {
		f.prepare = func(_ int, c *fake.Cluster) { c.DestroyFunc = failsWith("the volume is busy") }
		f.Expect(f.run()).To(haveVerdict(result.Error, "^it was reproduced, but .*the volume is busy$"))
	})
	inBubble(t, "a cluster is destroyed beside the next fix, and the trial waits for that", func(f *fixture) {
		f.prepare = func(_ int, c *fake.Cluster) { c.DestroyFunc = takes(time.Minute) }
		f.Fixes = []scenario.Fix{preventive("a")}
		f.Expect(f.run().Seconds).To(BeNumerically("~", 2*hold+60, 1))
		f.Expect(f.clusters).To(HaveEach(HaveField("Destroyed()", true)))
	})
	inBubble(t, "a cluster waits for its turn, and has it only while it is created", func(f *fixture) {
		var hasTurn atomic.Bool
		f.hooks.Turn = func(context.Context) (func(), error) {
			time.Sleep(time.Minute)
			hasTurn.Store(true)
			return func() { hasTurn.Store(false) }, nil
		}
		var whileCreating, whileInstalling bool
		f.prepare = func(_ int, c *fake.Cluster) {
			c.CreateFunc = func(context.Context) error {
				whileCreating = hasTurn.Load()
				return nil
			}
		}
		f.Setup = append(f.Setup, does("look", func(*fake.Cluster) { whileInstalling = hasTurn.Load() }))
		res := f.run()
		f.Expect(whileCreating).To(BeTrue())
		f.Expect(whileInstalling).To(BeFalse())
		f.Expect(res.Seconds - res.OwnSeconds()).To(BeNumerically("~", 60, 0.1))
	})
}

func TestAClusterThatIsCreatedAhead(t *testing.T) {
	const creation = 8 // less than the two watches that it runs beside
	for ahead, want := range map[bool]int{false: 2*creation + 4*hold, true: creation + 4*hold} {
		inBubble(t, fmt.Sprintf("with ahead %t, two clusters take %d s", ahead, want), func(f *fixture) {
			f.job.Ahead = ahead
			f.prepare = func(_ int, c *fake.Cluster) { c.CreateFunc = takes(seconds(creation)) }
			f.Fixes = []scenario.Fix{cure("a", fine), cure("b", fine)}
			f.Expect(f.run().Seconds).To(BeNumerically("~", want, 1))
			f.Expect(f.steps()).To(HaveExactElements("install a", "install b"))
		})
	}
	inBubble(t, "is not destroyed before Create has returned, which could leave a node behind", func(f *fixture) {
		f.job.Ahead = true
		var creating, overlapped atomic.Bool
		f.prepare = func(number int, c *fake.Cluster) {
			if number == 1 {
				return
			}
			c.CreateFunc = func(ctx context.Context) error {
				creating.Store(true)
				defer creating.Store(false)
				<-ctx.Done()
				time.Sleep(time.Second) // kind takes a while to stop
				return context.Cause(ctx)
			}
			c.DestroyFunc = func(context.Context) error {
				overlapped.Store(creating.Load())
				return nil
			}
		}
		f.Setup = scenario.Steps{becomes("install", fine)}
		f.Fixes = []scenario.Fix{preventive("a")}
		f.run()
		f.Expect(f.clusters).To(HaveLen(2))
		f.Expect(overlapped.Load()).To(BeFalse())
	})
	inBubble(t, "is stopped and destroyed if it is not needed", func(f *fixture) {
		f.job.Ahead = true
		f.prepare = func(number int, c *fake.Cluster) { c.CreateFunc = takes(time.Duration(number-1) * time.Hour) }
		f.Setup = scenario.Steps{becomes("install", fine)}
		f.Fixes = []scenario.Fix{preventive("a")}
		res := f.run()
		f.Expect(res.Verdict).To(Equal(result.NotAffected))
		f.Expect(res.Seconds).To(BeNumerically("~", hold, 1))
		f.Expect(f.steps()).To(HaveExactElements("install", ""))
	})
}

func TestKeep(t *testing.T) {
	inBubble(t, "the cluster with the symptom is kept, with a script for each cure", func(f *fixture) {
		absent := cure("absent", fine)
		absent.Exists.Version = ">=2.0.0"
		f.Fixes = []scenario.Fix{cure("upgrade", fine), preventive("flag"), absent}
		f.job.Keep = trial.KeepSymptom
		cell := f.start()
		cell.Reproduce()
		f.Expect(cell.Finish().Verdict).To(Equal(result.Reproduced))

		c := f.clusters[0]
		script := filepath.Join(c.Dir(), "fix-upgrade.sh")
		f.Expect(f.kept).To(ConsistOf(trial.Kept{
			Cell:       "shop-1_1.0.0_k8s-1.34.3",
			Why:        "it is reproduced",
			Name:       "test-1",
			Dir:        c.Dir(),
			Kubeconfig: c.GetKubeconfig(),
			Fixes:      []trial.KeptFix{{Name: "upgrade", Script: script}, {Name: "flag"}},
		}))
		f.Expect(os.ReadFile(script)).To(ContainSubstring(c.GetKubeconfig()))
		f.Expect(lease.StillKept(c.Dir())).To(BeTrue())
		f.Expect(c.Calls("Destroy")).To(BeEmpty())
	})
	for _, keep := range []trial.Keep{trial.KeepNever, trial.KeepSymptom, trial.KeepFailed} {
		inBubble(t, "with "+string(keep)+", a cluster that is healthy as expected is not kept", func(f *fixture) {
			f.job.Keep = keep
			f.Setup = scenario.Steps{becomes("install", fine)}
			f.Case.Expect = scenario.Verdicts{{Is: result.NotAffected}}
			f.run()
			f.Expect(f.kept).To(BeEmpty())
		})
	}
	inBubble(t, "the cluster of a surprising verdict is kept", func(f *fixture) {
		f.job.Keep = trial.KeepFailed
		f.Setup = scenario.Steps{becomes("install", fine)}
		f.run()
		f.Expect(f.kept).To(ConsistOf(HaveField("Why", "it is not-affected")))
	})
	inBubble(t, "the cluster of a surprising outcome is kept, and no later fix touches it", func(f *fixture) {
		f.job.Keep = trial.KeepFailed
		f.Fixes = []scenario.Fix{inert(broken), cure("b", fine)}
		f.run()
		f.Expect(f.kept).To(ConsistOf(And(HaveField("Name", "test-1"), HaveField("Why", "fix a is ineffective"))))
		f.Expect(f.steps()).To(HaveExactElements("install a", "install b"))
	})
	inBubble(t, "a cluster that cannot be marked as kept is destroyed", func(f *fixture) {
		f.job.Keep = trial.KeepSymptom
		removeFolder := func(c *fake.Cluster) { f.Expect(os.Remove(c.Dir())).To(Succeed()) }
		f.Trigger = scenario.Steps{does("trigger", removeFolder)}
		f.Expect(f.run()).To(haveVerdict(result.Error, "keeping the cluster: "))
		f.Expect(f.kept).To(BeEmpty())
	})
}

func TestInterrupts(t *testing.T) {
	// useEveryStage gives the case a set-up, a trigger, an undo, and a second cluster that is created ahead.
	useEveryStage := func(f *fixture) {
		f.job.Ahead, f.job.Keep = true, trial.KeepFailed
		f.Trigger = scenario.Steps{noChange("trigger")}
		f.Fixes = []scenario.Fix{undoable("a", broken), cure("b", fine), preventive("c")}
		f.prepare = func(_ int, c *fake.Cluster) {
			c.CreateFunc, c.DestroyFunc = takes(seconds(30)), takes(time.Second)
		}
	}
	expectInterrupted := func(f *fixture, res result.Result) {
		f.t.Helper()
		f.Expect(res).To(haveVerdict(result.NotRun, "^"+result.Interrupted+"$"))
		f.Expect(res.Observed).To(BeEmpty())
		f.Expect(res.Checks).To(BeEmpty())
		f.Expect(res.Fixes).To(BeEmpty())
		f.Expect(f.kept).To(BeEmpty())
		for _, c := range f.clusters {
			f.Expect(c.Destroyed()).To(BeTrue(), "whether %s was destroyed", c.Spec().Name)
		}
	}

	var stages []string
	var length int
	inBubble(t, "without an interrupt", func(f *fixture) {
		useEveryStage(f)
		res := f.run()
		f.Expect(outcomes(res)).To(HaveExactElements("a: recovered", "b: recovered", "c: recovered"))
		stages, length = f.progress, int(res.Seconds)
	})
	// Only deleting the cluster comes after the last outcome, since the look for a relapse follows the evidence.
	const stagesOfFinish = 1
	for i, stage := range stages {
		inBubble(t, "on reaching "+stage, func(f *fixture) {
			useEveryStage(f)
			var reached int
			f.hooks.Progress = func(string) {
				if reached == i {
					f.interrupt()
				}
				reached++
			}
			res := f.run()
			if i < len(stages)-stagesOfFinish {
				expectInterrupted(f, res)
				return
			}
			f.Expect(res.Verdict).To(Equal(result.Reproduced), "everything had been judged")
			f.Expect(f.clusters).To(HaveEach(HaveField("Destroyed()", true)))
		})
	}
	for second := 2; second < length-2; second += hold {
		inBubble(t, fmt.Sprintf("after %d s", second), func(f *fixture) {
			useEveryStage(f)
			time.AfterFunc(seconds(second), f.interrupt)
			res := f.run()
			expectInterrupted(f, res)
			f.Expect(res.Seconds).To(BeNumerically("<=", second+1), "only destroying takes time")
		})
	}

	inBubble(t, "before the start", func(f *fixture) {
		f.interrupt()
		expectInterrupted(f, f.run())
		f.Expect(f.clusters).To(BeEmpty())
	})
	inBubble(t, "while waiting for a turn", func(f *fixture) {
		f.hooks.Turn = func(ctx context.Context) (func(), error) { return nil, takes(time.Hour)(ctx) }
		time.AfterFunc(time.Second, f.interrupt)
		expectInterrupted(f, f.run())
		f.Expect(f.clusters[0].Calls("Create")).To(BeEmpty())
	})
	inBubble(t, "with Finish called before the interrupted step has returned", func(f *fixture) {
		f.Setup = scenario.Steps{hangs}
		cell := f.start()
		go cell.Reproduce()
		time.Sleep(time.Minute)
		synctest.Wait()
		f.interrupt()
		expectInterrupted(f, cell.Finish())
	})
}
