package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kuberepro/kuberepro/internal/base/suggest"
	"github.com/kuberepro/kuberepro/internal/cluster"
	"github.com/kuberepro/kuberepro/internal/run/session"
)

type cleanFlags struct{ images, kept bool }

func (a *app) cleanCommand() *cobra.Command {
	var f cleanFlags
	cmd := &cobra.Command{
		Use:   "clean [--kept [CLUSTER]...]",
		Short: "Delete the clusters that killed runs left; a live run's, kept ones and anyone else's stay",
		RunE: func(cmd *cobra.Command, names []string) error {
			if len(names) > 0 && !f.kept {
				return errors.New("only kept clusters are named; add --kept")
			}
			s, err := session.Open(cmd.Context(), a.known, session.Options{})
			if err != nil {
				return failed(err)
			}
			kept := s.Kept()
			for _, name := range names {
				if !slices.Contains(kept, name) {
					return errors.Join(suggest.Unknown("kept cluster", name, kept), s.Close())
				}
			}
			if len(names) == 0 && f.kept {
				names = kept
			}
			return failed(errors.Join(f.clean(cmd.Context(), s, names, a.out(cmd)), s.Close()))
		},
	}
	cmd.Flags().BoolVar(&f.kept, "kept", false, "also delete the clusters that --keep left: those named, or all")
	cmd.Flags().BoolVar(&f.images, "images", false,
		"also remove kuberepro's node images and unpacked layers from the engine")
	return cmd
}

func (f cleanFlags) clean(ctx context.Context, s *session.Session, kept []string, out io.Writer) error {
	for _, name := range kept {
		if err := s.DeleteKept(name); err != nil {
			return err
		}
		fmt.Fprintln(out, "deleted", name)
	}
	if err := s.Sweep(out); err != nil {
		return err
	}
	for _, name := range s.Kept() {
		fmt.Fprintf(out, "%s is kept; --kept deletes it\n", name)
	}
	fmt.Fprintf(out, "%s has no abandoned cluster\n", s.Engine)
	if !f.images {
		return nil
	}
	removed, err := cluster.RemoveNodeImages(ctx, s.Engine)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "node images removed: %d\n", len(removed))
	return s.ClearLayers(ctx)
}
