package step_test

import (
	"context"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/internal/cluster/fake"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/pkg/check"
	"github.com/kuberepro/kuberepro/pkg/scenario"
	"github.com/kuberepro/kuberepro/pkg/step"
)

var aWidget = check.Object{Kind: "Widget"}

func (f fixture) createWidget() { f.Put(fake.Widget("default", "a", "Ready")) }

// timed returns how long a step took on the fake clock.
func (f fixture) timed(s scenario.Step) (time.Duration, error) {
	start := time.Now()
	err := f.do(s)
	return time.Since(start), err
}

func TestAWaitEndsWhenItsChecksHold(t *testing.T) {
	withCluster(t, func(f fixture) {
		time.AfterFunc(2500*time.Millisecond, f.createWidget)
		f.Expect(f.timed(step.Wait(aWidget))).To(Equal(3 * time.Second))
		f.Expect(f.timed(step.Wait(aWidget))).To(BeZero())
	})
}

func TestAWaitThatRunsOutSaysWhatItLastSaw(t *testing.T) {
	withCluster(t, func(f fixture) {
		f.Expect(f.do(step.Wait(aWidget))).To(MatchError(HavePrefix("still waiting after 5m0s; last seen: no Widget")))
		f.FailAPI(errAway)
		took, err := f.timed(step.Wait(check.Absent{Kind: "Pod"}).UpTo(10 * time.Second))
		f.Expect(err).To(MatchError(ContainSubstring(errAway.Error())), "an unknown check does not end a wait")
		f.Expect(took).To(Equal(11 * time.Second))
	})
}

func TestAWaitFollowsAWindowAndThenForgetsIt(t *testing.T) {
	withCluster(t, func(f fixture) {
		never := check.Window{Check: aWidget, Within: 20 * time.Second, Never: true}
		f.Expect(f.timed(step.Wait(never))).To(Equal(20 * time.Second))
		f.createWidget()
		f.Expect(f.do(step.Wait(never).UpTo(time.Minute))).To(MatchError(ContainSubstring("Widget a")))
	})
}

func TestAStoppedCellEndsAStepWithItsCause(t *testing.T) {
	for _, s := range []scenario.Step{
		step.Wait(aWidget),
		step.Try{ID: "a", Step: step.Wait(aWidget), KillAfter: time.Hour},
		step.Repeat{Step: step.Kubectl("version"), Until: step.Wait(aWidget), Times: 3},
	} {
		withCluster(t, func(f fixture) {
			ctx, cancel := context.WithTimeoutCause(f.ctx, time.Minute, errAway)
			defer cancel()
			f.Expect(s.Do(ctx, f.env)).To(MatchError(errAway), s.String())
			_, recorded := f.env.Result("a")
			f.Expect(recorded).To(BeFalse())
		})
	}
}

func TestRepeat(t *testing.T) {
	withCluster(t, func(f fixture) {
		repeat := step.Repeat{Step: step.Kubectl("delete"), Until: step.Wait(aWidget).UpTo(time.Minute), Times: 3}
		f.Expect(f.do(repeat)).To(Succeed(), "running out of tries is not an error")
		f.Expect(f.Calls("Kubectl")).To(HaveLen(3))

		time.AfterFunc(90*time.Second, f.createWidget)
		f.Expect(f.do(repeat)).To(Succeed())
		f.Expect(f.Calls("Kubectl")).To(HaveLen(3 + 2))

		f.KubectlFunc = answer("", errAway)
		f.Expect(f.do(repeat)).To(MatchError(errAway))
	})
}

func TestOnly(t *testing.T) {
	withCluster(t, func(f fixture) {
		for _, versions := range []string{"<1.30", ">=1.30"} {
			only := step.Only{In: scenario.Range{Kubernetes: versions}, Step: step.Kubectl(versions)}
			f.Expect(f.do(only)).To(Succeed())
		}
		f.Expect(f.kubectlCalls()).To(ConsistOf(">=1.30"))
	})
}

func TestTryKeepsTheResult(t *testing.T) {
	for name, c := range map[string]struct {
		kubectl fake.CommandFunc
		want    harness.StepResult
		takes   time.Duration
	}{
		"success": {answer("done", nil), harness.StepResult{OK: true, Output: "done"}, 0},
		"failure": {answer("half", errAway), harness.StepResult{Output: "half\netcd is away"}, 0},
		"a hang":  {hang, harness.StepResult{Output: "it was killed after 5s"}, 5 * time.Second},
	} {
		withCluster(t, func(f fixture) {
			f.KubectlFunc = c.kubectl
			try := step.Try{ID: "a", Step: step.Kubectl("delete"), KillAfter: 5 * time.Second}
			f.Expect(f.timed(try)).To(Equal(c.takes), name)
			got, _ := f.env.Result("a")
			f.Expect(got).To(Equal(c.want), name)
		})
	}
}

func TestAStrictTryFailsWithItsStep(t *testing.T) {
	withCluster(t, func(f fixture) {
		f.HelmFunc = answer("", errAway)
		f.Expect(f.do(step.Try{ID: "a", Step: step.Rollback{Release: shop}, Strict: true})).To(MatchError(errAway))
	})
}
