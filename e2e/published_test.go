package e2e_test

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/internal/harness/suitetest"
	"github.com/kuberepro/kuberepro/internal/report"
)

func TestNoCaseHasChangedSinceItsPublishedCellsRan(t *testing.T) {
	g := NewWithT(t)
	published, err := report.Read("../reports")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(published.Cells).NotTo(BeEmpty())
	digests := map[string]string{}
	for _, c := range suitetest.BuiltIn(t) {
		digests[c.Name] = c.Digest()
	}
	var changed []string
	for _, cell := range published.Cells {
		if cell.CaseDigest != digests[cell.Case] && !slices.Contains(changed, cell.Case) {
			changed = append(changed, cell.Case)
		}
	}
	g.Expect(changed).To(BeEmpty(),
		"run `kuberepro run --tier full CASE --out RUN` for these, and then `make publish RUNS='reports RUN'`")
}
