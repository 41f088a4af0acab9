package test

import (
	"encoding/base64"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/internal/evidence"
	"github.com/kuberepro/kuberepro/pkg/check"
	"github.com/kuberepro/kuberepro/pkg/scenario"
	"github.com/kuberepro/kuberepro/pkg/step"
)

const proxyPassword = "CANARY-proxy-8"

// leaky shows a secret in every place that a bundle is made from.
func leaky() scenario.Case {
	prints := func(state string) check.Exec {
		return check.Exec{
			Selector:  "app=server",
			Container: "talks",
			Command:   []string{"cat", "/tmp/state"},
			Prints:    state,
		}
	}
	c := small("leaky", "leaky.yaml", prints("broken"), prints("well"))
	c.Project = "ambassador"
	c.Matrix = []scenario.Grid{{Versions: []string{"6.5.16"}, Kubernetes: []string{"1.21.2"}}}
	c.Setup = scenario.Steps{
		step.Install{Release: step.Release{
			Name:      "ambassador",
			Namespace: "api-gateway",
			Values:    []string{"emissary-3299/values.yaml", "testdata/leaky-values.yaml"},
		}},
		step.Apply("testdata/generated-secret.yaml"),
		step.Wait(check.Object{Kind: "Secret", Name: "generated"}),
		step.Apply("testdata/leaky.yaml"),
		step.Wait(
			prints("broken"),
			podIs("object.status.containerStatuses.exists(c, c.restartCount == 1 && c.ready)"),
			check.Log{Selector: "app=server", Matches: "^and on$"},
		),
		step.Try{ID: "kubeconfig", Step: step.Kubectl("config", "view", "--raw")},
		step.Try{ID: "release", Step: step.Kubectl(
			"get", "secrets", "--namespace=api-gateway", "--selector=owner=helm", "--output=yaml",
		)},
		step.Try{ID: "host", Step: step.Kubectl(
			"exec", "server", "--", "echo", "seen-host", os.Getenv("HOME")+"/notes", proxyPassword,
		)},
	}
	c.Symptom = append(c.Symptom,
		check.Log{Selector: "app=server", Matches: "^seen-plain"},
		podIs("true"),
		check.Object{Kind: "Secret", Name: "generated"},
		check.Step{ID: "kubeconfig"}, check.Step{ID: "release"}, check.Step{ID: "host"})
	c.Fixes = []scenario.Fix{{Name: "rotate", Documented: true, Steps: append(onServer("echo well >/tmp/state"),
		step.Kubectl("create", "secret", "generic", "new", "--from-literal=a=CANARY-step-9"),
		step.Kubectl("annotate", "pod/server", "seen-diff=CANARY-step-9"))}}
	return c
}

// filesIn reads a whole folder.
func filesIn(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	NewWithT(t).Expect(fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(data)
		return err
	})).To(Succeed())
	return files
}

// leaks finds canaries and private keys, in plain text or in base64, and also tokens, Helm releases and the home path.
func leaks(text string) []string {
	secret := `CANARY-\w|CANARYkey|eyJhbGci|H4sIAAAA|SDRzSUFB|` + regexp.QuoteMeta(os.Getenv("HOME")) + `/`
	found := regexp.MustCompile(`.{0,40}(`+secret+`).{0,40}`).FindAllString(text, 3)
	for _, word := range regexp.MustCompile(`[A-Za-z0-9+/]{12,}`).FindAllString(text, -1) {
		for start := range 4 {
			decoded, _ := base64.RawStdEncoding.DecodeString(word[start:])
			if strings.Contains(string(decoded), "CANARY") || strings.Contains(string(decoded), "PRIVATE KEY") {
				found = append(found, word)
			}
		}
	}
	return found
}

