package repro

import (
	"context"
	"encoding/base64"
	"errors"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/internal/artifact"
	"github.com/kuberepro/kuberepro/internal/cluster/helm"
	"github.com/kuberepro/kuberepro/internal/evidence/redact"
	"github.com/kuberepro/kuberepro/internal/evidence/script"
	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/internal/harness/suitetest"
	"github.com/kuberepro/kuberepro/internal/plan"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
	"github.com/kuberepro/kuberepro/pkg/step"
)

// scriptOf is the script of a case whose default cell ran to its end.
func scriptOf(t *testing.T, c harness.Case) string {
	t.Helper()
	g := NewWithT(t)
	known, err := catalog.Load()
	g.Expect(err).NotTo(HaveOccurred())
	item := plan.ItemOf(known, c, c.Cells()[0])
	cell, releases := item.Cell, map[string]artifact.Release{}
	for _, project := range known.Projects {
		for _, v := range project.Versions {
			release := artifact.Release{
				Program: v.ProgramVersion(), Manifests: project.Manifests, Command: project.Command,
			}
			if v.Chart != nil {
				release.Chart, release.ChartRepo = &helm.Chart{}, project.Upstream(*v.Chart)
			}
			releases[artifact.ReleaseKey(cell, project.Name, v.Version)] = release
		}
	}
	fix := c.Fixes[slices.IndexFunc(c.Fixes, func(f scenario.Fix) bool { return f.Documented })]
	reproduced := result.Result{Cell: cell, Verdict: result.Reproduced}
	ran := Ran{Case: c, Result: reproduced, Setup: c.Setup, Trigger: c.Trigger, Fix: &fix}
	env := &harness.Env{Cell: cell, Files: c.Files, Releases: releases, Secrets: redact.New(redact.Seed{})}
	text, err := Script(ran, env)
	g.Expect(err).NotTo(HaveOccurred())
	return text
}

func TestEveryCaseHasAScriptThatParsesAndCanBeRead(t *testing.T) {
	for _, c := range suitetest.BuiltIn(t) {
		g, text := NewWithT(t), scriptOf(t, c)
		parse := exec.CommandContext(t.Context(), "bash", "-n")
		parse.Stdin = strings.NewReader(text)
		g.Expect(parse.CombinedOutput()).To(BeEmpty(), c.Name)
		g.Expect(text).NotTo(
			Or(ContainSubstring(redact.Prefix), ContainSubstring("\x00"), ContainSubstring("${namespace}")),
			c.Name,
		)
		g.Expect(strings.Count(text, "\n")).To(BeNumerically("<", 300), c.Name)
	}
}

func TestNoStepComesBeforeTheClusterCanRunPods(t *testing.T) {
	g, c := NewWithT(t), suitetest.BuiltIn(t)[0]
	const account = `kubectl get serviceaccount default`
	g.Expect(scriptOf(t, c)).To(MatchRegexp(`--wait 2m\n  see .* ` + account + `.*\n  rolled_out kube-system\n`))
	pasted := Steps(Ran{Case: c}, &harness.Env{Secrets: redact.New(redact.Seed{})})
	g.Expect(pasted).To(MatchRegexp(`--wait 2m\nuntil ` + account))
}

func TestTheImageOfEachUpgradeCanBeReplaced(t *testing.T) {
	g, sh := NewWithT(t), &script.Script{}
	env := &harness.Env{Upgrades: []artifact.Upgrade{{Kubernetes: "1.24.3"}, {Kubernetes: "1.25.3"}}}
	harness.ScriptSteps(sh, env, step.UpgradeCluster{Kubernetes: "1.25"})
	g.Expect(sh.String()).To(And(
		ContainSubstring(`upgrade_cluster v1.24.3 "${NODE_IMAGE_1_24_3:-docker.io/kindest/node:v1.24.3}"`),
		ContainSubstring(`upgrade_cluster v1.25.3 "${NODE_IMAGE_1_25_3:-docker.io/kindest/node:v1.25.3}"`),
		ContainSubstring(`--entrypoint tar "$2"`),
	))
}

func TestAScriptKillsAStepThatOutlastsItsTime(t *testing.T) {
	g, dir, sh := NewWithT(t), t.TempDir(), &script.Script{}
	sh.Function("steps", func() {
		harness.ScriptSteps(sh, &harness.Env{}, scenario.Steps{
			step.Try{ID: "slow", KillAfter: time.Second, Step: shell("sh -c 'echo begun; exec sleep 600'; echo ended")},
			step.Try{ID: "quick", KillAfter: time.Hour, Step: shell("echo done")},
		}...)
	})
	run := exec.CommandContext(t.Context(), "bash", "-euc", sh.String()+"steps; cat slow.ok quick.ok")
	run.Dir = dir
	g.Expect(run.Output()).To(BeEquivalentTo("begun\nkilled after 1s\ndone\nfalse\ntrue\n"))
}

// shell is a step that is only a line of the script.
type shell string

func (s shell) String() string                           { return string(s) }
func (s shell) Do(context.Context, scenario.Env) error   { return errors.ErrUnsupported }
func (s shell) Script(sh *script.Script, _ *harness.Env) { sh.Line(string(s)) }

func TestNoBuiltInScriptNeedsAHandBeyondTheMirror(t *testing.T) {
	for _, c := range suitetest.BuiltIn(t) {
		limited := slices.ContainsFunc(c.Setup, func(s scenario.Step) bool { _, is := s.(step.LimitPulls); return is })
		NewWithT(t).Expect(strings.Contains(scriptOf(t, c), "by_hand")).To(Equal(limited), c.Name)
	}
}

