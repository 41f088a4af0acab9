package cli

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/kuberepro/kuberepro/internal/engine"
	"github.com/kuberepro/kuberepro/internal/host"
	"github.com/kuberepro/kuberepro/internal/model"
	"github.com/kuberepro/kuberepro/internal/plan"
	"github.com/kuberepro/kuberepro/internal/progress"
	"github.com/kuberepro/kuberepro/internal/report"
	"github.com/kuberepro/kuberepro/internal/runner"
	"github.com/kuberepro/kuberepro/internal/session"
	"github.com/kuberepro/kuberepro/internal/suggest"
	"github.com/kuberepro/kuberepro/internal/suite"
	"github.com/kuberepro/kuberepro/internal/supply"
)

type runFlags struct {
	selection             plan.Selection
	source, charts, out   string
	jobs                  int
	strict, dryRun, stock bool
}

func selectionFlags(cmd *cobra.Command, s *plan.Selection) {
	cmd.Flags().StringSliceVar(&s.Versions, "version", nil, "a `version` of the project; may be repeated")
	cmd.Flags().StringSliceVar(&s.Kubernetes, "k8s", nil, "a Kubernetes `version`, such as 1.34; may be repeated")
	cmd.Flags().StringVar(&s.Tier, "tier", "", "quick (default cells, documented fixes) or full (all cells, all fixes)")
}

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run [CASE]...",
		Short: "Run cells, each on clusters of its own",
		Long: `Run cells, each on clusters of its own.

With no arguments it runs the quick tier. A named case runs its default cell, or the versions
asked for, and tries every fix.

Exit codes: 0 all as expected; 1 a verdict or an outcome differs from its expectation;
2 a wrong call; 3 a cell ended in error, none ran, or the run was interrupted.`,
		Example: "  kuberepro run\n  kuberepro run emissary-3299 --version 6.5.16 --k8s 1.21",
		RunE: func(cmd *cobra.Command, cases []string) error {
			f.selection.Cases = cases
			return a.run(cmd, f)
		},
	}
	selectionFlags(cmd, &f.selection)
	cmd.Flags().StringVar(&f.source, "source", "", "where programs come from: auto or build (default $KUBEREPRO_SOURCE, or auto)")
	cmd.Flags().StringVar(&f.charts, "charts", string(supply.ChartsAuto), "upstream, fallback (a reduced chart or release manifests), or auto for the first to be had")
	cmd.Flags().StringVar(&f.out, "out", "", "the run `folder` (default reports/runs/ID)")
	cmd.Flags().IntVar(&f.jobs, "jobs", host.DefaultJobs(), "how many cells run at once; unless given, fewer on a host that is seen to be slow")
	cmd.Flags().BoolVar(&f.stock, "stock", false, "leave the clusters as kind makes them, without the tunings for speed")
	cmd.Flags().BoolVar(&f.strict, "strict", false, "fail if a cell could not be run")
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "check the call and print the cells, without running them")
	return cmd
}

func (f runFlags) options() (session.Options, error) {
	if f.jobs < 1 {
		return session.Options{}, fmt.Errorf("--jobs is %d; it must be at least 1", f.jobs)
	}
	if policies := []string{string(supply.ChartsAuto), string(supply.ChartsUpstream), string(supply.ChartsFallback)}; !slices.Contains(policies, f.charts) {
		return session.Options{}, suggest.Unknown("value of --charts", f.charts, policies)
	}
	source, err := session.ParseSource(f.source)
	return session.Options{Source: source, Charts: supply.ChartPolicy(f.charts), Stock: f.stock}, err
}

func (a *app) run(cmd *cobra.Command, f runFlags) error {
	items, err := plan.Make(a.suite, a.known, f.selection)
	if err != nil {
		return err
	}
	options, err := f.options()
	if err != nil {
		return err
	}
	started := time.Now().UTC().Truncate(time.Second)
	id := started.Format("20060102-150405-") + strings.ToLower(rand.Text()[:4])
	folder := report.Folder(cmp.Or(f.out, filepath.Join("reports", "runs", id)))
	if err := folder.Vacant(); err != nil {
		return err
	}
	if f.dryRun {
		return failed(listingOf(items).print(cmd.OutOrStdout()))
	}

	ctx, log := cmd.Context(), cmd.ErrOrStderr()
	s, err := session.Open(ctx, a.known, options)
	if errors.Is(err, engine.ErrNone) {
		err = fmt.Errorf("%w\n`kuberepro setup` installs one, or says how", err)
	}
	if err != nil {
		return failed(err)
	}
	if err := sweep(s, log); err != nil {
		return failed(errors.Join(err, s.Close()))
	}
	fmt.Fprintf(log, "cells: %d, jobs: %d, engine: %s, source: %s\n", len(items), f.jobs, s.Engine, session.Build)

	r := &runner.Runner{
		Run:   model.Run{ID: id, Started: started, ToolVersion: toolVersion(), Source: string(session.Build), Engine: s.Engine.String()},
		Known: a.known, Seed: a.seed, Session: s, Folder: folder, Jobs: f.jobs, Boots: host.Boots(), Display: progress.New(log, len(items)),
	}
	r.Adapt = !cmd.Flags().Changed("jobs")
	results, err := r.Execute(ctx, items)
	r.Display.Close()
	fmt.Fprintln(log)
	if err := errors.Join(err, s.Close(), report.Summary(a.out(cmd), results, folder)); err != nil {
		return failed(err)
	}
	if ctx.Err() != nil {
		return failed(errors.New("interrupted"))
	}
	return exitFor(results.Cells, f.strict)
}

func (a *app) workerCommand() *cobra.Command {
	return &cobra.Command{
		Use: runner.WorkerCommand, Hidden: true, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			syscall.CloseOnExec(runner.MessagesFD) // or a container's monitor would hold it open after we have gone
			// If the command is killed our output has no reader, and writing to it must not end us before the cluster is deleted.
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
			return failed(suite.Work(a.suite, cmd.InOrStdin(), os.NewFile(runner.MessagesFD, "messages")))
		},
	}
}
