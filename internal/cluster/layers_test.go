package cluster

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

func TestLayersAreUnusedByTheAgeOfTheirMarkers(t *testing.T) {
	g, store := NewWithT(t), &LayerStore{StateDir: t.TempDir()}
	g.Expect(store.Unused(0)).To(BeZero())
	g.Expect(os.Mkdir(store.markers(), 0o700)).To(Succeed())
	for name, age := range map[string]time.Duration{"old": 48 * time.Hour, "new": time.Hour} {
		marker, used := filepath.Join(store.markers(), name), time.Now().Add(-age)
		g.Expect(os.WriteFile(marker, nil, 0o600)).To(Succeed())
		g.Expect(os.Chtimes(marker, used, used)).To(Succeed())
	}
	g.Expect([]int{store.Unused(72 * time.Hour), store.Unused(24 * time.Hour), store.Unused(0)}).
		To(Equal([]int{0, 1, 2}))
}
