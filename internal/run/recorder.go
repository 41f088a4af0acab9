package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/gofrs/flock"

	"github.com/kuberepro/kuberepro/internal/artifact"
	"github.com/kuberepro/kuberepro/internal/evidence"
	"github.com/kuberepro/kuberepro/internal/evidence/redact"
	"github.com/kuberepro/kuberepro/internal/plan"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
	"github.com/kuberepro/kuberepro/internal/report"
	"github.com/kuberepro/kuberepro/internal/report/matrix"
	"github.com/kuberepro/kuberepro/internal/report/published"
	"github.com/kuberepro/kuberepro/pkg/result"
)

// recorder keeps a run folder up to date. It rewrites the results and the matrix as each cell ends, so that even a
// run that is killed leaves valid files.
type recorder struct {
	folder  report.Folder
	known   *catalog.Catalog
	secrets *redact.Redactor
	// shared is for a folder that other recorders write to as well, such as those of `ginkgo -p`.
	shared bool

	mu      sync.Mutex
	results result.Results
}

// change edits the results and writes the folder.
func (r *recorder) change(edit func() error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.shared {
		unlock, err := lockFolder(string(r.folder))
		if err != nil {
			return err
		}
		defer unlock()
		if r.folder.HasResults() {
			stored, err := report.Read(string(r.folder))
			if err != nil {
				return err
			}
			r.results = stored.Results
		}
	}
	return errors.Join(edit(), r.folder.Write(r.results, nil))
}

// lockFolder creates a folder if necessary, and waits until no other process has it locked.
func lockFolder(dir string) (unlock func(), err error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	return func() { _ = lock.Close() }, lock.Lock()
}

// add lists cells as not yet run. An item whose attempt is already listed becomes the cell's next attempt.
func (r *recorder) add(run result.Run, items []plan.Item) error {
	return r.change(func() error {
		r.results.SchemaVersion = result.SchemaVersion
		i := slices.IndexFunc(r.results.Runs, func(other result.Run) bool { return other.ID == run.ID })
		if i < 0 {
			r.results.Runs = append(r.results.Runs, run)
		} else if r.results.Runs[i].Engine == "" { // the process that listed it found no engine
			r.results.Runs[i] = run
		}
		listed := map[result.Attempt]bool{}
		for _, cell := range r.results.Cells {
			listed[cell.AttemptID()] = true
		}
		for i := range items {
			for listed[items[i].Attempt()] {
				items[i].Repeat++
			}
			r.results.Cells = append(r.results.Cells, r.secrets.Result(items[i].PendingResult(run.ID)))
		}
		return nil
	})
}

// record stores a cell's result and completes its bundle. It returns the result as it was stored.
func (r *recorder) record(res result.Result) (result.Result, error) {
	res = r.secrets.Result(res)
	res.Evidence = report.BundleOf(res.AttemptID())
	err := r.change(func() error {
		attempt := res.AttemptID()
		i := slices.IndexFunc(r.results.Cells, func(cell result.Result) bool { return cell.AttemptID() == attempt })
		if i < 0 {
			return fmt.Errorf("%s is no longer listed in %s", res.ID, r.folder)
		}
		r.results.Cells[i] = res
		r.results.Cells = matrix.WithPrecedents(r.results.Cells, published.BuiltIn())
		res = r.results.Cells[i]
		if err := r.finishBundle(res); err != nil {
			res.SetError(fmt.Errorf("its bundle could not be completed: %s", r.secrets.String(err.Error())))
			r.results.Cells[i] = res
		}
		return nil
	})
	return res, err
}

// finishBundles rewrites the issue drafts of the cells that have ended, since each states its case's affected range.
func (r *recorder) finishBundles() error {
	return r.change(func() (err error) {
		for _, res := range r.results.Cells {
			if res.Evidence != "" {
				err = cmp.Or(err, r.finishBundle(res))
			}
		}
		return err
	})
}

func (r *recorder) finishBundle(res result.Result) error {
	otherCase := func(cell result.Result) bool { return cell.Case != res.Case }
	caseCells := slices.DeleteFunc(slices.Clone(r.results.Cells), otherCase)
	for _, cell := range published.BuiltIn() { // for the range of versions that the draft gives
		ranHere := func(own result.Result) bool { return own.Cell == cell.Cell && own.Verdict != result.NotRun }
		if cell.Case == res.Case && cell.Report == res.Report && !slices.ContainsFunc(r.results.Cells, ranHere) {
			caseCells = append(caseCells, cell)
		}
	}
	return evidence.Finish(r.bundle(res.AttemptID()), res, caseCells, r.known.BugReport(res.Project))
}

func (r *recorder) bundle(attempt result.Attempt) string {
	return filepath.Join(string(r.folder), report.BundleOf(attempt))
}

// unjudged returns the result of a cell that ended before its trial could produce one.
func unjudged(ctx context.Context, pending result.Result, cause error) result.Result {
	pending.Verdict, pending.Reason = result.Error, cause.Error()
	if _, unavailable := errors.AsType[artifact.UnavailableError](cause); unavailable {
		pending.Verdict = result.NotRun
	} else if ctx.Err() != nil {
		pending.Verdict, pending.Reason = result.NotRun, result.Interrupted
	}
	return pending
}
