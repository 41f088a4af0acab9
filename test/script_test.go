package test

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/internal/artifact/image"
	"github.com/kuberepro/kuberepro/internal/casefile"
	"github.com/kuberepro/kuberepro/internal/evidence"
	"github.com/kuberepro/kuberepro/internal/plan"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/step"
	"github.com/kuberepro/kuberepro/test/plain"
)

var bundles = flag.String("bundles", "",
	"bundles whose scripts TestTheScriptReproduces runs, separated by spaces, in place of a new one")

var folders = flag.String("folders", "", "the folder that has those bundles' case folders, if they are not built in")

func TestTheScriptReproduces(t *testing.T) {
	g := withClusters(t)
	for _, bundle := range strings.Fields(*bundles) {
		t.Run(filepath.Base(bundle), func(t *testing.T) { runScript(t, bundle) })
	}
	if *bundles == "" {
		f := run(t, "workflows-12980", "--tier", "quick")
		output := runScript(t, filepath.Join(f.folder, f.results.Cells[0].Evidence))
		g.Expect(output).
			To(MatchRegexp(`(?s)init: Error \(exit code 2\): invalid configuration.*patched.*\nhello world\n`))
	}
}

var fixesByHand = regexp.MustCompile(`\nfix\(\) \{\n(  .*\n)*  by_hand `)

// runScript runs a bundle's script, including its fix, with the real kind, kubectl and helm.
func runScript(t *testing.T, bundle string) string {
	t.Helper()
	g, s := NewWithT(t), openSession(t)
	t.Cleanup(func() { g.Expect(s.Close()).To(Succeed()) })
	item := itemOf(t, bundle)
	prepared, err := s.Prepare(t.Context(), item, func(string) {})
	g.Expect(err).NotTo(HaveOccurred())
	if item.Installs.FromGit(item.Version) { // The script must build these itself.
		isBuilt := func(spec image.Spec) bool { return image.Matches(item.Installs.ImageNames(), spec.Names[0]) }
		prepared.Supplies.Images = slices.DeleteFunc(prepared.Supplies.Images, isBuilt)
	}
	tools, err := plain.Tools(t.Context(), "..")
	g.Expect(err).NotTo(HaveOccurred())
	shell, err := plain.Stage(t.Context(), prepared, item.Definition.ClusterConfig(), tools)
	t.Cleanup(func() { g.Expect(shell.Close()).To(Succeed()) })
	g.Expect(err).NotTo(HaveOccurred())
	for _, upgrade := range prepared.Supplies.Upgrades { // The script would pull kind's image of each.
		bare := plan.Item{Cell: result.Cell{Kubernetes: upgrade.Kubernetes}}
		newer, err := s.Prepare(t.Context(), bare, func(string) {})
		g.Expect(err).NotTo(HaveOccurred())
		shell.Setenv(upgrade.ImageVariable(), newer.NodeImage)
	}
	for _, name := range item.Definition.MissingImages {
		shell.Mirror().Withhold(name)
	}

	// The test plays the reader, who is asked to limit pulls by hand and to press Enter. It makes no fix by hand.
	for _, setUp := range item.Definition.Setup {
		if limit, ok := setUp.(step.LimitPulls); ok {
			shell.Mirror().Limit(limit.Image, limit.Status)
		}
	}
	file := filepath.Join(bundle, evidence.ScriptFile)
	command := []string{"-c", `yes "" | bash "$@"`, "bash", file}
	if text, _ := os.ReadFile(file); strings.Contains(string(text), "\n  --fix) ") && !fixesByHand.Match(text) {
		command = append(command, "--fix")
	}
	output, err := shell.Bash(t.Context(), command...)
	t.Log(output)
	g.Expect(output, err).To(MatchRegexp(`(Reproduced|Recovered|Not affected): .*\n$`))
	return output
}

func itemOf(t *testing.T, bundle string) plan.Item {
	t.Helper()
	g := NewWithT(t)
	var cell result.Cell
	data, err := os.ReadFile(filepath.Join(bundle, "result.json"))
	g.Expect(json.Unmarshal(data, &cell), err).To(Succeed())
	known, err := catalog.Load()
	g.Expect(err).NotTo(HaveOccurred())
	if *folders != "" {
		if w := casefile.FindWorkspace(*folders, known); w != nil {
			t.Setenv("SOURCE", w.Dir)
			known, err = casefile.Extend(known, catalog.Local{Dir: w.Dir, Workspace: w.Source})
			g.Expect(err).NotTo(HaveOccurred())
		}
		loaded := casefile.Open(filepath.Join(*folders, cell.Case), known)
		g.Expect(loaded.Faults.Fatal()).To(BeFalse(), cell.Case)
		item := plan.ItemOf(known, loaded.Case, cell)
		item.Tries = plan.AllFixes
		return item
	}
	items, err := plan.Make(suiteOf(t, known), known, plan.Selection{
		Cases:      []string{cell.Case},
		Versions:   strings.Fields(cell.Version), // none for a case without a project
		Kubernetes: []string{cell.Kubernetes},
		Tier:       plan.Quick,
	})
	g.Expect(items, err).NotTo(BeEmpty()) // A race has several attempts.
	return items[0]
}
