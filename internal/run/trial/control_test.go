package trial_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/internal/cluster/fake"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

func controlled(t *testing.T, name string, test func(f *fixture)) {
	t.Helper()
	inBubble(t, name, func(f *fixture) {
		f.control = true
		test(f)
	})
}

// idle returns a fix that takes some time and changes nothing.
func idle(second int) scenario.Fix {
	return scenario.Fix{Name: "idle", Steps: scenario.Steps{sleeps("idle", second)}}
}

func sleeps(name string, second int) scenario.Step {
	return does(name, func(*fake.Cluster) { time.Sleep(seconds(second)) })
}

// timesRun returns how often a step has begun on a cluster.
func timesRun(c *fake.Cluster, name string) int {
	return len(slices.DeleteFunc(c.Calls("Kubectl"), func(call fake.Call) bool { return call.Args[1] != name }))
}

// reported is a check that holds if a step of that name has run since the latest mark, as a line of a log would.
type reported struct{ ID string }

func (c reported) String() string                 { return c.ID + " was reported" }
func (c reported) Declare(d *harness.Declaration) { d.Remembers() }

func (c reported) Observe(_ context.Context, env scenario.Env) result.Observation {
	_, ok := harness.From(env).Result(c.ID)
	return result.Saw(ok, "%s reported: %t", c.ID, ok)
}

func reports(id string) scenario.Step {
	return stepFunc{id, func(_ context.Context, env scenario.Env) error {
		harness.From(env).Record(id, harness.StepResult{})
		return nil
	}}
}

type negated struct{ reported }

func (c negated) Observe(ctx context.Context, env scenario.Env) result.Observation {
	seen := c.reported.Observe(ctx, env)
	return result.Saw(seen.Truth == result.False, "%s", seen.Seen)
}

func TestAFixThatMadeTheDifferenceCounts(t *testing.T) {
	for _, ahead := range []bool{false, true} {
		controlled(t, "the control has the same set-up and triggers", func(f *fixture) {
			f.job.Ahead = ahead
			f.Trigger, f.Fixes = scenario.Steps{noChange("T")}, []scenario.Fix{cure("a", fine)}
			res := f.run()
			f.Expect(outcomes(res)).To(ConsistOf("a: recovered"))
			f.Expect(res.Fixes[0].Control).
				To(And(HaveField("Stayed", true), HaveField("Observed", "the app is broken")))
			f.Expect(res.Fixes[0].Control.Seconds).To(BeNumerically(">=", 2*hold))
			f.Expect(f.steps()).To(HaveExactElements("install T a T", "install T T"))
			f.Expect(f.evidence()).To(HaveKeyWithValue("fixes/a/control.md", ContainSubstring("the app is broken")))
		})
	}
	controlled(t, "one control serves all cures, and each prevent fix has its own", func(f *fixture) {
		f.Trigger = scenario.Steps{noChange("T")}
		f.Fixes = []scenario.Fix{undoable("a", broken), cure("b", fine), cure("c", fine), preventive("d")}
		f.Expect(f.run().Fixes).To(HaveEach(HaveField("Control.Stayed", true)))
		f.Expect(f.steps()).To(ConsistOf(
			"install T a T undo T b T", "install T c T", "install d T", "install T T T T T", "install T"))
		f.Expect(f.clusters).To(HaveLen(f.item().Clusters() + f.item().Controls()))
	})
	controlled(t, "a fix that does not help needs no control", func(f *fixture) {
		f.Fixes = []scenario.Fix{cure("a", broken)}
		f.Fixes[0].Expect = scenario.Always(result.Ineffective)
		f.Expect(f.run().Fixes[0].Control).To(BeNil())
		f.Expect(f.clusters).To(HaveLen(1))
	})
	controlled(t, "a fix that helps unexpectedly gets one", func(f *fixture) {
		f.Fixes = []scenario.Fix{cure("a", fine)}
		f.Fixes[0].Expect = scenario.Always(result.Ineffective)
		f.Expect(f.run().Fixes[0].Control).To(HaveField("Stayed", true))
	})
	controlled(t, "a failure that is reported once has stayed if health does not come", func(f *fixture) {
		f.Setup, f.Symptom = append(f.Setup, reports("error")), scenario.Checks{reported{"error"}}
		f.Fixes = []scenario.Fix{cure("a", fine)}
		res := f.run()
		f.Expect(outcomes(res)).To(ConsistOf("a: recovered"))
		f.Expect(res.Fixes[0].Control.Observed).To(ContainSubstring("not reported again"))
	})
	controlled(t, "a control that healed only by having more time is replaced", func(f *fixture) {
		const healsAt = 100
		f.Setup = append(f.Setup, becomesAfter(healsAt, fine))
		f.prepare = func(number int, c *fake.Cluster) {
			if number == 3 { // the second fix's cluster, which the first control has to wait for
				c.CreateFunc = func(context.Context) error { time.Sleep(seconds(healsAt)); return nil }
			}
		}
		f.Fixes = []scenario.Fix{cure("a", fine), cure("b", fine)}
		f.Expect(outcomes(f.run())).To(ConsistOf("a: recovered", "b: recovered"))
		f.Expect(f.steps()).To(HaveLen(4))
	})
	inBubble(t, "without a control there is one cluster", func(f *fixture) {
		f.Fixes = []scenario.Fix{cure("a", fine)}
		f.Expect(f.run().Fixes[0].Control).To(BeNil())
		f.Expect(f.clusters).To(HaveLen(1))
	})
}

