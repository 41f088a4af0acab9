package step_test

import (
	"os/exec"
	"strings"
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
			NewWithT(t).Expect(scriptOf(newEnv(), s)).To(MatchRegexp(`for .*conditions.*\n *kubectl wait`))
		}
	}
}

func TestACRDThatGetsNoConditionsIsNamed(t *testing.T) {
	withCluster(t, func(f fixture) {
		f.putCRD("null")
		f.Expect(f.do(established)).To(MatchError(ContainSubstring("the CRD a has no conditions yet")))
	})
}

func TestAScriptWaitsAMinuteAtMostForConditions(t *testing.T) {
	for conditions, seconds := range map[string]int{"NamesAccepted": 0, "<none>": 60} {
		const standIns = `kubectl() { [[ $1 == get ]] && echo "$0" || echo "$1"; }; sleep() { echo "slept $1"; }` + "\n"
		script := standIns + scriptOf(newEnv(), established) + "steps"
		output, err := exec.CommandContext(t.Context(), "bash", "-euc", script, conditions).CombinedOutput()
		NewWithT(t).Expect(string(output), err).To(Equal(strings.Repeat("slept 1\n", seconds) + "wait\n"))
	}
}

// The failure of kubectl wait may be the very bug that a step which may fail is there to show.
func TestOtherWaitsStartAtOnce(t *testing.T) {
	withCluster(t, func(f fixture) {
		f.putCRD("null")
		f.Expect(f.timed(step.Try{Step: established})).To(BeZero())
		f.Expect(f.timed(step.Kubectl("wait", "--for=condition=Ready", "pod/a"))).To(BeZero())
	})
	NewWithT(t).Expect(scriptOf(newEnv(), step.Try{Step: established})).To(
		And(ContainSubstring("kubectl wait"), Not(ContainSubstring("conditions"))))
}
