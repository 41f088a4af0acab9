package e2e_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/internal/harness/suitetest"
	"github.com/kuberepro/kuberepro/internal/report"
	"github.com/kuberepro/kuberepro/internal/triage"
	"github.com/kuberepro/kuberepro/pkg/result"
)

// ranked returns the cases that a text matches, best first. A star follows one whose very cause it shows.
func ranked(t *testing.T, pasted string) (names []string) {
	t.Helper()
	suite, all, known := suitetest.BuiltIn(t), [][]string{}, []triage.Known{}
	for _, c := range suite {
		all = slices.Concat(all, c.Signatures, c.CauseSignatures)
		known = append(known, triage.Known{Error: c.Signatures, Cause: c.CauseSignatures})
	}
	found, err := triage.Scan(strings.NewReader(pasted), all)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	for _, match := range found.Rank(known) {
		if names = append(names, suite[match.Index].Name); match.SameCause {
			names[len(names)-1] += "*"
		}
	}
	return names
}

func matching(t *testing.T, pasted string) []string {
	t.Helper()
	return strings.Fields(strings.ReplaceAll(strings.Join(ranked(t, pasted), " "), "*", ""))
}

func replacing(pattern, with string) func(string) string {
	return func(s string) string { return regexp.MustCompile(pattern).ReplaceAllString(s, with) }
}

// manglings are what happens to a text on its way into a report.
var manglings = map[string]func(string) string{
	"as it is":           func(s string) string { return s },
	"CRLF":               func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
	"coloured":           replacing(`\w+`, "\x1b[1;31m$0\x1b[0m"),
	"wrapped and quoted": replacing(`.{17}`, "$0 │\n> │ "),
	"in a JSON string": func(s string) string {
		quoted, _ := json.Marshal(s)
		return string(quoted)
	},
	"other names": strings.NewReplacer(
		"api-gateway", "edge",
		"kubeflow", "ml",
		"hello-world", "train",
		"Namespace:        argocd", "Namespace: gitops",
		":argocd:", ":gitops:",
		":argo-rollouts:", ":delivery:",
		"/rollouts/argo-rollouts/", "/rollouts/team-a/",
		":ambassador", ":my-release",
	).Replace,
}

// samples returns real output from clusters that had a case's symptom: the raw files in its folder of testdata,
// or else what the published runs saw.
func samples(t *testing.T, name string) (texts []string) {
	t.Helper()
	g := NewWithT(t)
	files, _ := filepath.Glob("testdata/" + name + "/*")
	for _, file := range files {
		raw, err := os.ReadFile(file)
		g.Expect(err).NotTo(HaveOccurred())
		texts = append(texts, string(raw))
	}
	published, err := report.Read("../reports")
	g.Expect(err).NotTo(HaveOccurred())
	for _, cell := range published.Cells {
		if len(files) == 0 && cell.Case == name && cell.Verdict == result.Reproduced {
			texts = append(texts, cell.Observed)
		}
	}
	g.Expect(texts).NotTo(BeEmpty(), name)
	return texts
}

func TestRealOutputMatchesItsOwnCase(t *testing.T) {
	also := map[string][]string{
		"argocd-18993-ha": {"argocd-18993"}, // Its pods show all that those of the other do.
		// These have one symptom, from Helm's library and from its program.
		"helm-8987":          {"helm-8987-releases"},
		"helm-8987-releases": {"helm-8987"},
		// The controller says the same whichever way it lacks the right key.
		"sealed-secrets-378": {"sealed-secrets-414"},
		"sealed-secrets-414": {"sealed-secrets-378"},
	}
	for _, c := range suitetest.BuiltIn(t) {
		for i, text := range samples(t, c.Name) {
			for how, mangle := range manglings {
				want := append(slices.Clone(also[c.Name]), c.Name)
				NewWithT(t).Expect(matching(t, mangle(text))).To(ConsistOf(want), "sample %d of %s, %s", i, c.Name, how)
			}
		}
	}
}

func TestNearMissesMatchNothing(t *testing.T) {
	misses := []string{
		"",
		`Error: secret "argocd-secret" not found`,
		`Error: secret "argocd-redis-ha" not found`,
		`pods "web-5d9c-x" is forbidden: spec.securityContext.runAsUser: Invalid value: 999: ` +
			`must be in the ranges: [1000, 1999]`,
		`http: response.WriteHeader on hijacked connection from example.org/shop.(*socketHandler).ServeHTTP ` +
			`(socket.go:20)`,
		`Error: unknown command "serve" for "argocd-server"`,
		`error: invalid configuration: no configuration has been provided, ` +
			`try setting KUBERNETES_MASTER environment variable`,
		`customresourcedefinitions.apiextensions.k8s.io "widgets.example.org" is forbidden: ` +
			`User "system:serviceaccount:a:b" cannot delete resource "customresourcedefinitions"`,
		"Error: 1 error occurred:\n\t* timed out waiting for the condition",
		`Failed to pull image "nginx": 429 Too Many Requests`,
		`rollouts.argoproj.io is forbidden: User "system:serviceaccount:ci:deployer" cannot list resource "rollouts"`,
		`pod web-1: 3 node(s) didn't match pod anti-affinity rules`,
		`argo-rollouts INFO watching for changes`,
	}
	for _, text := range append(misses, samples(t, "healthy")...) {
		NewWithT(t).Expect(matching(t, text)).To(BeEmpty(), text)
	}
}
