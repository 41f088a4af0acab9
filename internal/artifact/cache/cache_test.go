package cache

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"
)

var key = Key{Kind: "test", Label: "a test entry", Inputs: []string{"a", "b"}}

func writing(builds *atomic.Int32) func(dir, scratch string) error {
	return func(dir, _ string) error {
		builds.Add(1)
		return os.WriteFile(filepath.Join(dir, "file"), []byte("whole"), 0o644)
	}
}

func TestManyCallersBuildOnce(t *testing.T) {
	g, root := NewWithT(t), t.TempDir()
	var builds atomic.Int32
	var callers sync.WaitGroup
	errs := make([]error, 8)
	for i := range errs {
		callers.Go(func() { _, errs[i] = (&Cache{root}).Ensure(t.Context(), key, writing(&builds)) })
	}
	callers.Wait()
	g.Expect(errors.Join(errs...)).To(Succeed())
	g.Expect(builds.Load()).To(BeEquivalentTo(1))
}

func TestInputsAloneNameAnEntry(t *testing.T) {
	g := NewWithT(t)
	g.Expect(Key{Kind: "test", Label: "another label", Inputs: []string{"a", "b"}}.Name()).To(Equal(key.Name()))
	for _, inputs := range [][]string{{"ab"}, {"a b"}, {"b", "a"}, {"a", "b", ""}} {
		g.Expect(Key{Kind: "test", Inputs: inputs}.Name()).NotTo(Equal(key.Name()))
	}
}

func TestAFailedBuildLeavesNothing(t *testing.T) {
	g, c := NewWithT(t), &Cache{t.TempDir()}
	_, err := c.Ensure(t.Context(), key, func(dir, _ string) error {
		return errors.Join(os.WriteFile(filepath.Join(dir, "file"), []byte("ha"), 0o644), errors.New("no space"))
	})
	g.Expect(err).To(MatchError("a test entry: no space"))
	g.Expect(c.List()).To(BeEmpty())
	g.Expect(os.ReadDir(filepath.Join(c.root, partialDir))).To(BeEmpty())
}

func TestAKilledBuildIsBuiltAgain(t *testing.T) {
	if root := os.Getenv("DIE_BUILDING_IN"); root != "" {
		_, _ = (&Cache{root}).Ensure(t.Context(), key, func(dir, _ string) error {
			_ = os.WriteFile(filepath.Join(dir, "file"), []byte("ha"), 0o644)
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
			select {}
		})
	}
	g, c := NewWithT(t), &Cache{t.TempDir()}
	killed := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	killed.Env = append(os.Environ(), "DIE_BUILDING_IN="+c.root)
	g.Expect(killed.Run()).To(MatchError("signal: killed"))
	g.Expect(os.ReadDir(filepath.Join(c.root, partialDir))).To(HaveLen(1))
	g.Expect(c.List()).To(BeEmpty())

	dir, err := c.Ensure(t.Context(), key, writing(new(atomic.Int32)))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(os.ReadFile(filepath.Join(dir, "file"))).To(BeEquivalentTo("whole"))
	g.Expect(os.ReadDir(filepath.Join(c.root, partialDir))).To(BeEmpty())
}

func TestADamagedEntryIsBuiltAgain(t *testing.T) {
	for name, damage := range map[string]func(dir string) error{
		"cut short": func(dir string) error { return os.Truncate(filepath.Join(dir, "file"), 2) },
		"changed":   func(dir string) error { return os.WriteFile(filepath.Join(dir, "file"), []byte("whale"), 0o644) },
		"removed":   func(dir string) error { return os.Remove(filepath.Join(dir, "file")) },
		"no index":  func(dir string) error { return os.Truncate(filepath.Join(dir, "..", indexFile), 0) },
	} {
		g, c := NewWithT(t), &Cache{t.TempDir()}
		var builds atomic.Int32
		dir, err := c.Ensure(t.Context(), key, writing(&builds))
		g.Expect(errors.Join(err, damage(dir))).To(Succeed())
		g.Expect(c.Ensure(t.Context(), key, writing(&builds))).To(Equal(dir))
		g.Expect(builds.Load()).To(BeEquivalentTo(2), name)
	}
}

func TestPruneWaitsForRunsAndTouchesOnlyItsOwn(t *testing.T) {
	g, c := NewWithT(t), &Cache{t.TempDir()}
	theirs := filepath.Join(c.root, "notes.txt")
	g.Expect(os.WriteFile(theirs, nil, 0o644)).To(Succeed())
	g.Expect(c.Ensure(t.Context(), key, writing(new(atomic.Int32)))).Error().NotTo(HaveOccurred())
	everything := func(Entry) bool { return true }

	release, err := c.Use(t.Context())
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(c.Prune(everything)).Error().To(MatchError(ErrInUse))
	release()

	g.Expect(c.Prune(func(Entry) bool { return false })).To(BeEmpty())
	g.Expect(c.Prune(everything)).To(ConsistOf(And(HaveField("Label", key.Label), HaveField("Bytes", int64(5)))))
	g.Expect(c.List()).To(BeEmpty())
	g.Expect(theirs).To(BeARegularFile())
	g.Expect(At(theirs)).Error().To(MatchError(ContainSubstring("is a file")))
}

func TestCompiledPackagesStayUntilTheLastRunEnds(t *testing.T) {
	g, c := NewWithT(t), &Cache{t.TempDir()}
	g.Expect(os.MkdirAll(c.GoCaches(), 0o700)).To(Succeed())
	release, err := c.Use(t.Context())
	g.Expect(c.DropGoCaches(), err).To(Succeed())
	g.Expect(c.GoCaches()).To(BeADirectory())
	release()
	g.Expect(c.DropGoCaches()).To(Succeed())
	g.Expect(c.GoCaches()).NotTo(BeADirectory())
}
