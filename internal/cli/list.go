package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/kuberepro/kuberepro/internal/plan"
	"github.com/kuberepro/kuberepro/internal/report/matrix"
	"github.com/kuberepro/kuberepro/internal/report/published"
	"github.com/kuberepro/kuberepro/internal/run/session"
	"github.com/kuberepro/kuberepro/pkg/result"
)

type listFlags struct {
	selection                 plan.Selection
	source, shards, durations string
	noLatest                  []string
	asJSON                    bool
}

func (a *app) listCommand() *cobra.Command {
	var f listFlags
	cmd := &cobra.Command{
		Use:               "list [CASE|PROJECT|DIR]...",
		ValidArgsFunction: a.completeCases,
		Short:             "List the cases and their cells, by default those of the full tier",
		Example:           "  kuberepro list --json --latest --shards auto --durations reports >plan.json",
		RunE: func(cmd *cobra.Command, cases []string) error {
			f.selection.Cases = a.withProjectsCases(cases)
			f.selection.Tier = cmp.Or(f.selection.Tier, plan.Full)
			lookups := &latestLookups{except: f.noLatest}
			listing, err := a.list(cmd, f, lookups)
			if err != nil {
				return err
			}
			if f.asJSON {
				encoder := json.NewEncoder(cmd.OutOrStdout())
				encoder.SetIndent("", "  ")
				err = encoder.Encode(listing)
			} else {
				err = printListing(cmd.OutOrStdout(), listing)
			}
			return failed(errors.Join(err, lookups.failures))
		},
	}
	selectionFlags(cmd, &f.selection)
	sourceFlag(cmd, &f.source)
	a.checkoutFlag(cmd)
	cmd.Flags().StringSliceVar(&f.noLatest, "latest-except", nil,
		"a `case` that --latest adds no cell to; may be repeated")
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print JSON, which run and report take as --plan")
	cmd.Flags().StringVar(&f.shards, "shards", "1",
		"split the cells into `N` shards; auto makes one for every 20 minutes of cells")
	cmd.Flags().StringVar(&f.durations, "durations", "",
		"balance the shards by the times of an earlier `run`: a folder, or the URL of a published one")
	return cmd
}

// withProjectsCases puts the built-in cases of a project in the place of its name, unless a case or a folder has
// that name.
func (a *app) withProjectsCases(args []string) (names []string) {
	for _, arg := range args {
		before := len(names)
		for _, c := range a.suite {
			if c.Name == arg || strings.EqualFold(cmp.Or(c.Project, matrix.KubernetesItself), arg) && !a.isFolder(arg) {
				names = append(names, c.Name)
			}
		}
		if len(names) == before {
			names = append(names, arg)
		}
	}
	return names
}

func (a *app) list(cmd *cobra.Command, f listFlags, lookups *latestLookups) (listing plan.Listing, err error) {
	shards, _ := strconv.Atoi(f.shards)
	if f.shards != "auto" && (shards < 1 || shards > plan.MaxShards) {
		return listing, fmt.Errorf("--shards is %q; write auto, or a number from 1 to %d", f.shards, plan.MaxShards)
	}
	source, err := session.ParseSource(f.source)
	if err != nil {
		return listing, err
	}
	if len(f.noLatest) > 0 && !f.selection.AddLatest {
		return listing, errors.New("--latest-except needs --latest")
	}
	f.selection.Latest = lookups.through(a.latest(cmd, session.Options{Source: source}))
	items, err := a.plan(f.selection, cmd.ErrOrStderr())
	if err != nil {
		return listing, err
	}
	if cmd.Context().Err() != nil {
		return listing, errInterrupted
	}
	if items, err = lookups.filter(items); err != nil {
		return listing, err
	}
	var earlier result.Results
	if f.durations != "" {
		if earlier, err = published.Results(cmd.Context(), f.durations); err != nil {
			fmt.Fprintln(cmd.ErrOrStderr(), "the shards are balanced by estimated durations:", err)
		}
	}
	listing = plan.List(items, earlier.Cells)
	return listing, listing.Split(shards)
}

func printListing(w io.Writer, l plan.Listing) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for i, cell := range l.Cells {
		if i == 0 || l.Cells[i-1].Case != cell.Case {
			if i > 0 {
				fmt.Fprintln(table)
			}
			fmt.Fprintf(table, "%s: %s\n", cell.Case, cell.Title)
			if cell.Report != "" {
				fmt.Fprintf(table, "  %s\n", cell.Report)
			}
			fmt.Fprintf(table, "  fixes: %s\n", cmp.Or(strings.Join(cell.Fixes, ", "), "none"))
		}
		expected := "expects " + string(cell.Expected)
		if cell.Quick {
			expected += " (quick tier)"
		}
		if cell.Control != nil && *cell.Control && len(cell.Fixes) > 0 && cell.Expected == result.Reproduced {
			expected += ", with a control"
		}
		if l.Shards > 1 {
			expected += fmt.Sprintf("\tshard %d/%d", cell.Shard, l.Shards)
		}
		if built := cell.Revision.String(); built != "" {
			expected += "\t" + built
		}
		fmt.Fprintf(table, "  %s %s\tKubernetes %s\t%s\n", cell.Project, cell.Version, cell.Kubernetes, expected)
	}
	return table.Flush()
}
