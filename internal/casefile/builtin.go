package casefile

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
)

// AddFolders returns the suite with a case for each top-level folder of fixtures that has a case.yaml. Like a case in
// Go, one is validated only when it is planned, which keeps every command quick to start.
func AddFolders(suite harness.Suite, fixtures fs.FS, known *catalog.Catalog) (harness.Suite, error) {
	files, err := fs.Glob(fixtures, "*/"+FileName)
	for _, file := range files {
		dir := path.Dir(file)
		folder, _ := fs.Sub(fixtures, dir) // Glob returns only valid names.
		switch loaded := loadCase(folder, known, false); {
		case loaded.Faults.Fatal():
			for _, fault := range loaded.Faults.in(dir) {
				err = errors.Join(err, errors.New(fault.String()))
			}
		case loaded.Case.Name != dir:
			const misnamed = "%s: a built-in case has its folder's name, and this one is %s"
			err = errors.Join(err, fmt.Errorf(misnamed, file, loaded.Case.Name))
		case slices.ContainsFunc(suite, func(c harness.Case) bool { return c.Name == dir }):
			err = errors.Join(err, fmt.Errorf("%s: a case in Go has that name too", file))
		default:
			suite = suite.With(loaded.Case)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("a case in fixtures is invalid:\n%w", err)
	}
	return suite, nil
}
