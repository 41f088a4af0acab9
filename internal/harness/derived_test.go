package harness_test

import (
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

func TestTheFullTierHasEveryVersionThatCanBeBuilt(t *testing.T) {
	shop := &catalog.Project{
		Name:  "shop",
		Build: &catalog.GoBuild{},
		Files: fstest.MapFS{"pins/1.0.0.mod": {}, "pins/2.0.0.mod": {}, "pins/3.0.0.mod": {}},
		Versions: []catalog.Version{
			{Version: "1.0.0", Kubernetes: "1.24 - 1.27"}, // 1.26 and 1.27 have no pins
			{Version: "2.0.0", Kubernetes: "1.30 - 1.34"},
			{Version: "3.0.0", Kubernetes: "1.35.x"},
			{Version: "4.0.0"},
		},
	}
	listed := []scenario.Grid{{Versions: []string{"2.0.0"}, Kubernetes: []string{"1.34.3"}}}
	for requires, want := range map[scenario.Requirements][]string{
		{}:               {"2.0.0 1.34.3", "1.0.0 1.24.3", "1.0.0 1.25.3", "2.0.0 1.30.3", "3.0.0 1.35.0"},
		{Version: ">=3"}: {"2.0.0 1.34.3", "3.0.0 1.35.0"},
		// Where upstream and the case agree on no Kubernetes, a version runs on that of the default cell.
		{Kubernetes: "1.32 - 1.34"}: {"2.0.0 1.34.3", "1.0.0 1.34.3", "2.0.0 1.32.3", "3.0.0 1.34.3"},
	} {
		g := NewWithT(t)
		c := harness.Case{Case: scenario.Case{Project: "shop", Matrix: listed, Requires: requires}}
		wider := c.WithEveryVersion(known(t).With(shop))
		var cells []string
		for _, cell := range wider.AllCells() {
			cells = append(cells, cell.Version+" "+cell.Kubernetes)
		}
		g.Expect(cells).To(Equal(want), "%+v", requires)
		g.Expect(wider.Cells()).To(Equal(c.Cells()))
		g.Expect(wider.Digest()).To(Equal(c.Digest()))
	}
}

func TestACaseAboutKubernetesRunsOnItsOldestAndNewest(t *testing.T) {
	c := harness.Case{Case: scenario.Case{
		Matrix:   []scenario.Grid{{Kubernetes: []string{"1.29.4"}}},
		Requires: scenario.Requirements{Kubernetes: "<1.37"},
	}}
	NewWithT(t).Expect(c.WithEveryVersion(known(t)).AllCells()).To(HaveExactElements(
		HaveField("Kubernetes", "1.29.4"), HaveField("Kubernetes", "1.21.2"), HaveField("Kubernetes", "1.36.1"),
	))
}
