package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/kuberepro/kuberepro/internal/base/proc"
	"github.com/kuberepro/kuberepro/internal/evidence"
	"github.com/kuberepro/kuberepro/internal/plan"
	"github.com/kuberepro/kuberepro/internal/report"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/test/plain"
)

// commands times the calls that need no cluster.
func (b *bench) commands(ctx context.Context) error {
	for _, call := range []string{"list", "--help"} {
		measure := b.table.add("kuberepro "+call, "s", 0.3)
		for range 3 * b.rounds {
			seconds, err := timed(func() error {
				_, err := proc.Run(ctx, b.binary, call)
				return err
			})
			if err != nil {
				return err
			}
			measure.ours = append(measure.ours, seconds)
		}
	}
	return nil
}

// tierRun is one run of the quick tier in which every cell was as expected.
type tierRun struct {
	folder                       string
	cells                        []result.Result
	seconds, firstCluster, bytes float64
}

func (b *bench) runTier(ctx context.Context, flags ...string) (r tierRun, err error) {
	if r.folder, err = os.MkdirTemp(b.scratch, "run-"); err != nil {
		return r, err
	}
	var output strings.Builder
	args := append([]string{"run", "--source=build", "--strict", "--out", r.folder}, flags...)
	run := exec.CommandContext(ctx, b.binary, args...)
	run.Stdout, run.Stderr = &output, &output
	run.Cancel = func() error { return run.Process.Signal(os.Interrupt) }
	start := time.Now()
	if err := run.Start(); err != nil {
		return r, err
	}
	peak := watchMemory(run.Process.Pid)
	err = run.Wait()
	r.seconds, r.bytes = time.Since(start).Seconds(), peak()
	if err != nil {
		return r, fmt.Errorf("%w\n%s", err, proc.Tail(output.String(), 30))
	}
	source, err := report.Read(r.folder)
	r.cells, r.firstCluster = source.Cells, r.seconds
	for _, cell := range r.cells {
		for _, phase := range cell.Phases {
			if phase.Activity == result.Creating {
				r.firstCluster = min(r.firstCluster, cell.Started.Sub(start).Seconds()+phase.Start)
			}
		}
	}
	return r, err
}

// tier times the quick tier, and the scripts that its bundles have, one after another.
func (b *bench) tier(ctx context.Context) error {
	whole := b.table.add("the quick tier", "s", 0.25)
	first := b.table.add("until the first cluster starts", "s", 2)
	memory := b.table.add("peak memory, workers included", "MB", 400)
	spent := map[result.Activity]*row{}
	for _, activity := range []result.Activity{
		result.Queueing, result.Creating, result.SettingUp, result.Triggering,
		result.Fixing, result.Watching, result.Collecting, result.Deleting,
	} {
		spent[activity] = b.table.add("  all cells' time in "+string(activity), "s", 0)
	}
	for round := range b.rounds {
		ours, err := b.runTier(ctx)
		if err != nil {
			return err
		}
		first.ours = append(first.ours, ours.firstCluster)
		memory.ours = append(memory.ours, ours.bytes/1e6)
		for _, measure := range spent {
			measure.ours = append(measure.ours, 0)
		}
		var baseline float64
		for i, cell := range ours.cells {
			for _, phase := range cell.Phases {
				spent[phase.Activity].ours[round] += phase.Seconds
			}
			seconds, err := b.script(ctx, b.quick[i], filepath.Join(ours.folder, cell.Evidence, evidence.ScriptFile))
			if err != nil {
				return err
			}
			log.Printf("  %s: %.1f s in the run, %.1f s by its script", cell.Case, cell.Seconds, seconds)
			baseline += seconds
		}
		whole.take(ours.seconds, baseline)
	}
	return nil
}

// script times what it takes a script to see the symptom and the recovery, and to delete its clusters.
func (b *bench) script(ctx context.Context, item plan.Item, file string) (total float64, err error) {
	calls := []string{"--fix"}
	if item.Fixes()[0].Kind == result.Prevent { // which --fix applies without first showing the symptom
		calls = slices.Insert(calls, 0, "")
	}
	for _, call := range calls {
		seconds, err := b.inShell(ctx, item, func(shell *plain.Shell) (float64, error) {
			return timed(func() error {
				_, err := shell.Bash(ctx, "-ec", `bash "$0" $1; kind delete cluster --name "$CLUSTER"`, file, call)
				return err
			})
		})
		if err != nil {
			return 0, err
		}
		total += seconds
	}
	return total, nil
}

// stock runs the quick tier once without tunings.
// Like any run here, it fails unless every verdict and outcome is the expected one.
func (b *bench) stock(ctx context.Context) error {
	r, err := b.runTier(ctx, "--stock")
	if err == nil {
		b.table.add("the quick tier with --stock, to the same verdicts", "s", 0).ours = samples{r.seconds}
	}
	return err
}
