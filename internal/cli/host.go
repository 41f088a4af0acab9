package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kuberepro/kuberepro/internal/cache"
	"github.com/kuberepro/kuberepro/internal/engine"
	"github.com/kuberepro/kuberepro/internal/host"
	"github.com/kuberepro/kuberepro/internal/model"
	"github.com/kuberepro/kuberepro/internal/session"
)

func (a *app) findEngine(ctx context.Context) (engine.Engine, error) {
	s, err := session.Open(ctx, a.known, session.Options{Retest: true})
	if err != nil {
		return engine.Engine{}, err
	}
	return s.Engine, s.Close()
}

func (a *app) setupCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "setup",
		Short: "Install what a run needs, as root on Debian or Ubuntu; elsewhere print the command",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, log, system := cmd.Context(), cmd.ErrOrStderr(), host.ThisSystem()
			found, errEngine := a.findEngine(ctx)
			var errPodman error
			if errors.Is(errEngine, engine.ErrNone) {
				if errPodman = system.Install(ctx, log, "no container engine works", system.PodmanPackages()); errPodman == nil {
					found, errEngine = a.findEngine(ctx)
				}
			}
			errTools := system.Install(ctx, log, "tools for building images are missing", system.BuildPackages())
			if err := errors.Join(errPodman, errTools, system.MakeMountPoints()); err != nil {
				return failed(err)
			}
			return examine(log, found, errEngine, false)
		},
	}
}

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Say whether this machine can run cells, and how to mend it",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			found, err := a.findEngine(cmd.Context())
			return examine(a.out(cmd), found, err, true)
		},
	}
}

// examine prints what is wrong with the machine, and with all set what is right too.
func examine(w io.Writer, found engine.Engine, errEngine error, all bool) error {
	store, err := cache.Locate()
	if err != nil {
		return failed(err)
	}
	findings := host.ThisSystem().Examine(found, errEngine, store.Root())
	for _, f := range findings {
		if all || f.Level != host.Fine {
			fmt.Fprintf(w, "%-4s  %-12s  %s\n", f.Level, f.Subject, f.State)
		}
		if f.Level != host.Fine && f.Cure != "" {
			fmt.Fprintf(w, "%20s%s\n", "", f.Cure)
		}
	}
	if slices.ContainsFunc(findings, func(f host.Finding) bool { return f.Level == host.Problem }) {
		return exit{code: model.ExitError}
	}
	return nil
}
