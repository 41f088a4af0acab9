package casefile

import (
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/pkg/result"
	"github.com/kuberepro/kuberepro/pkg/step"
)

func TestWhatAClusterWillNotDoIsSaidBeforehand(t *testing.T) {
	const policy = "apiVersion: networking.k8s.io/v1\nkind: NetworkPolicy\nmetadata: {name: a}\n"
	for more, want := range map[string]string{
		"addons: ingres":                                `7: unknown add-on "ingres"; nearest known: ingress`,
		"requires: {cgroup: 2}":                         `7: unknown key "cgroup"`,
		"requires: {version: 2.x}":                      "7: version is that of a project",
		"requires: {kernel: new}":                       `7: "new" is not a range of versions`,
		"requires: {runtime: '>=2'}":                    "7: start with the runtime's name",
		"requires: {networkPlugin: calico}":             "7: warning: clusters have kindnet or ptp",
		"requires: {kubeProxyMode: ipvs}":               "7: warning: no cell will run unless profile",
		"setup: {kubectl: [create, ingress, a]}":        "warning: the case has an Ingress",
		"setup: {stopNode: worker}":                     "7: the cluster has no worker",
		"setup: {stopNode: control-plane}":              "7: only a worker can be stopped",
		"setup: {upgradeCluster: next}":                 `7: unknown Kubernetes version "next"`,
		"setup: {install: {project: argo-cd}}":          "7: a second project needs its version",
		"setup: {install: {project: helm}}":             "7: helm is a command",
		"setup: {helm: [install, a, ./none]}":           "none",
		"setup: {helm: [pull, 'oci://a.test/b']}":       "warning: Helm runs in a node, which cannot reach oci:",
		"setup: {restartAPIServer: {flags: {v=4: ''}}}": `7: "v=4" is not the name of a flag`,
		"final: {stream: feed}":                         `7: unknown stream "feed"`,

		"final: {http: {pod: a, port: 1}, where: http.silent}":                    "7: warning: silence and a dropped",
		"final: {exec: {pod: a, command: [a]}, where: exec.hung}":                 "7: say after how long",
		"final: {grpc: {pod: a, port: 1}, where: 'grpc.code == \"UNAVAILABLE\"'}": "nearest known: Unavailable",
		"final: {grpc: {pod: a, port: 1, method: Check}}":                         "7: write the method as",

		"setup: {apply: policy.yaml}\nfinal: {http: {pod: a, port: 1}}": "8: warning: this request goes through a port",
	} {
		NewWithT(t).Expect(said(load(t, small+more, "policy.yaml", policy))).To(ContainSubstring(want), more)
	}
}

func TestASymptomOfAFailedPullNeedsAMissingImage(t *testing.T) {
	g := NewWithT(t)
	const text = head + "healthy: {object: {kind: Pod}}\nsetup: {kubectl: [run, a, --image=a.test/b]}\n" +
		`symptom: {event: {}, where: 'event.message.contains("ErrImagePull")'}` + "\n"
	g.Expect(said(load(t, text))).To(ContainSubstring("list the image under missingImages"))
	g.Expect(load(t, text+"missingImages: a.test/b").Faults).To(BeEmpty())
}

func TestSeveralAffectedRangesAndNoDocumentedFix(t *testing.T) {
	g := NewWithT(t)
	loaded := load(t, small+"affected: [{kubernetes: '<1.25'}, {kubernetes: 1.30.x}]\n"+
		"fixes: [{name: a, steps: {kubectl: [version]}}, {name: b, steps: {kubectl: [version]}}]")
	g.Expect(loaded.Faults).To(BeEmpty())
	g.Expect(loaded.Case.Fixes).To(HaveEach(HaveField("Documented", false)))
	for kubernetes, want := range map[string]result.Verdict{
		"1.24.3": result.Reproduced, "1.29.4": result.NotAffected, "1.30.3": result.Reproduced,
	} {
		g.Expect(loaded.Case.Expect.For(result.Cell{Kubernetes: kubernetes}).Is).To(Equal(want), kubernetes)
	}
}

func TestHelmSeesTheFilesThatItsArgumentsName(t *testing.T) {
	g := NewWithT(t)
	loaded := load(t, small+"setup: {helm: [install, web, chart, -f, more.yaml, --set-file=motd=motd.txt]}",
		"chart/Chart.yaml", "name: a", "more.yaml", "a: 1", "motd.txt", "hello", "unused.txt", "")
	g.Expect(loaded.Faults).To(BeEmpty())
	g.Expect(loaded.Case.Setup[0].(step.HelmCommand).Files).To(ConsistOf("chart/Chart.yaml", "more.yaml", "motd.txt"))
	g.Expect(loaded.Case.Needs(nil).Others).To(ConsistOf(result.ProjectVersion{Project: "helm"}))
}

func TestTheFoldersOfTheCapabilitiesAreValid(t *testing.T) {
	g := NewWithT(t)
	folders, _ := filepath.Glob("../../test/capabilities/testdata/*/case.yaml")
	g.Expect(folders).NotTo(BeEmpty())
	for _, folder := range folders {
		loaded := Open(folder, known(t))
		g.Expect(loaded.Faults.Fatal()).To(BeFalse(), said(loaded))
	}
}
