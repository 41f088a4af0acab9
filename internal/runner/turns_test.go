package runner

import (
	"testing"
	"testing/synctest"

	. "github.com/onsi/gomega"
	"golang.org/x/sync/semaphore"
)

func TestClustersAreMadeInTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, boots := NewWithT(t), semaphore.NewWeighted(1)
		var granted []string
		ask := func(name string, place *turn) *turn {
			place.ask(t.Context(), func() { granted = append(granted, name) })
			synctest.Wait()
			return place
		}
		first := &turn{boots: boots}
		first.await(t.Context())
		second, third := ask("second", &turn{boots: boots}), ask("third", &turn{boots: boots})
		ask("first", first)
		g.Expect(granted).To(Equal([]string{"first"}))

		second.end() // as when its worker dies in the queue
		first.end()
		first.end()
		synctest.Wait()
		g.Expect(granted).To(Equal([]string{"first", "third"}))
		g.Expect(boots.TryAcquire(1)).To(BeFalse())
		third.end()
		g.Expect(boots.TryAcquire(1)).To(BeTrue())
	})
}
