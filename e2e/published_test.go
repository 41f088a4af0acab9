package e2e_test

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/internal/harness/suitetest"
	"github.com/kuberepro/kuberepro/internal/report"
	"github.com/kuberepro/kuberepro/pkg/result"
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

func TestEveryCaseIsPublishedAsReproducedAndCured(t *testing.T) {
	g := NewWithT(t)
	published, err := report.Read("../reports")
	g.Expect(err).NotTo(HaveOccurred())
	recovered := func(fix result.FixResult) bool { return fix.Outcome == result.Recovered }
	for _, c := range suitetest.BuiltIn(t) {
		cured := slices.ContainsFunc(published.Cells, func(cell result.Result) bool {
			return cell.Case == c.Name && slices.ContainsFunc(cell.Fixes, recovered)
		})
		g.Expect(cured).To(BeTrue(), "no published cell of %s was reproduced and recovered", c.Name)
	}
}
