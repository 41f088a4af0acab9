package trial_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/internal/cluster/fake"
	"github.com/kuberepro/kuberepro/internal/run/trial"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

func TestFixesOnLaterClustersAreTriedSideBySide(t *testing.T) {
	// The first cluster needs a hold for the symptom and one for its fix, and so does each later one.
	for lanes, want := range map[int]int{0: 8 * hold, 1: 6 * hold, 3: 3 * hold} {
		inBubble(t, fmt.Sprintf("with %d lanes, four cures take at most %d s", lanes, want), func(f *fixture) {
			f.job.Ahead, f.job.Lanes = true, lanes
			f.Fixes = []scenario.Fix{cure("a", fine), cure("b", fine), cure("c", fine), cure("d", fine)}
			res := f.run()
			f.Expect(res.Seconds).To(BeNumerically("~", want-hold/2, hold))
			f.Expect(outcomes(res)).To(HaveExactElements(
				"a: recovered", "b: recovered", "c: recovered", "d: recovered"))
			f.Expect(f.steps()).To(ConsistOf("install a", "install b", "install c", "install d"))
			f.Expect(watches(res)).To(HaveEach(BeNumerically(">=", hold)))
			f.Expect(f.progress).To(ContainElement("fix d, applying: d"))
		})
	}
	inBubble(t, "each lane has a control of its own, which can speak against its fix", func(f *fixture) {
		f.job.Ahead, f.job.Lanes, f.control = true, 1, true
		f.Setup = append(f.Setup, becomesAfter(hold+3, fine))
		f.Fixes = []scenario.Fix{cure("a", broken), cure("b", broken)}
		f.Expect(outcomes(f.run())).To(HaveExactElements("a: inconclusive", "b: inconclusive"))
	})
	inBubble(t, "no fix is applied if the symptom is not reproduced", func(f *fixture) {
		f.job.Ahead, f.job.Lanes, f.control = true, 1, true
		f.Setup = scenario.Steps{becomes("install", fine)}
		f.Fixes = []scenario.Fix{cure("a", fine), cure("b", fine)}
		f.Expect(f.run().Fixes).To(BeEmpty())
		f.Expect(f.steps()).To(HaveEach(BeElementOf("", "install")))
	})
	inBubble(t, "a lane's lost cluster ends the cell", func(f *fixture) {
		f.job.Ahead, f.job.Lanes = true, 1
		lose := does("b", func(c *fake.Cluster) { c.Lose("the node is not running") })
		f.Fixes = []scenario.Fix{cure("a", fine), {Name: "b", Steps: scenario.Steps{lose}}, cure("c", fine)}
		res := f.run()
		f.Expect(res).To(haveVerdict(result.Error, "the node is not running"))
		f.Expect(outcomes(res)).To(HaveExactElements("a: recovered", "b: error"))
	})
	inBubble(t, "a lane's cluster is kept if its fix fails", func(f *fixture) {
		f.job.Ahead, f.job.Lanes, f.job.Keep = true, 1, trial.KeepFailed
		f.Fixes = []scenario.Fix{cure("a", fine), {Name: "b", Steps: scenario.Steps{fails("b", errors.New("no"))}}}
		f.run()
		f.Expect(f.kept).To(HaveExactElements(HaveField("Why", "fix b is error")))
	})
	inBubble(t, "an interrupt ends every lane", func(f *fixture) {
		f.job.Ahead, f.job.Lanes = true, 1
		stuck := scenario.Steps{hangs}
		f.Fixes = []scenario.Fix{{Name: "a", Steps: stuck}, {Name: "b", Steps: stuck}, {Name: "c", Steps: stuck}}
		time.AfterFunc(seconds(4*hold), f.interrupt)
		f.Expect(f.run().Verdict).To(Equal(result.NotRun))
	})
}
