package script

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"
)

func TestTheShellNeverExecutesText(t *testing.T) {
	dir := t.TempDir()
	special := rapid.Map(rapid.SliceOf(rapid.SampledFrom([]string{
		"'", `"`, "$(touch ran)", "`touch ran`", "$HOME", `\`, "\n", "EOF", "\nEOF\n",
		" ", "*", "~", ";", "#", "!", "a", "é",
	})), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(rt *rapid.T) {
		g, text := NewWithT(rt), special.Draw(rt, "text")
		s := &Script{}
		s.Function("main", func() {
			s.Capture("PATH", "echo", "a b")
			s.Run("printf", "%s|", text, text+Variable("PATH")+text)
			s.File("../plain", text+".")
			s.File("with variable", text+Variable("PATH"))
			s.Line("# " + OneLine(text))
		})
		bash := exec.CommandContext(t.Context(), "bash", "-euc", s.String()+"main")
		bash.Dir = dir
		g.Expect(bash.CombinedOutput()).To(BeEquivalentTo(text + "|" + text + "a b" + text + "|"))
		g.Expect(os.ReadFile(filepath.Join(dir, "plain"))).To(BeEquivalentTo(text + ".\n"))
		g.Expect(os.ReadFile(filepath.Join(dir, "with variable"))).To(BeEquivalentTo(text + "a b\n"))
		g.Expect(os.ReadDir(dir)).To(HaveLen(2))
	})
}

func TestSeeFailsUnlessALineMatches(t *testing.T) {
	for pattern, want := range map[string]string{
		`^after \d+ s$`: "after 12 s\n",
		"absent":        "never saw /absent/ from: echo after 12 s\n",
	} {
		s := &Script{}
		s.Function("main", func() { s.See(pattern, "echo", "after 12 s") })
		bash := exec.CommandContext(t.Context(), "bash", "-euc", "patience=0\n"+s.String()+"main")
		bash.Dir = t.TempDir()
		output, err := bash.CombinedOutput()
		NewWithT(t).Expect(string(output)).To(Equal(want))
		NewWithT(t).Expect(err != nil).To(Equal(pattern == "absent"))
	}
}

func TestJoinQuotesOnlyWhatNeedsIt(t *testing.T) {
	joined := Join("kubectl", "--for=condition=Ready", "", "a b", "it's", "pod/"+Variable("Name"), Variable("a")+" b")
	NewWithT(t).Expect(joined).To(Equal(`kubectl --for=condition=Ready '' 'a b' 'it'"'"'s' pod/"$name" "$a"' b'`))
}

func TestACasesVariableLeavesTheScriptsOwnAlone(t *testing.T) {
	s := &Script{}
	s.Capture("cluster", "echo", "theirs")
	s.Line(`echo "$cluster" ` + Join(Variable("cluster")))
	bash := exec.CommandContext(t.Context(), "bash", "-euc", "cluster=ours\n"+s.String())
	NewWithT(t).Expect(bash.CombinedOutput()).To(BeEquivalentTo("ours theirs\n"))
}
