// Package cli is the command line. It parses flags, calls the other packages, and chooses the exit code.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/kuberepro/kuberepro/internal/base/brokenpipe"
	"github.com/kuberepro/kuberepro/internal/base/textfile"
	"github.com/kuberepro/kuberepro/internal/casefile"
	"github.com/kuberepro/kuberepro/internal/evidence/redact"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
	"github.com/kuberepro/kuberepro/internal/report"
)

// app holds what every command needs.
type app struct {
	suite   harness.Suite
	builtIn *catalog.Catalog
	known   *catalog.Catalog // with the workspace and the checkouts, once cases have been read
	seed    redact.Seed
	secrets *redact.Redactor

	workspace *casefile.Workspace // nil outside one
	checkouts []string            // the values of --checkout
	images    []string            // the names that --image supplies
}

// out returns standard output with secrets redacted, for text that may quote the host or a cluster.
func (a *app) out(cmd *cobra.Command) io.Writer { return a.secrets.Messages(cmd.OutOrStdout()) }

// interrupts lists the signals that stop a command in good order.
func interrupts() []os.Signal {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // catching it would undo nohup
		signals = append(signals, syscall.SIGHUP)
	}
	return signals
}

// Main runs the command over a suite of cases and returns its exit code.
func Main(suite func(*catalog.Catalog) (harness.Suite, error), args []string, stdout, stderr io.Writer) int {
	ctx, stop := signal.NotifyContext(context.Background(), interrupts()...)
	defer stop()
	// A run's product is its folder, so it goes on when its output has no reader. So does the worker of a command that
	// was killed, which has clusters to delete.
	defer brokenpipe.Survive()()
	stdout, stderr = brokenpipe.Discarding(stdout), brokenpipe.Discarding(stderr)

	a := &app{seed: redact.FromEnvironment(os.Environ())}
	a.secrets = redact.New(a.seed)
	stderr = a.secrets.Messages(stderr)
	root := &cobra.Command{
		Use:   "kuberepro",
		Short: "Reproduce Kubernetes bug reports, and their fixes, on real kind clusters",
		PersistentPreRunE: func(*cobra.Command, []string) (err error) {
			if err := a.seed.Check(); err != nil {
				return err
			}
			if a.builtIn, err = catalog.Load(); err != nil {
				return err
			}
			a.known = a.builtIn
			a.suite, err = suite(a.known)
			return err
		},
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(
		a.runCommand(),
		a.listCommand(),
		a.describeCommand(),
		a.initCommand(),
		a.newCommand(),
		a.devCommand(),
		a.minimizeCommand(),
		a.validateCommand(),
		a.matchCommand(),
		a.upgradeCommand(),
		a.bisectCommand(),
		a.reportCommand(),
		a.verifyCommand(),
		a.setupCommand(),
		a.doctorCommand(),
		a.cleanCommand(),
		a.cacheCommand(),
		versionCommand(),
		a.workerCommand(),
	)
	a.completeFlags(root)
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)

	err := root.ExecuteContext(ctx)
	if err == nil {
		return report.ExitAsExpected
	}
	exitErr, ok := errors.AsType[exit](err)
	if !ok {
		exitErr = exit{report.ExitUsage, err}
	}
	if exitErr.err != nil {
		fmt.Fprintln(stderr, "kuberepro:", textfile.Printable(exitErr.err.Error()))
	}
	return exitErr.code
}
