package evidence

import (
	_ "embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/kuberepro/kuberepro/internal/base/wholefile"
	"github.com/kuberepro/kuberepro/internal/evidence/checksums"
	"github.com/kuberepro/kuberepro/internal/evidence/internal/issue"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
	"github.com/kuberepro/kuberepro/pkg/result"
)

//go:embed guide.md
var guide string

// Finish completes a bundle that nothing writes to any more: the result, the issue draft, its review, a guide and
// the checksums. The results must already be redacted. others holds the case's cells, from which the draft takes the
// affected range. It may be called again, and a full disk then leaves each file as it was.
func Finish(dir string, result result.Result, others []result.Result, template catalog.Template) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	files := os.DirFS(dir)
	script, _ := fs.ReadFile(files, ScriptFile) // a cell that never had a cluster has none
	steps, _ := fs.ReadFile(files, stepsFile)
	atVerdict, _ := fs.Glob(files, "cluster-*/at-verdict")
	logs, err := fs.Sub(files, append(atVerdict, "before")[0]+"/logs") // as a resumed run of the first release has them
	if err != nil {
		return err
	}
	draft := issue.Draft{
		Template: template, Cell: result, Others: others, Script: string(script), Commands: string(steps), Logs: logs,
	}
	for _, fix := range result.Fixes {
		if changedNothing(files, fix.Name) {
			draft.ChangedNothing = append(draft.ChangedNothing, fix.Name)
		}
	}
	text := draft.String()
	return errors.Join(
		wholefile.Write(filepath.Join(dir, "result.json"), []byte(encode(result, "  "))),
		wholefile.Write(filepath.Join(dir, DraftFile), []byte(text)),
		wholefile.Write(filepath.Join(dir, ReviewFile), []byte(review(text, string(script)).String())),
		wholefile.Write(filepath.Join(dir, "README.md"), []byte(guide)),
		checksums.Write(dir),
	)
}
