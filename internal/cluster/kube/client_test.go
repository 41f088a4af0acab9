package kube_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kuberepro/kuberepro/internal/cluster"
	"github.com/kuberepro/kuberepro/internal/cluster/fake"
	"github.com/kuberepro/kuberepro/internal/cluster/kube"
	"github.com/kuberepro/kuberepro/internal/evidence/redact"
)

var web = map[string]string{"app": "web"}

func paths(objects []unstructured.Unstructured, err error) ([]string, error) {
	var all []string
	for _, object := range objects {
		all = append(all, kube.Path(object))
	}
	return all, err
}

func secret(name, password string) *corev1.Secret {
	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Data:       map[string][]byte{"password": []byte(password)},
	}
}

func TestFind(t *testing.T) {
	g, c := NewWithT(t), fake.New(t, cluster.Spec{})
	c.Put(fake.Pod("shop", "web", web), fake.Pod("shop", "db", nil), fake.Pod("default", "web", web))
	c.Put(fake.Widget("shop", "blue", "Ready"))
	find := func(q kube.Query) ([]string, error) { return paths(c.Kube().Find(t.Context(), q)) }

	g.Expect(find(kube.Query{Kind: "Pod", Namespace: "shop"})).To(ConsistOf("shop/Pod/db", "shop/Pod/web"))
	g.Expect(find(kube.Query{Kind: "Pod", Namespace: "shop", Name: "db"})).To(ConsistOf("shop/Pod/db"))
	g.Expect(find(kube.Query{Kind: "Pod", Namespace: "shop", Selector: "app=web"})).To(ConsistOf("shop/Pod/web"))
	g.Expect(find(kube.Query{Kind: "Pod"})).To(ConsistOf("default/Pod/web"))
	g.Expect(find(kube.Query{Kind: "Pod", Name: "absent"})).To(BeEmpty())
	g.Expect(find(kube.Query{Kind: "Node", Namespace: "shop"})).To(ConsistOf("Node/" + fake.NodeName))
	g.Expect(find(kube.Query{Kind: "Widget.example.com", Namespace: "shop"})).To(HaveLen(1))

	g.Expect(find(kube.Query{Kind: "Gadget"})).Error().To(Satisfy(meta.IsNoMatchError))
	gadget := fake.Widget("default", "new", "Ready")
	gadget.SetKind("Gadget")
	c.Put(gadget)
	g.Expect(find(kube.Query{Kind: "Gadget"})).To(ConsistOf("default/Gadget.example.com/new"))
}

func TestKlientKeepsNoNamespaceBetweenCalls(t *testing.T) {
	g, c := NewWithT(t), fake.New(t, cluster.Spec{})
	c.Put(fake.Pod("shop", "web", nil), fake.Pod("bank", "vault", nil))
	client := c.Kube().Klient()
	shop, all := client.Resources("shop"), client.Resources()
	var pods corev1.PodList
	g.Expect(shop.List(t.Context(), &pods)).To(Succeed())
	g.Expect(pods.Items).To(HaveLen(1))
	g.Expect(all.List(t.Context(), &pods)).To(Succeed())
	g.Expect(pods.Items).To(HaveLen(2))
}

func TestReadyPodIsTheNewestThatIsReadyAndStaying(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, c := NewWithT(t), fake.New(t, cluster.Spec{})
		query := kube.Query{Selector: "app=web"}
		g.Expect(c.Kube().ReadyPod(t.Context(), query)).To(BeNil())

		starting, leaving := fake.Pod("", "starting", web), fake.Pod("", "leaving", web)
		starting.Status.Conditions = nil
		leaving.DeletionTimestamp = new(metav1.Now())
		for _, pod := range []*corev1.Pod{fake.Pod("", "first", web), fake.Pod("", "second", web), starting, leaving} {
			c.Put(pod)
			time.Sleep(time.Second)
		}
		g.Expect(c.Kube().ReadyPod(t.Context(), query)).To(HaveField("Name", "second"))
	})
}

func TestNodesAndPullFailures(t *testing.T) {
	g, c := NewWithT(t), fake.New(t, cluster.Spec{})
	c.Put(fake.Node("worker", true), fake.Pod("shop", "web", nil), fake.PodWithoutImage("shop", "db", "db:1"))
	g.Expect(c.Kube().ReadyNodes(t.Context())).To(Equal(2))
	g.Expect(c.Kube().PullFailures(t.Context())).
		To(ConsistOf(kube.PullFailure{Image: "db:1", Pod: "shop/db", Message: "ErrImagePull: not found"}))
	c.Put(fake.Node("worker", false))
	g.Expect(c.Kube().ReadyNodes(t.Context())).Error().To(MatchError("node worker is not ready"))
}

