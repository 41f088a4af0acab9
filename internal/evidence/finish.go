package evidence

import (
	_ "embed"
	"errors"
	"io/fs"
	"os"

	"github.com/kuberepro/kuberepro/internal/checksums"
	"github.com/kuberepro/kuberepro/internal/issue"
	"github.com/kuberepro/kuberepro/internal/model"
)

//go:embed guide.md
var guide string

// Finish completes a bundle that nothing writes to any more: the result, the issue draft, a guide and the checksums.
// The results have been redacted. The others are the case's cells, from which the draft takes the affected range.
func Finish(dir string, result model.Result, others []model.Result, template issue.Template) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	files := os.DirFS(dir)
	script, _ := fs.ReadFile(files, ScriptFile) // a cell that never had a cluster has none
	logs, err := fs.Sub(files, BeforeDir+"/logs")
	if err != nil {
		return err
	}
	draft := issue.Draft{Template: template, Cell: result, Others: others, Script: string(script), Logs: logs}
	return errors.Join(
		writeFile(dir, "result.json", encode(result, "  "), os.O_TRUNC),
		writeFile(dir, "issue.md", draft.String(), os.O_TRUNC),
		writeFile(dir, "README.md", guide, os.O_TRUNC),
		checksums.Write(dir),
	)
}
