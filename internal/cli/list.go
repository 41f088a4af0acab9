package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/kuberepro/kuberepro/internal/casepage"
	"github.com/kuberepro/kuberepro/internal/model"
	"github.com/kuberepro/kuberepro/internal/plan"
)

// listing is what `list --json` prints.
type listing struct {
	SchemaVersion int          `json:"schemaVersion"`
	Cells         []listedCell `json:"cells"`
}

type listedCell struct {
	ID string `json:"id"`
	model.Cell
	Title    string        `json:"title"`
	Report   string        `json:"report,omitempty"`
	Quick    bool          `json:"quick"`
	Expected model.Verdict `json:"expected"`
	Fixes    []string      `json:"fixes"`
}

func (a *app) listCommand() *cobra.Command {
	var selection plan.Selection
	var asJSON bool
	cmd := &cobra.Command{
		Use: "list [CASE|DIR]...", ValidArgsFunction: a.completeCases,
		Short: "List the cases and their cells, of the full tier unless told otherwise",
		RunE: func(cmd *cobra.Command, cases []string) error {
			selection.Cases, selection.Tier = cases, cmp.Or(selection.Tier, plan.Full)
			items, err := a.plan(selection, cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			all := listingOf(items)
			if asJSON {
				encoder := json.NewEncoder(cmd.OutOrStdout())
				encoder.SetIndent("", "  ")
				return failed(encoder.Encode(all))
			}
			return failed(all.print(cmd.OutOrStdout()))
		},
	}
	selectionFlags(cmd, &selection)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (a *app) describeCommand() *cobra.Command {
	return &cobra.Command{
		Use: "describe CASE|DIR", ValidArgsFunction: a.completeCases,
		Short: "Describe a case in Markdown: its cause, its symptom, and what does and does not cure it",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, cases []string) error {
			items, err := a.plan(plan.Selection{Cases: cases}, cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			_, err = io.WriteString(cmd.OutOrStdout(), casepage.Markdown(items[0].Of))
			return failed(err)
		},
	}
}

func listingOf(items []plan.Item) listing {
	all := listing{SchemaVersion: model.SchemaVersion}
	for _, item := range items {
		cell := listedCell{
			ID: item.ID(), Cell: item.Cell, Title: item.Of.Title, Report: item.Of.Report, Fixes: []string{},
			Quick: item.Of.Quick && item.Cell == item.Of.Cells()[0], Expected: item.Of.Expect.For(item.Cell).Is,
		}
		for _, fix := range item.Fixes() {
			cell.Fixes = append(cell.Fixes, fix.Name)
		}
		all.Cells = append(all.Cells, cell)
	}
	return all
}

func (l listing) print(w io.Writer) error {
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
		fmt.Fprintf(table, "  %s %s\tKubernetes %s\t%s\n", cell.Project, cell.Version, cell.Kubernetes, expected)
	}
	return table.Flush()
}