func TestPendingRollouts(t *testing.T) {
	g, c := NewWithT(t), fake.New(t, cluster.Spec{})
	unscheduled := &appsv1.DaemonSet{
		ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "agent"},
		Spec: appsv1.DaemonSetSpec{
			UpdateStrategy: appsv1.DaemonSetUpdateStrategy{Type: appsv1.RollingUpdateDaemonSetStrategyType},
		},
		Status: appsv1.DaemonSetStatus{ObservedGeneration: 1},
	}
	c.Put(fake.Deployment("shop", "web", true), fake.Deployment("shop", "db", false), unscheduled)

	g.Expect(c.Kube().PendingRollouts(t.Context(), "shop")).
		To(ConsistOf(HavePrefix("Deployment db: Waiting"), "DaemonSet agent: no pod is scheduled"))
	g.Expect(c.Kube().PendingRollouts(t.Context(), "shop", "web")).To(BeEmpty())
	g.Expect(c.Kube().PendingRollouts(t.Context(), "shop", "wbe")).To(ConsistOf("no workload wbe in shop"))
}

func TestRollingSinceIgnoresWhatWasAlreadyStuck(t *testing.T) {
	g, c := NewWithT(t), fake.New(t, cluster.Spec{})
	changed := fake.Deployment("shop", "web", true)
	c.Put(changed, fake.Deployment("shop", "stuck", false))
	before, err := c.Kube().Workloads(t.Context(), "")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(c.Kube().RollingSince(t.Context(), before)).To(BeFalse())

	changed.Generation = 2
	c.Put(changed)
	g.Expect(c.Kube().RollingSince(t.Context(), before)).To(BeTrue())
	changed.Status.ObservedGeneration = 2
	c.Put(changed)
	g.Expect(c.Kube().RollingSince(t.Context(), before)).To(BeFalse())
}

func TestEverythingReturnsWhatItCanRead(t *testing.T) {
	g, c := NewWithT(t), fake.New(t, cluster.Spec{})
	event := &corev1.Event{ObjectMeta: metav1.ObjectMeta{Name: "noise"}}
	c.Put(fake.Widget("shop", "blue", "Ready"), fake.Pod("shop", "web", nil), event)
	g.Expect(paths(c.Kube().Everything(t.Context()))).
		To(HaveExactElements("shop/Pod/web", "shop/Widget.example.com/blue"))

	broken := errors.New("the conversion webhook is down")
	c.RequestFunc = func(r *http.Request) error {
		if strings.HasSuffix(r.URL.Path, "/widgets") {
			return broken
		}
		return nil
	}
	found, err := paths(c.Kube().Everything(t.Context()))
	g.Expect(err).To(MatchError(broken))
	g.Expect(found).To(ConsistOf("shop/Pod/web"))
}

func TestShowHidesTheValuesOfASecret(t *testing.T) {
	g, c := NewWithT(t), fake.New(t, cluster.Spec{})
	applied := secret("login", "swordfish")
	applied.Annotations = map[string]string{corev1.LastAppliedConfigAnnotation: "swordfish"}
	c.Put(applied)
	objects, err := c.Kube().Find(t.Context(), kube.Query{Kind: "Secret"})
	g.Expect(objects, err).To(HaveLen(1))
	shown := kube.Show(objects[0], redact.New(redact.FromEnvironment(nil)))
	g.Expect(shown).To(ContainSubstring("password:"))
	g.Expect(shown).NotTo(MatchRegexp("swordfish|c3dvcmRmaXNo|annotations"))
}

func TestWatchSecretsLearnsOldAndNewValues(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, c := NewWithT(t), fake.New(t, cluster.Spec{})
		secrets := redact.New(redact.FromEnvironment(nil))
		c.Put(secret("old", "first-canary"))
		g.Expect(c.Kube().WatchSecrets(t.Context(), secrets)).To(Succeed())
		g.Expect(secrets.String("saw first-canary")).NotTo(ContainSubstring("canary"))
		g.Expect(secrets.String("saw second-canary")).To(ContainSubstring("canary"))
		c.Put(secret("new", "second-canary"))
		synctest.Wait()
		g.Expect(secrets.String("saw second-canary")).NotTo(ContainSubstring("canary"))
	})
}

func TestWatchSeesEveryStateAndReportsItsEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, c := NewWithT(t), fake.New(t, cluster.Spec{})
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		c.Put(fake.Widget("", "blue", "Pending"))
		change := func() {
			c.Put(fake.Widget("", "blue", "Failed"), fake.Widget("", "red", "Lost"), fake.Widget("", "blue", "Ready"))
			time.AfterFunc(time.Second, func() { c.Lose("the node has stopped") })
		}
		var phases []string
		blue := kube.Query{Kind: "Widget", Name: "blue"}
		err := c.Kube().Watch(ctx, blue, change, func(w unstructured.Unstructured, _ bool) {
			phase, _, _ := unstructured.NestedString(w.Object, "status", "phase")
			phases = append(phases, phase)
		})
		g.Expect(phases).To(HaveExactElements("Pending", "Failed", "Ready"))
		g.Expect(err).To(MatchError("the watch of Widget blue ended"))
	})
}

func TestAQueryNamesANamespaceOnlyForAKindThatHasOne(t *testing.T) {
	g := NewWithT(t)
	g.Expect(kube.Query{Kind: "Pod", Namespace: "default", Name: "web"}.String()).To(Equal("Pod web in default"))
	g.Expect(kube.Query{Kind: "Namespace", Namespace: "default", Name: "shop"}.String()).To(Equal("Namespace shop"))
}