func TestABundleHasTheEvidenceAndNoSecret(t *testing.T) {
	g := withClusters(t)
	encoded := base64.StdEncoding.EncodeToString([]byte("u:" + proxyPassword))
	g.Expect(leaks("x"+encoded+" "+proxyPassword)).To(HaveLen(2), "the search itself must work")
	t.Setenv("FTP_PROXY", "http://me:"+proxyPassword+"@proxy.invalid")
	f := run(t, "leaky")
	g.Expect(f.code).To(BeZero())

	everything := filesIn(t, f.folder)
	everything["the terminal"] = f.output
	for name, text := range everything {
		g.Expect(leaks(text)).To(BeEmpty(), name)
	}

	dir := filepath.Join(f.folder, f.results.Cells[0].Evidence)
	bundle := filesIn(t, dir)
	const hidden = `REDACTED\w{8}`
	const logs = "cluster-1/at-verdict/logs/default/"
	const talksLog = `(?s)seen-plain X X X\n.*seen-base64 X \w*X.*seen-url X\n` +
		`.*seen-cookie Set-Cookie: id=X; Path=/\n.*seen-bearer Authorization: Bearer X\n` +
		`.*seen-key\n.*X\n.*seen-account X\n`
	const observations = `(?s)Z seen-plain ` + hidden + `.*client-key-data: ` + hidden + `.*seen-host ~/notes ` + hidden
	const environment = `(?s)"kubernetes": "v1\.21\.2".*"chart": "6\.5\.16".*busybox:1": "sha256:`
	for name, want := range map[string]string{
		logs + "server_talks.log":               strings.ReplaceAll(talksLog, "X", hidden),
		logs + "server_crashes.previous.log":    "seen-previous " + hidden,
		logs + "server_floods.log":              `^\[cut to its last 1 MiB`,
		"cuts.txt":                              "server_floods.log: cut",
		"cluster-1/at-verdict/objects.yaml":     `(?s)release: ` + hidden + `.*seen-previous ` + hidden,
		"cluster-1/at-verdict/events.txt":       "Pod/server Started",
		"cluster-1/at-verdict/helm-history.txt": `api-gateway +ambassador +1 .* deployed +ambassador-6\.5\.16`,
		"applied/02-leaky-values.yaml":          "adminPassword: " + hidden,
		evidence.ObservationsFile:               observations,
		"fixes/rotate/change.diff":              `\+    seen-diff: ` + hidden,
		"fixes/rotate/after.md":                 `(?s)healthy: true.*\$ cat /tmp/state\nwell`,
		"environment.json":                      environment,
		evidence.ScriptFile:                     "A word that starts with REDACTED",
	} {
		g.Expect(regexp.MustCompile(want).MatchString(bundle[name])).
			To(BeTrue(), "%s should match %s, and starts: %.3000s", name, want, bundle[name])
	}
	g.Expect(len(bundle[logs+"server_floods.log"])).To(BeNumerically("~", evidence.LogLimit, 200))
	generated := regexp.MustCompile(hidden).FindString(bundle[logs+"server_crashes.previous.log"])
	g.Expect(strings.Count(bundle[evidence.ObservationsFile], "a: "+generated)).
		To(Equal(1), "one value has one placeholder")
	g.Expect(command(t, "verify", dir).Output()).To(ContainSubstring("are as listed"))
}

// expectBundleOfAFailure checks that a cell that ended in error, or was interrupted, left its nodes' logs.
func expectBundleOfAFailure(t *testing.T, folder string) {
	t.Helper()
	g, dir := NewWithT(t), filepath.Join(folder, resultsIn(t, folder).Cells[0].Evidence)
	g.Expect(command(t, "verify", dir).Output()).To(ContainSubstring("are as listed"))
	g.Expect(os.ReadFile(filepath.Join(dir, "cluster-1/at-verdict/nodes/control-plane/state.json"))).
		To(ContainSubstring(`"Running":`))
	g.Expect(os.ReadFile(filepath.Join(dir, "issue.md"))).To(HavePrefix("There is no report to draft"))
}
