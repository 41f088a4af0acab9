package cli

import (
	"errors"
	"fmt"
	"io"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/kuberepro/kuberepro/internal/artifact/cache"
	"github.com/kuberepro/kuberepro/internal/artifact/charts"
	"github.com/kuberepro/kuberepro/internal/cluster"
	"github.com/kuberepro/kuberepro/internal/cluster/engine"
	"github.com/kuberepro/kuberepro/internal/run/session"
)

// withCache locates the cache and passes it to a command.
func withCache(run func(*cobra.Command, []string, *cache.Cache) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		store, err := cache.Locate()
		if err != nil {
			return failed(err)
		}
		return run(cmd, args, store)
	}
}

func (a *app) cacheCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cache",
		Short: "Show what the cache holds",
		Args:  cobra.NoArgs,
		RunE: withCache(func(cmd *cobra.Command, _ []string, store *cache.Cache) error {
			entries, err := store.List()
			if err != nil {
				return failed(err)
			}
			return failed(printEntries(a.out(cmd), entries, "in "+store.Root()))
		}),
	}
	cmd.AddCommand(a.pruneCommand(), a.importCommand(), a.pullCommand())
	return cmd
}

func printEntries(w io.Writer, entries []cache.Entry, afterTotal string) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	var total int64
	for _, entry := range entries {
		fmt.Fprintf(table, "%s\t%s\t%s\n", entry.Kind, humanize.IBytes(uint64(entry.Bytes)), entry.Label)
		total += entry.Bytes
	}
	fmt.Fprintf(table, "%s %s\n", humanize.IBytes(uint64(total)), afterTotal)
	return table.Flush()
}

func (a *app) pruneCommand() *cobra.Command {
	var unused time.Duration
	var all bool
	cmd := &cobra.Command{
		Use:   "prune",
		Short: "Remove unused entries, and what interrupted builds left",
		Args:  cobra.NoArgs,
		RunE: withCache(func(cmd *cobra.Command, _ []string, store *cache.Cache) error {
			removed, err := store.Prune(func(entry cache.Entry) bool {
				// Charts stay, since an imported one may no longer be available.
				return all || entry.Kind != charts.CacheKind && time.Since(entry.LastUsed) >= unused
			})
			if err != nil {
				return failed(err)
			}
			if all {
				unused = 0
			}
			errLayers := a.pruneLayers(cmd, store, unused)
			return failed(errors.Join(printEntries(a.out(cmd), removed, "removed"), errLayers))
		}),
	}
	cmd.Flags().DurationVar(&unused, "unused", 30*24*time.Hour,
		"remove the entries, other than charts, that have not been used for this long")
	cmd.Flags().BoolVar(&all, "all", false, "remove every entry, imported charts too")
	return cmd
}

// pruneLayers empties the engine's volume of unpacked layers, if it has one that is no longer used.
func (a *app) pruneLayers(cmd *cobra.Command, store *cache.Cache, unused time.Duration) error {
	count := (&cluster.LayerStore{StateDir: store.Root()}).Unused(unused)
	if count == 0 {
		return nil
	}
	s, err := session.Open(cmd.Context(), a.known, session.Options{})
	if err == nil {
		err = errors.Join(s.ClearLayers(cmd.Context()), s.Close())
	}
	if _, none := errors.AsType[engine.NoneError](err); none || errors.Is(err, cluster.ErrLayersInUse) {
		fmt.Fprintf(a.out(cmd), "%d unused layers stay unpacked: %s\n", count, err)
		return nil
	} else if err == nil {
		fmt.Fprintf(a.out(cmd), "the engine's unpacked layers are removed, since %d of them were unused\n", count)
	}
	return err
}
