package trial_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberepro/kuberepro/internal/artifact/image"
	"github.com/kuberepro/kuberepro/internal/cluster/fake"
	"github.com/kuberepro/kuberepro/internal/cluster/mirror"
	"github.com/kuberepro/kuberepro/pkg/check"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

// createsPod returns a step that leaves a pod in ContainerCreating.
var createsPod = does("create", func(c *fake.Cluster) {
	pod := fake.PodWithoutImage("shop", "web", "web")
	pod.UID, pod.CreationTimestamp = "web", metav1.Now()
	pod.Status.ContainerStatuses[0].State.Waiting.Reason = "ContainerCreating"
	c.Put(pod)
})

func podStartsAfter(second int) scenario.Step {
	return after(second, func(c *fake.Cluster) {
		c.Put(fake.Pod("shop", "web", nil))
		setPhase(c, fine)
	})
}

func warns(reason, message string) scenario.Step {
	return does("warn", func(c *fake.Cluster) {
		c.Put(&corev1.Event{
			ObjectMeta:     metav1.ObjectMeta{Namespace: "shop", Name: "web.1"},
			InvolvedObject: corev1.ObjectReference{Kind: "Pod", Namespace: "shop", Name: "web", UID: "web"},
			Type:           corev1.EventTypeWarning, Reason: reason, Message: message,
			LastTimestamp: metav1.Now(),
		})
	})
}

var (
	failsToMount = warns("FailedMount", `secret "db" not found`)
	failsAProbe  = warns("Unhealthy", "connection refused")
)

func withLoad(load string) func(int, *fake.Cluster) {
	return func(_ int, c *fake.Cluster) {
		c.OnNodeFunc = func(context.Context, fake.Call) (string, error) {
			return "2\n" + load + " 1.0 1.0 1/9 9\n", nil
		}
	}
}

func TestAPodThatIsStillStarting(t *testing.T) {
	slowFix := func(second int) []scenario.Fix {
		steps := scenario.Steps{becomes("a", stuck), createsPod, podStartsAfter(second)}
		return []scenario.Fix{{Name: "a", Steps: steps}}
	}
	inBubble(t, "is no symptom", func(f *fixture) {
		f.Setup = append(f.Setup, createsPod, podStartsAfter(4*hold))
		f.Expect(f.run().Verdict).To(Equal(result.NotAffected))
	})
	inBubble(t, "is one at once if the cluster has complained of it", func(f *fixture) {
		f.Setup = append(f.Setup, createsPod, failsToMount)
		res := f.run()
		f.Expect(res.Verdict).To(Equal(result.Reproduced))
		f.Expect(watches(res)).To(ConsistOf(hold))
	})
	inBubble(t, "may fail its probes for a while if no control will tell", func(f *fixture) {
		f.Setup = append(f.Setup, createsPod, failsAProbe, podStartsAfter(4*hold))
		f.Expect(f.run().Verdict).To(Equal(result.NotAffected))
	})
	inBubble(t, "is a symptom if it fails them for good", func(f *fixture) {
		f.Setup = append(f.Setup, createsPod, failsAProbe)
		f.Expect(f.run().Verdict).To(Equal(result.Reproduced))
	})
	inBubble(t, "may finish after the timeout on an overloaded host", func(f *fixture) {
		f.prepare, f.Fixes = withLoad("9.5"), slowFix(2*timeout)
		f.Expect(outcomes(f.run())).To(ConsistOf("a: recovered"))
	})
	inBubble(t, "is stuck by then on any other host", func(f *fixture) {
		f.prepare, f.Fixes = withLoad("2.5"), slowFix(2*timeout)
		f.Expect(outcomes(f.run())).To(ConsistOf("a: other-failure"))
	})
	inBubble(t, "gives no outcome if it never finishes on an overloaded host", func(f *fixture) {
		f.prepare, f.Fixes = withLoad("9.5"), slowFix(10*timeout)
		f.Expect(f.run().Fixes).To(ConsistOf(haveOutcome(result.FixError, "^pod shop/web, on an overloaded host, was")))
	})
}