func TestAFixThatMadeNoDifferenceIsInconclusive(t *testing.T) {
	tests := map[string]struct {
		change func(f *fixture)
		reason string
	}{
		"time heals": {func(f *fixture) {
			f.Setup = append(f.Setup, becomesAfter(15, fine))
		}, "the app is fine"},
		"time heals while the fix's steps run": {func(f *fixture) {
			f.Setup, f.Fixes[0] = append(f.Setup, becomesAfter(100, fine)), idle(120)
		}, "the app is fine"},
		"time heals the control a little later": {func(f *fixture) {
			f.Setup = append(f.Setup, does("heal", func(c *fake.Cluster) {
				time.AfterFunc(seconds(10+(2*hold-2)*slices.Index(f.clusters, c)), func() { setPhase(c, fine) })
			}))
		}, "the app is fine"},
		"the second trigger heals": {func(f *fixture) {
			f.Trigger = scenario.Steps{does("T", func(c *fake.Cluster) {
				if timesRun(c, "T") == 2 {
					time.AfterFunc(seconds(within-2), func() { setPhase(c, fine) })
				}
			})}
		}, "the app is fine"},
		"the failure is reported once, and health is silence": {func(f *fixture) {
			f.Setup = append(f.Setup, reports("error"))
			f.Symptom, f.Healthy = scenario.Checks{reported{"error"}}, scenario.Checks{negated{reported{"error"}}}
		}, "error reported: false"},
		"the symptom turns into another failure by itself": {func(f *fixture) {
			f.Setup = append(f.Setup, after(hold+2, func(c *fake.Cluster) {
				if timesRun(c, "a") == 0 {
					setPhase(c, stuck)
				}
			}))
			f.Fixes[0] = cure("a", fine)
		}, "the app is stuck"},
		"an improvement comes by itself": {func(f *fixture) {
			f.Setup = append(f.Setup, becomesAfter(15, better))
			f.Fixes[0].Improves = scenario.Checks{appIs(better)}
		}, "the app is better"},
		"a prevent fix only delays the trigger": {func(f *fixture) {
			f.Setup = scenario.Steps{becomes("install", stuck), becomesAfter(30, better)}
			f.Trigger = scenario.Steps{stepFunc{"T", func(ctx context.Context, env scenario.Env) error {
				warm := appIs(better).Observe(ctx, env).Truth == result.True
				setPhase(clusterOf(env), map[bool]string{true: fine, false: broken}[warm])
				return nil
			}}}
			f.Fixes[0] = idle(40)
			f.Fixes[0].Kind = result.Prevent
		}, "the app is fine"},
		"the control never shows the symptom": {func(f *fixture) {
			f.Setup = scenario.Steps{does("install", func(c *fake.Cluster) {
				setPhase(c, []string{broken, fine}[slices.Index(f.clusters, c)])
			})}
			f.Fixes[0] = cure("a", fine)
		}, "did not show the symptom to begin with, but was not-affected"},
	}
	for name, test := range tests {
		controlled(t, name, func(f *fixture) {
			f.Fixes = []scenario.Fix{idle(0)}
			test.change(f)
			res := f.run()
			f.Expect(res.Verdict).To(Equal(result.Reproduced))
			f.Expect(res.Fixes).To(ConsistOf(haveOutcome(result.Inconclusive, test.reason)))
			f.Expect(res.Fixes[0].Control).To(HaveField("Stayed", false))
			f.Expect(res.Surprises()).To(HaveLen(1))
			f.Expect(f.evidence()).To(HaveKey(ContainSubstring("/at-end-as-control/")))
		})
	}
}

