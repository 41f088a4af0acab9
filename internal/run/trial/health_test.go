package trial_test

import (
	"errors"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kuberepro/kuberepro/internal/artifact/image"
	"github.com/kuberepro/kuberepro/internal/cluster/fake"
	"github.com/kuberepro/kuberepro/internal/cluster/mirror"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

const nodeStopped = "the node is not running"

func lose(c *fake.Cluster)          { c.Lose(nodeStopped) }
func loseUnnoticed(c *fake.Cluster) { c.LoseUnnoticed(nodeStopped) }

func TestALostCluster(t *testing.T) {
	inBubble(t, "ends a watch at once", func(f *fixture) {
		f.Trigger = scenario.Steps{after(3, lose)}
		res := f.run()
		f.Expect(res).To(haveVerdict(result.Error, "^"+nodeStopped+"$"))
		f.Expect(watches(res)).To(ConsistOf(2))
		f.Expect(f.evidence()).To(HaveKey("cluster-1/at-verdict/nodes/control-plane/journal.log"))
	})
	inBubble(t, "ends a step at once", func(f *fixture) {
		f.Trigger = scenario.Steps{after(3, lose), hangs}
		res := f.run()
		f.Expect(res).To(haveVerdict(result.Error, "^hang: "+nodeStopped+"$"))
		f.Expect(res.Seconds).To(BeNumerically("<", 4))
	})
	inBubble(t, "is not the bug, even if it shows the symptom", func(f *fixture) {
		f.Symptom = scenario.Checks{always(result.Saw(true, "the connection was closed"))}
		f.Healthy = scenario.Checks{always(result.Saw(false, "no answer"))}
		f.Trigger = scenario.Steps{does("trigger", loseUnnoticed)}
		res := f.run()
		f.Expect(res).To(haveVerdict(result.Error, "^"+nodeStopped+"$"))
		f.Expect(res.Checks).To(BeEmpty())
	})
	inBubble(t, "is named before the failure that it caused", func(f *fixture) {
		f.Trigger = scenario.Steps{does("trigger", loseUnnoticed), noChange("sync")}
		f.Expect(f.run()).To(haveVerdict(result.Error, "^"+nodeStopped+"\nthe cell saw: sync: "))
	})
	inBubble(t, "during a fix makes the cell an error, and no other fix is tried", func(f *fixture) {
		f.Fixes = []scenario.Fix{{Name: "a", Steps: scenario.Steps{after(3, lose)}}, cure("b", fine)}
		res := f.run()
		f.Expect(res).To(haveVerdict(result.Error, "^it was reproduced, but "+nodeStopped+"$"))
		f.Expect(outcomes(res)).To(ConsistOf("a: error"))
		f.Expect(f.clusters).To(HaveLen(1))
		f.Expect(f.evidence()).To(HaveKey("cluster-1/at-end/nodes/control-plane/journal.log"))
	})
	inBubble(t, "that was created ahead fails only the fix that needs it", func(f *fixture) {
		f.job.Ahead = true
		f.Trigger = scenario.Steps{after(2, func(*fake.Cluster) { lose(f.clusters[1]) })}
		f.Fixes = []scenario.Fix{cure("a", fine), cure("b", fine)}
		res := f.run()
		f.Expect(outcomes(res)).To(HaveExactElements("a: recovered", "b: error"))
		f.Expect(res).To(haveVerdict(result.Error, nodeStopped))
	})
}

func TestAnUnhealthyClusterHasNoVerdict(t *testing.T) {
	inBubble(t, "a node is not ready", func(f *fixture) {
		f.Trigger = scenario.Steps{does("trigger", func(c *fake.Cluster) { c.Put(fake.Node("worker", false)) })}
		f.Expect(f.run()).To(haveVerdict(result.Error, "node worker is not ready$"))
	})
	inBubble(t, "its API server fails from the start", func(f *fixture) {
		f.prepare = func(_ int, c *fake.Cluster) { c.FailAPI(apierrors.NewServiceUnavailable("etcd is away")) }
		f.Expect(f.run()).To(haveVerdict(result.Error, "etcd is away"))
		f.Expect(f.steps()).To(ConsistOf(""))
	})
}

func TestImages(t *testing.T) {
	failPull := does("deploy", func(c *fake.Cluster) { c.Put(fake.PodWithoutImage("shop", "db", "example.com/db:1")) })
	const pullFailed = "pod shop/db cannot pull the image example.com/db:1: ErrImagePull: not found$"

	inBubble(t, "an image that the run does not have ends the cell at once", func(f *fixture) {
		f.Setup = scenario.Steps{after(2, func(c *fake.Cluster) { requestImage(c, "db") }), hangs}
		res := f.run()
		f.Expect(res).To(haveVerdict(result.Error, "the cluster asked for the image example.com/db:1"))
		f.Expect(res.Seconds).To(BeNumerically("<", 3))
	})
	inBubble(t, "a failed pull ends the cell at once", func(f *fixture) {
		f.Setup = scenario.Steps{failPull, hangs}
		res := f.run()
		f.Expect(res).To(haveVerdict(result.Error, pullFailed))
		f.Expect(res.Seconds).To(BeNumerically("<", 1))
	})
	inBubble(t, "a failed pull that the watch of pods has missed still prevents a verdict", func(f *fixture) {
		f.prepare = func(_ int, c *fake.Cluster) {
			c.RequestFunc = func(r *http.Request) error {
				// An informer's lists have parameters too.
				if strings.HasSuffix(r.URL.Path, "/pods") && r.URL.RawQuery != "" {
					return apierrors.NewServiceUnavailable("the watch cache is not ready")
				}
				return nil
			}
		}
		f.Trigger = scenario.Steps{failPull}
		res := f.run()
		f.Expect(res).To(haveVerdict(result.Error, pullFailed))
		f.Expect(watches(res)).To(ConsistOf(hold))
	})
	inBubble(t, "a pull that the case has limited may fail", func(f *fixture) {
		limit := does("limit", func(c *fake.Cluster) { c.Mirror().Limit("example.com/db", http.StatusTooManyRequests) })
		f.Trigger = scenario.Steps{limit, failPull}
		f.Expect(f.run().Verdict).To(Equal(result.Reproduced))
	})
	inBubble(t, "a failed pull in a fix is an error of that fix alone", func(f *fixture) {
		f.Fixes = []scenario.Fix{{Name: "a", Steps: scenario.Steps{failPull}}, cure("b", fine)}
		res := f.run()
		f.Expect(res.Verdict).To(Equal(result.Reproduced))
		f.Expect(outcomes(res)).To(HaveExactElements("a: error", "b: recovered"))
	})
	inBubble(t, "what is seen while an image downloads does not count", func(f *fixture) {
		const download = 2 * timeout
		f.prepare = func(_ int, c *fake.Cluster) {
			slowly := func(ref string) (image.Manifest, error) {
				time.Sleep(seconds(download))
				return image.Manifest{Name: ref, Digest: "sha256:db"}, nil
			}
			c.Mirror().PullThrough(mirror.Upstream{Manifest: slowly})
		}
		f.job.Supplies.Node.Origin = &image.Origin{Name: "node:1", Digest: "sha256:node"}
		f.Trigger = scenario.Steps{after(1, func(c *fake.Cluster) {
			requestImage(c, "db")
			setPhase(c, fine)
		})}
		res := f.run()
		f.Expect(res.Verdict).To(Equal(result.NotAffected))
		f.Expect(watches(res)).To(ConsistOf(BeNumerically(">", download+hold)))
		f.Expect(res.Images).To(Equal(map[string]string{"node:1": "sha256:node", "example.com/db:1": "sha256:db"}))
	})
}

func TestWorkloadsThatCannotBeListed(t *testing.T) {
	// refuseDeployments returns a step after which every request for Deployments fails.
	refuseDeployments := func(f *fixture, name string) scenario.Step {
		var refusing atomic.Bool
		f.prepare = func(_ int, c *fake.Cluster) {
			c.RequestFunc = func(r *http.Request) error {
				if refusing.Load() && strings.HasSuffix(r.URL.Path, "/deployments") {
					return errors.New("no list of deployments")
				}
				return nil
			}
		}
		return does(name, func(*fake.Cluster) { refusing.Store(true) })
	}
	inBubble(t, "give an applied fix until the timeout", func(f *fixture) {
		f.Fixes = []scenario.Fix{{Name: "a", Steps: scenario.Steps{refuseDeployments(f, "a")}}}
		f.Expect(watches(f.run())).To(HaveExactElements(hold, timeout))
	})
	inBubble(t, "keep a fix from being applied", func(f *fixture) {
		f.Trigger = scenario.Steps{refuseDeployments(f, "trigger")}
		f.Fixes = []scenario.Fix{cure("a", fine)}
		f.Expect(f.run().Fixes).To(ConsistOf(haveOutcome(result.FixError, "no list of deployments")))
		f.Expect(f.steps()).To(ConsistOf("install trigger"))
	})
}