func TestAPreventiveFixComesBeforeTheTrigger(t *testing.T) {
	NewWithT(t).Expect(scriptOf(t, suitetest.BuiltIn(t)[0])).To(
		ContainSubstring("--fix) steps() { create_cluster; set_up; stage=steps; fix; trigger; " +
			"stage=recovery; see_it_work; }"),
	)
}

func TestRedactionLeavesTheQuotingWhole(t *testing.T) {
	c := suitetest.BuiltIn(t)[0]
	c.Setup = scenario.Steps{step.Kubectl("x", "--docker-password", "short", "--patch", `{"password": "it's secret"}`)}
	NewWithT(t).Expect(scriptOf(t, c)).To(
		MatchRegexp(`kubectl x --docker-password REDACTED\w{8} --patch '{"password": "REDACTED\w{8}"}'\n`),
	)
}

func TestASecretsDataStillDecodesToTheValueThatAStepGivesIt(t *testing.T) {
	g, c := NewWithT(t), suitetest.BuiltIn(t)[0]
	c.Setup = scenario.Steps{
		step.Kubectl("create", "secret", "generic", "db", "--from-literal=phrase=open-sesame"),
		step.Kubectl("patch", "secret", "db", "--patch", `{"data": {"again": "b3Blbi1zZXNhbWU="}}`),
		step.Kubectl("wait", "secret/db", "--for=jsonpath={.data.phrase}=b3Blbi1zZXNhbWU="),
	}
	text := scriptOf(t, c)
	encoded := base64.StdEncoding.EncodeToString([]byte(redact.New(redact.Seed{}).Placeholder("open-sesame")))
	g.Expect(text).NotTo(Or(ContainSubstring("open-sesame"), ContainSubstring("b3Blbi1zZXNhbWU")))
	g.Expect(text).To(ContainSubstring(`"again": "` + encoded + `"`))
	g.Expect(text).To(ContainSubstring("{.data.phrase}=" + encoded))
	g.Expect(redact.Review("password: " + encoded)).To(BeEmpty())
}

func TestAStateIsSeenAgainAfterItsHold(t *testing.T) {
	c := suitetest.BuiltIn(t)[0]
	c.Final = nil
	NewWithT(t).Expect(scriptOf(t, c)).To(
		ContainSubstring("trigger; stage=symptom; see_the_symptom; sleep 10; see_the_symptom; }"))
}

func TestTheNodeIsPinnedToTheDigestThatRanOrElseToKinds(t *testing.T) {
	g, c := NewWithT(t), suitetest.BuiltIn(t)[0]
	g.Expect(scriptOf(t, c)).To(MatchRegexp(`"\$\{NODE_IMAGE:-kindest/node:v1\.21\.2@sha256:[0-9a-f]{64}\}"`))

	cell := result.Result{Cell: result.Cell{Kubernetes: "1.34.3"}}
	cell.Images = map[string]string{"docker.io/kindest/node:v1.34.3": "sha256:locked"}
	g.Expect(nodeImage(Ran{Result: cell})).To(Equal(`"${NODE_IMAGE:-kindest/node:v1.34.3@sha256:locked}"`))
	cell.Kubernetes = "1.34.99"
	g.Expect(nodeImage(Ran{Result: cell})).To(Equal(`"${NODE_IMAGE:-kindest/node:v1.34.99}"`))
}

func TestTheScriptAsksForANodeImageThatWasTheUsersOwn(t *testing.T) {
	ran := Ran{Result: result.Result{Cell: result.Cell{Kubernetes: "1.34.3"}}, OwnNode: true}
	NewWithT(t).Expect(nodeImage(ran)).To(HavePrefix(`"${NODE_IMAGE:?`))
}

func TestAScriptEndsWithWhatItSawAndItsExitCode(t *testing.T) {
	text := scriptOf(t, suitetest.BuiltIn(t)[0])
	for _, c := range []struct {
		functions, flag, last string
		code                  int
	}{
		{"", "", "Reproduced: the symptom was seen.", 0},
		{"", "--fix", "Recovered: after the fix it was seen to work.", 0},
		{"see_the_symptom() { left_to_you=yes; }", "", "Partly checked.", 0},
		{"see_the_symptom() { exit 1; }", "", "Not reproduced:", 1},
		{"see_it_work() { false; }", "--fix", "It was not seen to work.", 1},
		{"trigger() { false; }", "", "No result:", 3},
		{"fix() { exit 1; }", "--fix", "No result:", 3},
	} {
		// This is about the script's ending alone, so its stages are replaced. Real ones run in test/.
		stages := "for f in create_cluster set_up trigger fix see_the_symptom see_it_work sleep; do " +
			`eval "$f() { :; }"; done` + "\n" + c.functions + "\ntrap finish EXIT"
		changed := strings.Replace(text, "trap finish EXIT", stages, 1)
		run := exec.CommandContext(t.Context(), "bash", "-c", changed, "repro.sh", c.flag)
		run.Env = append(run.Environ(), "TMPDIR="+t.TempDir())
		output, _ := run.Output()
		NewWithT(t).Expect(string(output)).To(MatchRegexp(`\n`+c.last+`.*\n$`), c.functions)
		NewWithT(t).Expect(run.ProcessState.ExitCode()).To(Equal(c.code), c.functions)
	}
}
