package run

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/internal/plan"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

func TestCellsFitTheInotifyInstances(t *testing.T) {
	var single, large plan.Item
	large.Definition.Profile = "three-workers"
	controlled := plan.Item{Tries: plan.AllFixes, Control: true}
	controlled.Definition.Fixes = []scenario.Fix{{Name: "restart"}}
	for _, c := range []struct {
		item      plan.Item
		inotify   int
		wantPeak  int32
		wantAhead bool
	}{
		{single, 0, 7, true},
		{single, 96, 3, true},
		{single, 1, 1, false},
		{controlled, 96, 1, true},
		{controlled, 64, 1, false},
		{controlled, 128, 2, true},
		{large, 96, 1, false},
		{large, 200, 2, true},
	} {
		synctest.Test(t, func(t *testing.T) {
			g, runner := NewWithT(t), &Runner{Jobs: 20, Boots: 1, Adapt: true, Inotify: c.inotify}
			tasks := make(chan task, 7)
			for range cap(tasks) {
				tasks <- task{item: c.item}
			}
			close(tasks)
			var running, peak, ran atomic.Int32
			runner.dispatch(t.Context(), tasks, func(_ context.Context, _ task, place *turn) {
				peak.Store(max(peak.Load(), running.Add(1)))
				place.over()
				time.Sleep(time.Hour)
				running.Add(-1)
				ran.Add(1)
			})
			g.Expect([]int32{peak.Load(), ran.Load()}).To(Equal([]int32{c.wantPeak, 7}))
			g.Expect(runner.hasRoomAhead([]plan.Item{c.item})).To(Equal(c.wantAhead))
		})
	}
}

func TestLanesTakeOnlyTheRoomThatIsLeft(t *testing.T) {
	g, runner := NewWithT(t), &Runner{Jobs: 6, Adapt: true}
	var plain plan.Item
	cures := plan.Item{Tries: plan.AllFixes, Control: true}
	cures.Definition.Fixes = []scenario.Fix{{Name: "a"}, {Name: "b"}, {Name: "c"}, {Name: "d"}}
	g.Expect(runner.roomForLanes([]plan.Item{cures})).To(Equal(2))
	g.Expect(runner.roomForLanes([]plan.Item{cures, plain})).To(Equal(1))
	g.Expect(runner.roomForLanes([]plan.Item{cures, cures})).To(Equal(0))
}
