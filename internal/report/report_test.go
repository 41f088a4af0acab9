package report

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/internal/model"
)

func cell(version, kubernetes string, verdict model.Verdict) model.Result {
	c := model.Cell{Case: "app-1", Project: "app", Version: version, Kubernetes: kubernetes}
	return model.Result{Cell: c, ID: c.ID(), Title: "It breaks", Verdict: verdict, Expected: verdict}
}

func sample() model.Results {
	reduced, surprise, broken := cell("1.9.0", "1.34.3", model.Reproduced), cell("1.10.0", "1.34.3", model.NotAffected), cell("1.10.0", "1.9.1", model.Error)
	reduced.Substitutions = []model.Substitution{{Kind: model.ReducedChart, Detail: "ours"}}
	reduced.Fixes = []model.FixResult{{Name: "upgrade", Kind: model.Prevent, Documented: true, Outcome: model.Recovered, Expected: model.Recovered}}
	surprise.Expected = model.Reproduced
	broken.Reason, broken.Evidence = "a | b <script>\n# \x1b[2J", "cells/x"
	return model.Results{SchemaVersion: model.SchemaVersion, Cells: []model.Result{surprise, broken, reduced, cell("2.0.0", "1.34.3", model.NotRun)}}
}

func TestMarkdown(t *testing.T) {
	g, page := NewWithT(t), string(sample().markdown())
	g.Expect(page).To(ContainSubstring(`| app | Kubernetes 1.9.1 | Kubernetes 1.34.3 |
|---|---|---|
| 1.9.0 |  | reproduced (reduced chart) |
| 1.10.0 | error | not-affected (expected reproduced) |
| 2.0.0 |  | not-run |

| fix | 1.9.0 on 1.34.3 |
|---|---|
| upgrade (documented, beforehand) | recovered |
`))
	g.Expect(page).To(ContainSubstring("The cause is inferred"))
	g.Expect(page).To(ContainSubstring("upstream fixed it"))
	g.Expect(page).To(ContainSubstring(`error: a \| b &lt;script&gt; # `))
	g.Expect(page).To(ContainSubstring("- reduced-chart: ours"))
}

func TestSummary(t *testing.T) {
	g := NewWithT(t)
	var text strings.Builder
	g.Expect(Summary(&text, sample(), "out")).To(Succeed())
	g.Expect(text.String()).To(HaveSuffix("cells: 1 passed, 2 failed, 1 skipped\n"))
	g.Expect(text.String()).To(ContainSubstring("evidence: out/cells/x"))
	g.Expect(text.String()).NotTo(ContainSubstring("\x1b"))
}

func TestResultsKeepTheContractsNames(t *testing.T) {
	g, folder := NewWithT(t), Folder(filepath.Join(t.TempDir(), "new folder"))
	g.Expect(folder.Vacant()).To(Succeed())
	results := sample()
	results.Runs = []model.Run{{}}
	g.Expect(folder.Write(results)).To(Succeed())
	data, err := os.ReadFile(filepath.Join(string(folder), ResultsFile))
	for name := range strings.FieldsSeq(`schemaVersion runs id started toolVersion source cells run attempt caseDigest case project version
		kubernetes verdict expected reason fixes name kind outcome substitutions detail seconds evidence`) {
		g.Expect(data, err).To(ContainSubstring(`"` + name + `":`))
	}
	g.Expect(os.ReadDir(string(folder))).To(HaveLen(2))
	g.Expect(folder.Vacant()).To(MatchError(ContainSubstring("overwrites nothing")))
	g.Expect(Folder(filepath.Join(string(folder), ResultsFile)).Vacant()).To(MatchError(ContainSubstring("not a directory")))
}
