package test

import (
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/pkg/result"
)

func TestNoLineOfALogIsLost(t *testing.T) {
	g := withClusters(t)
	f := run(t, "testdata/logs")
	cell := f.results.Cells[0]
	g.Expect(cell.Verdict).To(Equal(result.Reproduced))
	// Only logs without a gap can show that a line was never written.
	g.Expect(cell.Checks).To(ContainElement(And(HaveField("Role", "healthy"), HaveField("Truth", result.False))))

	logs := filesIn(t, filepath.Join(f.folder, cell.Evidence, "cluster-1", "at-verdict", "logs", "default"))
	g.Expect(logs["rotates_main.log"]).To(MatchRegexp(`^\[cut to its last 1 MiB]\n` +
		`\[a check found] \S+ said before the rotations\n\[a check found] \S+ \.\.\. said in a long line x+`))
	for name, line := range map[string]string{
		"rotates_init.log":       "said without a line break",
		"rotates_debugger.log":   "said by a debugger",
		"crashes_main.run-1.log": "said in the first run",
		"deleted_main.log":       "said before the deletion",
	} {
		g.Expect(logs).To(HaveKeyWithValue(name, HaveSuffix("Z "+line+"\n")))
	}
}
