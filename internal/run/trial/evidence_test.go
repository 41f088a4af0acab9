package trial_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberepro/kuberepro/internal/artifact"
	"github.com/kuberepro/kuberepro/internal/artifact/image"
	"github.com/kuberepro/kuberepro/internal/cluster/fake"
	"github.com/kuberepro/kuberepro/internal/evidence"
	"github.com/kuberepro/kuberepro/internal/evidence/redact"
	"github.com/kuberepro/kuberepro/pkg/check"
	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

func TestEvidence(t *testing.T) {
	inBubble(t, "the logs at the verdict are saved before a fix replaces their pod", func(f *fixture) {
		pod := fake.Pod("shop", "web", nil)
		f.Setup = append(f.Setup, does("deploy", func(c *fake.Cluster) {
			c.Put(pod)
			c.Log(pod, fake.Container, "permission denied")
		}))
		replace := does("replace", func(c *fake.Cluster) {
			c.Delete(pod)
			c.Put(fake.Deployment("shop", "new-web", true))
		})
		f.Fixes = []scenario.Fix{{Name: "a", Documented: true, Steps: scenario.Steps{replace, becomes("heal", fine)}}}
		f.run()

		files := f.evidence()
		f.Expect(files["cluster-1/at-verdict/logs/shop/web_main.log"]).To(ContainSubstring("permission denied"))
		f.Expect(files["cluster-1/at-verdict/objects.yaml"]).To(ContainSubstring("phase: broken"))
		f.Expect(files["cluster-1/at-end/objects.yaml"]).To(ContainSubstring("phase: fine"))
		f.Expect(files[evidence.ObservationsFile]).To(ContainSubstring("the app is broken"))
		f.Expect(files[evidence.FixFile("a", "before.md")]).To(ContainSubstring("the app is broken"))
		f.Expect(files[evidence.FixFile("a", "change.diff")]).To(MatchRegexp(`\+\s+name: new-web`))
		f.Expect(files[evidence.FixFile("a", "after.md")]).To(ContainSubstring("After a: recovered"))
		f.Expect(files[evidence.ScriptFile]).To(MatchRegexp(`(?s)install.*deploy.*replace`))
		f.Expect(strings.Count(files[evidence.TimelineFile], `"round"`)).To(BeNumerically(">", 2*hold))
		f.Expect(files).NotTo(HaveKey(ContainSubstring("nodes/")))
	})
	inBubble(t, "the result has a check's sentence, the start of its output, and the error in it", func(f *fixture) {
		log := "started\nE1 cannot open x\n" + strings.Repeat("more\n", 100)
		f.Signatures = [][]string{{"cannot open *"}}
		f.Symptom = append(f.Symptom, check.Says("it complains", always(result.Saw(true, "a line").With(log))))
		res := f.run()
		f.Expect(res.Message).To(Equal("E1 cannot open x"))
		f.Expect(res.Checks).To(ContainElement(And(
			HaveField("Says", "it complains"),
			HaveField("Output", MatchRegexp(`^started\nE1.*\n(more\n){28}\.\.\.$`)))))
		f.Expect(f.evidence()[evidence.ObservationsFile]).To(ContainSubstring("complains."))
	})
	inBubble(t, "the result lists the substitutions of the images that were pulled, once each", func(f *fixture) {
		standIn := func(name string) image.Spec {
			return image.Spec{
				Names:        []string{"example.com/" + name},
				Substitution: &result.Substitution{Kind: result.StandInImage, Detail: "a stand-in"},
			}
		}
		f.job.Supplies.Images = []image.Spec{standIn("db"), standIn("unused")}
		f.job.Supplies.Releases = map[string]artifact.Release{"1.0.0": {ChartVersion: "1.0.0", Program: "7.1.0"}}
		f.Substitutions = []result.Substitution{{Kind: result.Emulation, Detail: "a load balancer"}}
		f.Trigger = scenario.Steps{does("trigger", func(c *fake.Cluster) { requestImage(c, "db") })}
		f.Fixes = []scenario.Fix{preventive("a")}
		res := f.run()
		f.Expect(res.Substitutions).To(HaveExactElements(
			HaveField("Detail", "a load balancer"),
			HaveField("Detail", "example.com/db:1: a stand-in"),
		))
		f.Expect(res.ProgramVersion).To(Equal("7.1.0"))
		environment := f.evidence()["environment.json"]
		f.Expect(environment).To(And(ContainSubstring("example.com/db:1"), ContainSubstring("7.1.0")))
	})
	inBubble(t, "no cluster is created if the folder cannot be", func(f *fixture) {
		f.job.Bundle = filepath.Join(f.job.Bundle, "a-file")
		f.Expect(os.WriteFile(f.job.Bundle, nil, 0o600)).To(Succeed())
		f.Expect(f.run()).To(haveVerdict(result.Error, "not a directory"))
		f.Expect(f.clusters).To(BeEmpty())
	})
	inBubble(t, "the cell ends as soon as its evidence cannot be written", func(f *fixture) {
		remove := does("trigger", func(*fake.Cluster) { f.Expect(os.RemoveAll(f.job.Bundle)).To(Succeed()) })
		f.Trigger = scenario.Steps{remove}
		res := f.run()
		f.Expect(res).To(haveVerdict(result.Error, "^writing the evidence: "))
		f.Expect(watches(res)).To(ConsistOf(0))
	})
}

