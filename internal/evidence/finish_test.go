package evidence

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/internal/evidence/redact"
	"github.com/kuberepro/kuberepro/pkg/result"
)

func TestTheDraftKnowsWhichDiffsAreEmpty(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	bundle, err := Open(dir, redact.New(redact.Seed{}))
	g.Expect(err).NotTo(HaveOccurred())
	bundle.Change("look", Change{Steps: []string{"kubectl get namespaces"}})
	bundle.Change("unlisted", Change{Err: os.ErrDeadlineExceeded})
	g.Expect(bundle.Close()).To(Succeed())

	res := result.Result{Verdict: result.Reproduced, Fixes: []result.FixResult{
		{Name: "look", Outcome: result.Recovered}, {Name: "unlisted", Outcome: result.Recovered},
	}}
	g.Expect(Finish(dir, res, nil, nil)).To(Succeed())
	g.Expect(os.ReadFile(filepath.Join(dir, DraftFile))).To(And(
		ContainSubstring("cures it: look. Its steps changed no object"),
		ContainSubstring("- unlisted. There was no control"),
	))
}
