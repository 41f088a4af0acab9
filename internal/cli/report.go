package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kuberepro/kuberepro/internal/checksums"
	"github.com/kuberepro/kuberepro/internal/matrix"
	"github.com/kuberepro/kuberepro/internal/model"
	"github.com/kuberepro/kuberepro/internal/report"
)

type reportFlags struct {
	out               string
	against           []string
	noBundles, strict bool
}

func (a *app) reportCommand() *cobra.Command {
	var f reportFlags
	cmd := &cobra.Command{
		Use:   "report RUN... --out DIR",
		Short: "Merge runs or shards, and render their matrix",
		Long: `Merge runs or shards, and render their matrix.

A RUN is a run folder, or its results.json. DIR becomes a run folder itself, with copies of the bundles.
The exit code is the one that a single run of all the cells would have had; 2 if a RUN cannot be read.`,
		Example: "  kuberepro report shard-1 shard-2 --against yesterday --out today",
		Args:    cobra.MinimumNArgs(1),
		RunE:    func(cmd *cobra.Command, runs []string) error { return f.report(runs, a.out(cmd), cmd.ErrOrStderr()) },
	}
	cmd.Flags().StringVar(&f.out, "out", "", "the `folder` to write, which must not have results yet")
	cmd.Flags().StringArrayVar(&f.against, "against", nil, "an earlier `run` to list the changes from; may be repeated")
	cmd.Flags().BoolVar(&f.noBundles, "no-bundles", false, "leave the evidence bundles out")
	cmd.Flags().BoolVar(&f.strict, "strict", false, "fail if a cell was not run")
	return cmd
}

func merge(runs []string) (report.Merged, error) {
	var sources []report.Source
	for _, run := range runs {
		source, err := report.Read(run)
		if err != nil {
			return report.Merged{}, err
		}
		sources = append(sources, source)
	}
	return report.Merge(sources...)
}

func (f reportFlags) report(runs []string, stdout, stderr io.Writer) error {
	if f.out == "" {
		return errors.New("report needs --out DIR")
	}
	folder := report.Folder(f.out)
	merged, errRuns := merge(runs)
	earlier, errEarlier := merge(f.against)
	if err := cmp.Or(errRuns, errEarlier, folder.Vacant()); err != nil {
		return err
	}

	var against *report.Comparison
	if len(f.against) > 0 {
		against = &report.Comparison{Changes: matrix.Changes(earlier.Cells, merged.Cells)}
		fmt.Fprintf(stdout, "changes since the earlier run:\n  %s\n\n", model.Printable(cmp.Or(strings.Join(against.Changes, "\n  "), "none")))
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
	if err := folder.Write(merged.Results, against); err != nil {
		return failed(err)
	}
	// A cell that one shard did not run and another did has been run.
	merged.Cells = matrix.Counted(merged.Cells)
	if err := report.Summary(stdout, merged.Results, folder); err != nil {
		return failed(err)
	}
	return exitFor(merged.Cells, f.strict)
}

func exitFor(cells []model.Result, strict bool) error {
	if code := model.ExitCode(cells, strict); code != model.ExitAsExpected {
		return exit{code: code}
	}
	return nil
}

func (a *app) verifyCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "verify BUNDLE...",
		Short: "Check evidence bundles against their checksums",
		Long: `Check evidence bundles against their checksums, and name each changed, missing or added file.

Exit codes: 0 all is as listed; 1 a file is not; 2 a folder is no bundle.`,
		Example: "  kuberepro verify reports/runs/*/cells/*",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, bundles []string) error {
			var differs, refusals error
			for _, bundle := range bundles {
				differences, files, err := checksums.Verify(bundle)
				if refusals = errors.Join(refusals, err); err == nil && len(differences) == 0 {
					fmt.Fprintf(a.out(cmd), "%s: all %d files are as listed\n", bundle, files)
				}
				for _, d := range differences {
					fmt.Fprintf(a.out(cmd), "%s: %s: %q\n", bundle, d.How, d.Name)
					differs = exit{code: model.ExitSurprise}
				}
			}
			return cmp.Or(refusals, differs)
		},
	}
}
