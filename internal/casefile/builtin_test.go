package casefile

import (
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/internal/harness"
	"github.com/kuberepro/kuberepro/pkg/scenario"
)

func TestAFolderOfFixturesIsBuiltInUnderItsOwnName(t *testing.T) {
	g := NewWithT(t)
	with := func(inGo, folder, text string) (harness.Suite, error) {
		files := fstest.MapFS{
			folder + "/" + FileName: {Data: []byte(text)},
			"of-a-go-case/pod.yaml": {Data: []byte(pod)},
		}
		return AddFolders(harness.Suite{{Case: scenario.Case{Name: inGo}}}, files, known(t))
	}
	g.Expect(with("other", "bug", small)).To(HaveExactElements(HaveField("Name", "other"), HaveField("Name", "bug")))
	g.Expect(with("other", "misnamed", small)).Error().To(
		MatchError(ContainSubstring("has its folder's name, and this one is bug")),
	)
	g.Expect(with("bug", "bug", small)).Error().To(MatchError(ContainSubstring("a case in Go has that name too")))
	g.Expect(with("other", "bug", small+"hold: 1")).Error().To(MatchError(ContainSubstring("bug/case.yaml:7: hold")))
}

func TestAFoldersOwnProjectMayHaveTheNameOfAKnownOne(t *testing.T) {
	g := NewWithT(t)
	loaded := Load(fstest.MapFS{
		FileName:   {Data: []byte(small + "project: {name: traefik, manifests: pod.yaml}\nversions: 9.0.0\n")},
		"pod.yaml": {Data: []byte(pod)},
	}, known(t))
	g.Expect(loaded.Faults.Fatal()).To(BeFalse(), "%v", loaded.Faults)
	g.Expect(loaded.Case.Folder.Project.Own.Address).To(Equal("pod.yaml"))
}
