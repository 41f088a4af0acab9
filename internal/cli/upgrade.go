package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kuberepro/kuberepro/internal/base/suggest"
	"github.com/kuberepro/kuberepro/internal/base/textfile"
	"github.com/kuberepro/kuberepro/internal/report/matrix"
	"github.com/kuberepro/kuberepro/internal/report/published"
	"github.com/kuberepro/kuberepro/pkg/result"
)

func (a *app) upgradeCommand() *cobra.Command {
	var u matrix.Upgrade
	var runs []string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "upgrade PROJECT --from VERSION --to VERSION",
		Short: "Say which known bugs an upgrade fixes, introduces or keeps",
		Long: `Say which known bugs an upgrade fixes, introduces or keeps.

PROJECT may be kubernetes. It reads the published matrix, and starts no cluster. A bug that was not judged on both
versions is untested, and is shown with the nearest versions that were. A version such as 1.34 stands for its series.`,
		Example: "  kuberepro upgrade argo-cd --from 2.12.3 --to 3.1.16\n" +
			"  kuberepro upgrade kubernetes --from 1.29 --to 1.34 --json",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			cells := published.BuiltIn()
			if len(runs) > 0 {
				merged, _, err := a.merge(runs, "", cmd.ErrOrStderr())
				if cells = merged.Cells; err != nil {
					return err
				}
			}
			u.Project = strings.ToLower(args[0])
			if err := checkUpgrade(&u, cells); err != nil {
				return err
			}
			advice := u.Advise(cells)
			if !asJSON {
				printAdvice(cmd.OutOrStdout(), u, advice)
				return nil
			}
			encoder := json.NewEncoder(cmd.OutOrStdout())
			encoder.SetIndent("", "  ")
			return failed(encoder.Encode(advice))
		},
	}
	cmd.Flags().StringVar(&u.From, "from", "", "the `version` that you have")
	cmd.Flags().StringVar(&u.To, "to", "", "the `version` that you would have")
	cmd.Flags().StringVar(&u.Kubernetes, "k8s", "",
		"the Kubernetes `version` that stays (default the newest that both were judged on)")
	cmd.Flags().StringArrayVar(&runs, "results", nil,
		"a `run` to read in place of the published matrix; may be repeated")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

var versionOrSeries = regexp.MustCompile(`^[vV]?(\d+\.\d+(\.\d+\S*)?)$`)

// checkUpgrade also writes the versions as results do.
func checkUpgrade(u *matrix.Upgrade, cells []result.Result) error {
	projects, versions := []string{matrix.KubernetesItself}, []string{}
	for _, cell := range cells {
		if versions = append(versions, cell.Version); cell.Project != "" && !slices.Contains(projects, cell.Project) {
			projects = append(projects, cell.Project)
		}
	}
	if !slices.Contains(projects, u.Project) {
		return suggest.Unknown("project", u.Project, projects)
	}
	if u.From == "" || u.To == "" {
		return errors.New("upgrade needs --from and --to")
	}
	for _, flag := range []struct {
		name  string
		value *string
	}{{"from", &u.From}, {"to", &u.To}, {"k8s", &u.Kubernetes}} {
		if parts := versionOrSeries.FindStringSubmatch(*flag.value); parts != nil {
			*flag.value = parts[1]
		} else if *flag.value != "" && !slices.Contains(versions, *flag.value) { // A run may have a branch.
			return fmt.Errorf("--%s is %q; write a version such as 1.2.3, or a series such as 1.2",
				flag.name, *flag.value)
		}
	}
	switch {
	case u.From == u.To:
		return fmt.Errorf("--from and --to are both %s", u.From)
	case u.Project == matrix.KubernetesItself && u.Kubernetes != "":
		return errors.New("an upgrade of Kubernetes has its versions in --from and --to; leave --k8s out")
	default:
		return nil
	}
}

func printAdvice(w io.Writer, u matrix.Upgrade, advice matrix.Advice) {
	var text strings.Builder
	fmt.Fprintf(&text, "%s from %s to %s: %d fixed, %d introduced, %d remaining, %d untested\n",
		u.Project, u.From, u.To, len(advice.Fixed), len(advice.Introduced), len(advice.Remains), len(advice.Untested))
	for _, group := range []struct {
		heading string
		bugs    []matrix.Bug
	}{
		{"Introduced", advice.Introduced},
		{"Remaining", advice.Remains},
		{"Fixed", advice.Fixed},
		{"In neither version", advice.Unaffected},
		{"Untested, so nothing is known of this upgrade", advice.Untested},
	} {
		if len(group.bugs) > 0 {
			fmt.Fprintf(&text, "\n%s\n", group.heading)
		}
		for _, bug := range group.bugs {
			fmt.Fprintf(&text, "  %s: %s\n", bug.Case, bug.Title)
			for _, note := range bug.Notes {
				fmt.Fprintf(&text, "    %s\n", note)
			}
			for _, cure := range bug.Cures {
				var marks []string
				if !cure.Control {
					marks = []string{matrix.NoControl}
				}
				name := matrix.WithMarks(cure.Name, marks)
				fmt.Fprintf(&text, "    cure: %s\n", strings.TrimSuffix(name+": "+cure.About, ": "))
			}
			if bug.Report != "" {
				fmt.Fprintf(&text, "    %s\n", bug.Report)
			}
		}
	}
	fmt.Fprint(w, textfile.Printable(text.String()))
}
