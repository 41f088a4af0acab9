package step_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/kuberepro/kuberepro/pkg/scenario"
	"github.com/kuberepro/kuberepro/pkg/step"
)

var established = step.Kubectl("wait", "--for=condition=Established", "crd/a")

func (f fixture) putCRD(conditions string) {
	object := &unstructured.Unstructured{}
	f.Expect(yaml.Unmarshal([]byte(crd+"status: {conditions: "+conditions+"}"), object)).To(Succeed())
	f.Put(object)
}

func TestAWaitForACRDStartsOnceItHasConditions(t *testing.T) {
	const delay = 5 * time.Second
	for _, s := range (scenario.Steps{
		established,
		step.Kubectl("wait", "--for", "condition=established", "-f", "-"),
		step.Try{ID: "a", Step: established, Strict: true},
		step.Install{Resources: []string{"crds.yaml"}, NoWait: true},
	}) {
		withCluster(t, func(f fixture) {
			f.withManifests()
			f.putCRD("null")
			time.AfterFunc(delay, func() { f.putCRD("[{type: NamesAccepted, status: 'True'}]") })
			f.Expect(f.timed(s)).To(BeNumerically("~", delay, time.Second), s.String())
			f.Expect(f.kubectlCalls()).To(ContainElement(HavePrefix("wait")))
		})
		if _, installs := s.(step.Install); !installs {
			NewWithT(t).Expect(scriptOf(newEnv(), s)).To(MatchRegexp(`while .*conditions.*\n *kubectl wait`))
		}
	}
}

func TestACRDThatGetsNoConditionsIsNamed(t *testing.T) {
	withCluster(t, func(f fixture) {
		f.putCRD("null")
		f.Expect(f.do(established)).To(MatchError(ContainSubstring("the CRD a has no conditions yet")))
	})
}

// The failure of kubectl wait may be the very bug that a step which may fail is there to show.
func TestOtherWaitsStartAtOnce(t *testing.T) {
	withCluster(t, func(f fixture) {
		f.putCRD("null")
		f.Expect(f.timed(step.Try{Step: established})).To(BeZero())
		f.Expect(f.timed(step.Kubectl("wait", "--for=condition=Ready", "pod/a"))).To(BeZero())
	})
}