func TestAControlThatFailsGivesNoOutcome(t *testing.T) {
	controlled(t, "it cannot be created", func(f *fixture) {
		f.prepare = func(number int, c *fake.Cluster) {
			if number == 2 {
				c.CreateFunc = func(context.Context) error { return errors.New("no space left") }
			}
		}
		f.Fixes = []scenario.Fix{cure("a", fine)}
		f.Expect(f.run().Fixes).To(ConsistOf(haveOutcome(result.FixError, "the control failed: .*no space left")))
	})
	controlled(t, "its trigger cannot be repeated", func(f *fixture) {
		f.Trigger = scenario.Steps{does("T", func(c *fake.Cluster) {
			if c != f.clusters[0] {
				c.KubectlFunc = refuseStep("T")
			}
		})}
		f.Fixes = []scenario.Fix{cure("a", fine)}
		f.Expect(f.run().Fixes).To(ConsistOf(haveOutcome(result.FixError, "must be repeatable without the fix")))
	})
	controlled(t, "its step panics", func(f *fixture) {
		f.Setup = append(f.Setup, does("bug", func(c *fake.Cluster) {
			if c != f.clusters[0] {
				panic("oops")
			}
		}))
		f.Fixes = []scenario.Fix{cure("a", fine)}
		f.Expect(f.run().Fixes).To(ConsistOf(haveOutcome(result.FixError, "the control failed: .*oops")))
	})
	controlled(t, "the run is interrupted while it works", func(f *fixture) {
		f.Fixes = []scenario.Fix{cure("a", fine)}
		time.AfterFunc(seconds(3*hold), f.interrupt)
		f.Expect(f.run()).To(haveVerdict(result.NotRun, result.Interrupted))
		f.Expect(f.clusters).To(HaveLen(2))
	})
}

func TestACureThatWearsOff(t *testing.T) {
	wearsOff := func(steps ...scenario.Step) []scenario.Fix {
		return []scenario.Fix{{Name: "a", Steps: append(scenario.Steps{becomes("a", fine)}, steps...)}}
	}
	controlled(t, "is ineffective if the symptom returns while the control works", func(f *fixture) {
		f.Fixes = wearsOff(becomesAfter(2*hold, broken))
		res := f.run()
		f.Expect(res.Fixes).To(ConsistOf(haveOutcome(result.Ineffective, "back 10s after the fix: the app is broken")))
		f.Expect(res.Fixes[0].Control).To(BeNil())
	})
	inBubble(t, "is seen without a control by the last look at the cluster", func(f *fixture) {
		f.Fixes = wearsOff()
		progress := f.hooks.Progress
		f.hooks.Progress = func(doing string) {
			if progress(doing); doing == "collecting evidence" {
				setPhase(f.clusters[0], broken)
			}
		}
		f.Expect(f.run().Fixes).To(ConsistOf(haveOutcome(result.Ineffective, "the symptom was back")))
	})
	controlled(t, "a moment's symptom is no relapse", func(f *fixture) {
		f.Fixes = wearsOff(becomesAfter(2*hold, broken), becomesAfter(2*hold+2, fine))
		f.Expect(outcomes(f.run())).To(ConsistOf("a: recovered"))
	})
}
