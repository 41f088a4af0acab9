package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kuberepro/kuberepro/internal/cluster/lease"
	"github.com/kuberepro/kuberepro/internal/plan"
	"github.com/kuberepro/kuberepro/internal/report"
	"github.com/kuberepro/kuberepro/internal/run"
	"github.com/kuberepro/kuberepro/internal/run/trial"
	"github.com/kuberepro/kuberepro/pkg/result"
)

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	var c choice
	cmd := &cobra.Command{
		Use:   "run [CASE|DIR]...",
		Short: "Run cells, each on clusters of its own",
		Long: `Run cells, each on clusters of its own.

A cell is one case on one project version and one Kubernetes version.

With no arguments it runs the cases of the workspace, or outside one the quick tier. A named case runs its
default cell, and a folder all of its cells, or else the versions asked for. Both try every fix. A folder
that has no case.yaml stands for every case below it.

A fix counts only if the symptom stays on a control, which is a second cluster that does not get the fix.
Only built-in cases in the quick tier have none.

Exit codes: 0 all as expected; 1 a verdict or an outcome differs from its expectation;
2 a wrong call or an invalid case; 3 a cell ended in error, none ran, or the run was interrupted.`,
		Example: `  kuberepro run
  kuberepro run emissary-3299 --version 6.5.16 --k8s 1.21
  kuberepro run ./my-bug --keep symptom
  kuberepro run argocd-14819 --checkout argo-cd=../argo-cd --version worktree`,
		ValidArgsFunction: a.completeCases,
		RunE: func(cmd *cobra.Command, cases []string) error {
			c.selection.Cases = cases
			return a.run(cmd, c, f)
		},
	}
	c.flags(cmd)
	a.cellFlags(cmd, &f)
	f.folderFlags(cmd)
	cmd.Flags().StringVar(&f.keep, "keep", f.keep,
		"which clusters stay: never, failed (those of a surprise or an error), or symptom (and try no fix)")
	cmd.Flags().IntVar(&f.jobs, "jobs", 1,
		"how many cells run at once (default as many as the engine's host has room for, and fewer if it is slow)")
	cmd.Flags().Lookup("jobs").DefValue = "0" // which the help leaves out: the default is known once the engine is
	cmd.Flags().StringVar(&f.nodeImage, "node-image", "",
		"run on a kind node `image` of your own, or an archive of one; its Kubernetes version is that of every cell")
	cmd.Flags().BoolVar(&f.strict, "strict", false, "fail if a cell could not be run")
	cmd.Flags().BoolVar(&f.resume, "resume", false,
		"keep the cells that --out has a verdict for, and run the rest")
	return cmd
}

func (a *app) run(cmd *cobra.Command, cells choice, flags runFlags) error {
	f, err := a.check(flags)
	if err != nil {
		return err
	}
	if f.nodeImage != "" {
		if f.options.Node, err = a.openNode(cmd, f, &cells); err != nil {
			return err
		}
	}
	items, err := a.choose(cmd, cells, f.options)
	if err == nil && f.options.Node != nil {
		err = checkCellsFit(items, f.options.Node)
	}
	if err != nil {
		return err
	}
	for i := range items {
		if f.keep == string(trial.KeepSymptom) {
			items[i] = items[i].WithoutFixes()
		}
	}
	f.noControl = cells.selection.NoControl
	if f.resume && report.Folder(f.out).HasResults() {
		release, err := lease.Folder(f.out)
		if err != nil {
			return err
		}
		defer release()
		earlier, err := run.Resume(f.out, items, f.noControl)
		if err != nil {
			return err
		}
		f.earlier, f.noControl, items = &earlier, earlier.NoControl, earlier.Rest
		fmt.Fprintf(cmd.ErrOrStderr(), "resuming: %d finished, %d left\n", len(earlier.Finished.Cells), len(items))
		if len(items) == 0 {
			err := report.Summary(a.out(cmd), earlier.Finished, report.Folder(f.out))
			return cmp.Or(failed(err), exitFor(earlier.Finished.Cells, f.strict))
		}
	}
	if f.dryRun {
		cells := slices.CompactFunc(items, func(a, b plan.Item) bool { return a.Cell == b.Cell })
		fmt.Fprint(cmd.OutOrStdout(), "Nothing was run. What a cell expects is a prediction, not a result.\n\n")
		return failed(printListing(cmd.OutOrStdout(), plan.List(cells, nil)))
	}
	f.options.Kubernetes = kubernetesOf(items)
	results, err := a.withRunner(cmd, f, len(items), func(r *run.Runner) (result.Results, error) {
		return r.Execute(cmd.Context(), items)
	})
	if err != nil {
		return err
	}
	return exitFor(results.Cells, f.strict)
}
