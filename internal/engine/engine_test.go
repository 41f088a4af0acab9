package engine

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
)

func TestAPrivatePodmanIsNeverTakenForTheUsers(t *testing.T) {
	g, path := NewWithT(t), t.TempDir()
	t.Setenv("PATH", path)
	t.Setenv("KUBEREPRO_ENGINE", Podman)
	private := Engine{Name: Podman, Program: filepath.Join(t.TempDir(), wrapperDir, Podman), Namespace: "somewhere"}
	g.Expect(os.Mkdir(filepath.Dir(private.Program), 0o755)).To(Succeed())
	g.Expect(os.WriteFile(private.Program, nil, 0o755)).To(Succeed())
	g.Expect(private.Activate()).To(Succeed())
	g.Expect(os.Getenv("PATH")).To(HavePrefix(filepath.Dir(private.Program)))

	_, _, err := Open(t.Context(), t.TempDir(), t.TempDir())
	g.Expect(err).To(MatchError("no container engine works: podman: not installed"))
	g.Expect(os.Getenv("PATH")).To(Equal(path))
}