func TestRedaction(t *testing.T) {
	const canary = "tweet-tweet-4711"
	redactIt := stepFunc{"log-in", func(_ context.Context, env scenario.Env) error {
		env.Redact(canary)
		return nil
	}}
	sources := map[string]func(f *fixture){
		"a Secret in the cluster": func(f *fixture) {
			f.prepare = func(_ int, c *fake.Cluster) {
				data := map[string][]byte{"password": []byte(canary)}
				c.Put(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "login"}, Data: data})
			}
		},
		"a step that calls Redact": func(f *fixture) { f.Setup = append(f.Setup, redactIt) },
		"the host's environment": func(f *fixture) {
			f.job.Secrets = redact.FromEnvironment([]string{"GITHUB_TOKEN=" + canary})
		},
		"the cluster's client key": func(f *fixture) {
			f.prepare = func(_ int, c *fake.Cluster) { c.KubernetesRestConfig().KeyData = []byte(canary) }
		},
		"a file of the case": func(f *fixture) {
			manifest := "apiVersion: v1\nkind: Secret\nmetadata: {name: login}\nstringData: {password: " + canary + "}"
			f.Files = fstest.MapFS{"secret.yaml": {Data: []byte(manifest)}}
			unused := scenario.Fix{Name: "unused", Improves: scenario.Checks{check.Denied{File: "secret.yaml"}}}
			unused.Exists.Version = ">=2.0.0"
			f.Fixes = append(f.Fixes, unused)
		},
	}
	for name, addSource := range sources {
		inBubble(t, "of a secret from "+name, func(f *fixture) {
			pod := fake.Pod("shop", "web", nil)
			f.Trigger = scenario.Steps{does("send "+canary, func(c *fake.Cluster) {
				c.Put(pod)
				c.Log(pod, fake.Container, "received "+canary)
			})}
			f.Symptom = scenario.Checks{always(result.Saw(true, "it echoed %s", canary).With("raw " + canary))}
			f.Fixes = []scenario.Fix{{Name: "a", Steps: scenario.Steps{fails("a", errors.New("rejected "+canary))}}}
			addSource(f)

			cell := f.start()
			results, err := json.Marshal([]result.Result{cell.Reproduce(), cell.TryFix(f.Fixes[0]), cell.Finish()})
			f.Expect(err).NotTo(HaveOccurred())
			outputs := f.evidence()
			outputs["the results"], outputs["the progress"] = string(results), fmt.Sprint(f.progress)
			for name, text := range outputs {
				f.Expect(text).NotTo(ContainSubstring(canary), "in %s", name)
			}
			f.Expect(outputs["the results"]).To(ContainSubstring("it echoed " + redact.Prefix))
			f.Expect(outputs["the results"]).To(ContainSubstring("rejected " + redact.Prefix))
			f.Expect(outputs["the progress"]).To(ContainSubstring("send " + redact.Prefix))
			f.Expect(outputs["cluster-1/at-verdict/logs/shop/web_main.log"]).
				To(ContainSubstring("received " + redact.Prefix))
		})
	}

	inBubble(t, "of a secret that only a later text of the result labels as one", func(f *fixture) {
		f.Symptom = scenario.Checks{always(result.Saw(true, "it echoed %s", canary))}
		f.Fixes = []scenario.Fix{{Name: "a", Steps: scenario.Steps{fails("a", errors.New("password="+canary))}}}
		cell := f.start()
		defer cell.Finish()
		f.Expect(cell.TryFix(f.Fixes[0]).Observed).To(HavePrefix("it echoed " + redact.Prefix))
	})
}
