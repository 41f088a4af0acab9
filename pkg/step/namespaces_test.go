package step_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"

	"github.com/kuberepro/kuberepro/internal/artifact"
	"github.com/kuberepro/kuberepro/internal/cluster/fake"
	"github.com/kuberepro/kuberepro/internal/cluster/helm"
	"github.com/kuberepro/kuberepro/pkg/check"
	"github.com/kuberepro/kuberepro/pkg/step"
)

func TestInstallWaitsForAChartsWorkloadsInAnyNamespace(t *testing.T) {
	web := func(available bool) *appsv1.Deployment {
		deployment := fake.Deployment("default", "web", available)
		deployment.Annotations = map[string]string{
			"meta.helm.sh/release-name": "shop", "meta.helm.sh/release-namespace": "store",
		}
		return deployment
	}
	withCluster(t, func(f fixture) {
		f.env.Releases = map[string]artifact.Release{"1.2.0": {Chart: &helm.Chart{}}}
		f.Put(fake.Deployment("default", "not-of-the-chart", false))
		f.Expect(f.timed(step.Install{Release: shop})).To(BeZero(), "a chart may have no workloads")

		f.Put(web(false))
		time.AfterFunc(14500*time.Millisecond, func() { f.Put(web(true)) })
		f.Expect(f.timed(step.Install{Release: shop})).To(Equal(15 * time.Second))
		f.Expect(scriptOf(f.env, step.Install{Release: shop})).To(ContainSubstring("all_rolled_out store shop\n"))
	})
}

func TestManifestsMayNameAnotherNamespace(t *testing.T) {
	const web = "---\n{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: other}}\n"
	withCluster(t, func(f fixture) {
		f.withManifests()
		file := filepath.Join(f.env.Releases["1.2.0"].ManifestsDir, "install.yaml")
		f.Expect(os.WriteFile(file, []byte(settings+web), 0o600)).To(Succeed())
		time.AfterFunc(14500*time.Millisecond, func() { f.Put(fake.Deployment("other", "web", true)) })
		f.Expect(f.timed(step.Install{})).To(Equal(15 * time.Second))
		f.Expect(f.kubectlCalls()).To(HaveExactElements("apply -f - --namespace usual", "apply -f -"))
		f.Expect(f.Calls("Kubectl")).To(HaveExactElements(
			HaveField("Stdin", MatchYAML(settings)), HaveField("Stdin", MatchYAML(web))))
		f.Expect(scriptOf(f.env, step.Install{})).To(
			And(ContainSubstring("kubectl_in usual apply"), ContainSubstring("rolled_out other web")))
	})
}

func TestAScriptLetsTheObjectsOfAKustomizationNameAnotherNamespace(t *testing.T) {
	withCluster(t, func(f fixture) {
		f.withManifests()
		f.Expect(os.Mkdir(filepath.Join(f.env.Releases["1.2.0"].ManifestsDir, "default"), 0o700)).To(Succeed())
		install := step.Install{Resources: []string{"default"}}
		f.Expect(scriptOf(f.env, install)).To(ContainSubstring("kubectl_in usual apply -k ."))
	})
}

func TestAWorkloadThatIsUpdatedOnDeleteRollsOutToo(t *testing.T) {
	withCluster(t, func(f fixture) {
		database := &appsv1.StatefulSet{ObjectMeta: fake.Deployment("default", "db", false).ObjectMeta}
		database.Spec.Replicas = new(int32(1))
		database.Spec.UpdateStrategy.Type = appsv1.OnDeleteStatefulSetStrategyType
		database.Status = appsv1.StatefulSetStatus{ObservedGeneration: 1, UpdatedReplicas: 1}
		wait := step.Wait(check.RolledOut{Names: []string{"db"}}).UpTo(time.Second)
		f.Put(database)
		f.Expect(f.do(wait)).To(MatchError(ContainSubstring("1 pods to be ready")))
		database.Status.ReadyReplicas = 1
		f.Put(database)
		f.Expect(f.do(wait)).To(Succeed())
	})
}
