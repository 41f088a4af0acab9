package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/kuberepro/kuberepro/internal/base/textfile"
	"github.com/kuberepro/kuberepro/internal/report"
	"github.com/kuberepro/kuberepro/internal/report/matrix"
	"github.com/kuberepro/kuberepro/internal/report/published"
	"github.com/kuberepro/kuberepro/pkg/result"
)

type reportFlags struct {
	out, plan, history, summary string
	against                     []string
	noBundles, newest, strict   bool
}

func (a *app) reportCommand() *cobra.Command {
	var f reportFlags
	cmd := &cobra.Command{
		Use:   "report RUN... --out DIR",
		Short: "Merge runs or shards, and render their matrix",
		Long: `Merge runs or shards, and render their matrix.

A RUN is a run folder, or its results.json. DIR becomes a run folder itself, with copies of the bundles.
The exit code is the one that a single run of all the cells would have had; 2 if a RUN cannot be read.
With --plan, an unreadable RUN is left out instead, and the exit code is 3 if a shard is missing or was cut short.`,
		Example: "  kuberepro report shard-1 shard-2 --against yesterday --out today",
		RunE:    func(cmd *cobra.Command, runs []string) error { return a.report(cmd, runs, f) },
	}
	cmd.Flags().StringVar(&f.out, "out", "", "the `folder` to write, which must not have results yet")
	cmd.Flags().StringArrayVar(&f.against, "against", nil, "an earlier `run` to list the changes from; may be repeated")
	cmd.Flags().StringVar(&f.plan, "plan", "",
		"the plan `file` that the shards ran; its cells that have no result become not-run")
	cmd.Flags().StringVar(&f.history, "history", "",
		"the folder or URL of the previous nightly `report`, whose history this one continues")
	cmd.Flags().StringVar(&f.summary, "summary", "",
		"a `file` to append a summary in Markdown to, such as $GITHUB_STEP_SUMMARY")
	cmd.Flags().BoolVar(&f.noBundles, "no-bundles", false, "leave the evidence bundles out")
	cmd.Flags().BoolVar(&f.newest, "newest", false,
		"keep only the last run of each cell, and only the cells of each case's last form")
	cmd.Flags().BoolVar(&f.strict, "strict", false, "fail if a cell was not run")
	cmd.MarkFlagsMutuallyExclusive("against", "history")
	return cmd
}

// readRuns returns the runs that can be read, and an error for the others.
func readRuns(runs []string) (sources []report.Source, errs error) {
	for _, run := range runs {
		source, err := report.Read(run)
		if err != nil {
			errs = errors.Join(errs, err)
			continue
		}
		sources = append(sources, source)
	}
	return sources, errs
}

// merge joins the runs. With a plan, it adds the cells that no run has, and also returns a problem for each
// incomplete shard.
func (a *app) merge(runs []string, planFile string, log io.Writer) (report.Merged, []string, error) {
	sources, errRead := readRuns(runs)
	merged, err := report.Merge(sources...)
	if planFile == "" || err != nil {
		return merged, nil, cmp.Or(errRead, err)
	}
	listing, items, err := a.planned(planFile, log)
	if err != nil {
		return merged, nil, err
	}
	if errRead != nil {
		fmt.Fprintln(log, textfile.Printable(errRead.Error()))
	}
	absent, problems := listing.Missing(items, merged.Cells)
	merged.Cells = matrix.Sorted(append(merged.Cells, absent...))
	return merged, problems, nil
}

// continueHistory adds tonight's results to the history in a folder or at a URL, or starts one if there is none.
// It also returns the previous night's results.
func continueHistory(
	ctx context.Context, location string, tonight result.Results, log io.Writer,
) (_ *report.Comparison, last result.Results, err error) {
	history, err := published.History(ctx, location)
	if errors.Is(err, published.ErrNotFound) {
		fmt.Fprintln(log, "a new history begins:", err)
	} else if err != nil {
		return nil, last, err
	}
	last, err = published.Results(ctx, location)
	if err != nil && !errors.Is(err, published.ErrNotFound) {
		return nil, result.Results{}, err
	}
	day := time.Now()
	if len(tonight.Runs) > 0 {
		day = tonight.Runs[0].Started
	}
	return &report.Comparison{
		Changes: matrix.Changes(last.Cells, tonight.Cells),
		History: history.With(day, tonight.Cells),
	}, last, nil
}

func (a *app) report(cmd *cobra.Command, runs []string, f reportFlags) error {
	if f.out == "" || len(runs) == 0 && f.plan == "" {
		return errors.New("report needs --out DIR, and at least one run")
	}
	folder := report.Folder(f.out)
	stdout, stderr := a.out(cmd), cmd.ErrOrStderr()
	merged, problems, errRuns := a.merge(runs, f.plan, stderr)
	earlier, _, errEarlier := a.merge(f.against, "", stderr)
	if err := cmp.Or(errRuns, errEarlier, folder.CheckEmpty()); err != nil {
		return err
	}
	if f.newest {
		merged.Results = report.Newest(merged.Results)
	}

	var against *report.Comparison
	if len(f.against) > 0 {
		against = &report.Comparison{Changes: matrix.Changes(earlier.Cells, merged.Cells)}
	} else if f.history != "" {
		var err error
		against, earlier.Results, err = continueHistory(cmd.Context(), f.history, merged.Results, stderr)
		if err != nil {
			problems = append(problems,
				"the history cannot be read, so this report has none and must not replace it: "+err.Error())
		}
	}
	a.addSignatures(merged.Cells)
	merged.Cells = matrix.WithPrecedents(merged.Cells, earlier.Cells, published.BuiltIn())
	if against != nil {
		changes := cmp.Or(strings.Join(against.Changes, "\n  "), "none")
		fmt.Fprintf(stdout, "changes since the earlier run:\n  %s\n\n", textfile.Printable(changes))
	}
	if !f.noBundles {
		missing, err := merged.Gather(folder)
		if err != nil {
			return failed(err)
		}
		if missing > 0 {
			fmt.Fprintf(stderr, "the bundles of %d cells are not beside their results, and are left out\n", missing)
		}
	}
	err := folder.Write(merged.Results, against)
	if f.summary != "" {
		err = errors.Join(err, appendTo(f.summary, report.JobSummary(merged.Results, against, problems)))
	}
	// A cell counts as run if any shard ran it.
	merged.Cells = matrix.Counted(merged.Cells)
	err = errors.Join(err, report.Summary(stdout, merged.Results, folder))
	if len(problems) > 0 {
		err = errors.Join(err, errors.New(strings.Join(problems, "\n")))
	}
	return cmp.Or(failed(err), exitFor(merged.Cells, f.strict))
}

// addSignatures completes older results of built-in cases, so that their page can be searched for an error.
func (a *app) addSignatures(cells []result.Result) {
	for _, c := range a.suite {
		for i, cell := range cells {
			if cell.Case == c.Name && cell.Report == c.Report && cell.Signatures == nil {
				cells[i].Signatures = slices.Concat(c.Signatures, c.CauseSignatures)
			}
		}
	}
}

func appendTo(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}