func TestOnAStarvedHostAFixHasUntilTheTimeout(t *testing.T) {
	for _, c := range []struct {
		load  string
		takes int
		want  string
	}{
		{"40", 2 * within, "a: recovered"},
		{"40", 2 * timeout, "a: ineffective"},
		{"9.5", 2 * within, "a: ineffective"},
	} {
		inBubble(t, fmt.Sprintf("a load of %s, and a fix that takes %d s", c.load, c.takes), func(f *fixture) {
			f.prepare = withLoad(c.load)
			f.Fixes = []scenario.Fix{{Name: "a", Steps: scenario.Steps{becomesAfter(c.takes, fine)}}}
			f.Expect(outcomes(f.run())).To(ConsistOf(c.want))
		})
	}
}

func TestASymptomFromTheStartUpIsExplained(t *testing.T) {
	inBubble(t, "beside health", func(f *fixture) {
		f.Setup = scenario.Steps{becomes("install", both)}
		f.Symptom = scenario.Checks{check.Window{Check: appIs(broken, both), Within: seconds(hold)}}
		f.Expect(f.run()).To(haveVerdict(result.Error, "only once, at start-up"))
	})
}

func TestASetUpThatNeverCameUpNamesTheWarnings(t *testing.T) {
	const warning = `\nWarning events:\n  Pod web in shop: FailedMount: secret "db" not found$`
	inBubble(t, "after a step that failed", func(f *fixture) {
		f.Setup = scenario.Steps{failsToMount, fails("wait", errors.New("timed out"))}
		f.Expect(f.run()).To(haveVerdict(result.Error, "^wait: timed out"+warning))
	})
	inBubble(t, "after a watch that saw neither state", func(f *fixture) {
		f.Setup = scenario.Steps{becomes("install", stuck), failsToMount}
		f.Expect(f.run()).To(haveVerdict(result.OtherFailure, warning))
	})
}

func TestWhatWasSeenDuringADownloadDoesNotCount(t *testing.T) {
	// downloads returns a set-up in which the app is broken for as long as its image is downloaded. The first clusters
	// have to wait for that.
	downloads := func(f *fixture, slowClusters int) scenario.Steps {
		return scenario.Steps{does("install", func(c *fake.Cluster) {
			if len(f.clusters) > slowClusters {
				setPhase(c, fine)
				return
			}
			c.Mirror().PullThrough(mirror.Upstream{Manifest: func(ref string) (image.Manifest, error) {
				time.Sleep(seconds(3 * hold))
				setPhase(c, fine)
				return image.Manifest{Name: ref, Digest: v1.Hash{}.String(), Content: []byte("{}")}, nil
			}})
			setPhase(c, broken)
			go requestImage(c, "web")
		})}
	}
	useWindows := func(f *fixture) {
		f.Symptom = scenario.Checks{check.Window{Check: appIs(broken), Within: seconds(hold)}}
		f.Healthy = scenario.Checks{check.Window{Check: appIs(broken), Within: seconds(hold), Never: true}}
	}
	inBubble(t, "the present state is watched anew", func(f *fixture) {
		f.Setup = downloads(f, 1)
		f.Expect(f.run().Verdict).To(Equal(result.NotAffected))
		f.Expect(f.clusters).To(HaveLen(1))
	})
	inBubble(t, "a window starts over on a fresh cluster", func(f *fixture) {
		f.Setup = downloads(f, 1)
		useWindows(f)
		f.Expect(f.run().Verdict).To(Equal(result.NotAffected))
		f.Expect(f.clusters).To(HaveLen(2))
	})
	inBubble(t, "downloads that never stop are an error", func(f *fixture) {
		f.Setup = downloads(f, 100)
		useWindows(f)
		f.Expect(f.run()).To(haveVerdict(result.Error, "had to wait for the download"))
	})
}
