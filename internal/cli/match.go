package cli

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/kuberepro/kuberepro/internal/base/textfile"
	"github.com/kuberepro/kuberepro/internal/evidence/script"
	"github.com/kuberepro/kuberepro/internal/report"
	"github.com/kuberepro/kuberepro/internal/report/casepage"
	"github.com/kuberepro/kuberepro/internal/triage"
)

const maxInputBytes = 64 << 20

func (a *app) matchCommand() *cobra.Command {
	var folders []string
	cmd := &cobra.Command{
		Use:   "match [FILE]",
		Short: "Name the known cases that a log, or the output of kubectl describe, resembles",
		Long: `Name the known cases that a log, or the output of kubectl describe, resembles.

It reads the file, or standard input, and sends it nowhere. The best match comes first. Each says whether the text
shows its cause, or only an error that other causes give too.
Exit codes: 0 a case matches; 1 none does; 2 the text cannot be read.`,
		Example: "  kubectl describe pods -n argocd | kuberepro match",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			suite, _, err := a.withFolders(folders, cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			file := "-"
			if len(args) > 0 {
				file = args[0]
			}
			var signatures [][]string
			var known []triage.Known
			for _, c := range suite {
				signatures = slices.Concat(signatures, c.Signatures, c.CauseSignatures)
				known = append(known, triage.Known{Error: c.Signatures, Cause: c.CauseSignatures})
			}
			found, err := scanInput(cmd, file, signatures)
			if err != nil {
				return err
			}
			var advice []string
			for _, match := range found.Rank(known) {
				c := suite[match.Index]
				runAs := c.Name
				if c.Folder != nil && c.Folder.Given != "" {
					runAs = script.Join(c.Folder.Given)
				}
				advice = append(advice, casepage.Advice(c, match, runAs))
			}
			if len(advice) == 0 {
				fmt.Fprintln(cmd.OutOrStdout(), "no match")
				return exit{code: report.ExitSurprise}
			}
			fmt.Fprint(cmd.OutOrStdout(), textfile.Printable(strings.Join(advice, "\n")))
			return nil
		},
	}
	cmd.Flags().StringArrayVar(&folders, "case", nil, "a case `folder` whose signatures count too; may be repeated")
	return cmd
}

// scanInput looks for signatures in a file, or in standard input for "-".
func scanInput(cmd *cobra.Command, name string, signatures [][]string) (triage.Found, error) {
	var source io.Reader
	if name == "-" {
		source = cmd.InOrStdin()
		name = "standard input"
		if term.IsTerminal(int(os.Stdin.Fd())) {
			fmt.Fprintln(cmd.ErrOrStderr(), "Paste the text, and then press Ctrl-D.")
		}
	} else {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		source = file
	}
	// A read cannot be cancelled, so it runs in a goroutine that an interrupt abandons.
	var found triage.Found
	done := make(chan error, 1)
	go func() {
		var err error
		found, err = triage.Scan(textfile.Stream(source, maxInputBytes), signatures)
		done <- err
	}()
	select {
	case <-cmd.Context().Done():
		return nil, errInterrupted
	case err := <-done:
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		return found, nil
	}
}
