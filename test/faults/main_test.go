// Package faults breaks real runs, as root on Linux. Run it through `make faults`, which builds the command,
// on a host with no other run.
package faults

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/kuberepro/kuberepro/internal/cluster/engine"
	"github.com/kuberepro/kuberepro/internal/plan/catalog"
	"github.com/kuberepro/kuberepro/internal/report"
	"github.com/kuberepro/kuberepro/internal/run/session"
	"github.com/kuberepro/kuberepro/pkg/result"
)

const (
	binary = "../../bin/kuberepro"
	// mark is in the environment of every process that a run starts.
	mark = "KUBEREPRO_UNDER_FAULT=1"
)

func withClusters(t *testing.T) *WithT {
	t.Helper()
	if testing.Short() {
		t.Skip("needs clusters, and root")
	}
	t.Setenv("KUBEREPRO_SOURCE", "build")
	return NewWithT(t)
}

func command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(context.Background(), binary, args...)
	cmd.Env = append(os.Environ(), mark)
	return cmd
}

// running is a command that has been started.
type running struct {
	*WithT
	t     *testing.T
	cmd   *exec.Cmd
	out   string
	ended chan struct{}

	target int // the number of the cluster that a fault is aimed at

	mu    sync.Mutex
	lines []string
}

func start(t *testing.T, out string, args ...string) *running {
	t.Helper()
	cmd := command(append([]string{"run", "--out", out}, args...)...)
	r := &running{WithT: NewWithT(t), t: t, out: out, cmd: cmd, ended: make(chan struct{})}
	output, err := r.cmd.StdoutPipe()
	r.cmd.Stderr = r.cmd.Stdout
	r.Expect(r.cmd.Start(), err).To(Succeed())
	go func() {
		defer close(r.ended)
		for lines := bufio.NewScanner(output); lines.Scan(); {
			r.mu.Lock()
			r.lines = append(r.lines, lines.Text())
			r.mu.Unlock()
		}
		_ = r.cmd.Wait() // the exit code is the answer
	}()
	t.Cleanup(func() {
		r.signal(syscall.SIGINT)
		<-r.ended
		if t.Failed() {
			t.Log(r.output())
		}
	})
	return r
}

func (r *running) output() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return strings.Join(r.lines, "\n")
}

func (r *running) await(pattern string) {
	r.Eventually(func() (string, error) {
		select {
		case <-r.ended:
			return r.output(), StopTrying("the run has ended")
		default:
			return r.output(), nil
		}
	}, "20m", "20ms").Should(MatchRegexp(pattern))
}

func (r *running) signal(s syscall.Signal) { _ = r.cmd.Process.Signal(s) } // it may have ended

// exit waits for the command and returns its exit code, or -1 for a command that was killed.
func (r *running) exit(within time.Duration) int {
	r.Eventually(r.ended, within).Should(BeClosed())
	return r.cmd.ProcessState.ExitCode()
}

func (r *running) cells() []result.Result {
	source, err := report.Read(r.out)
	r.Expect(err).NotTo(HaveOccurred())
	return source.Cells
}

// The clusters of a cell are numbered in the order in which they are started.
const (
	firstCluster   = 1
	controlCluster = 2
)

// node returns the container of the cluster that the fault is aimed at, once it is running.
func (r *running) node(e engine.Engine) string {
	var folders []string
	r.Eventually(func() (_ []string, err error) {
		folders, err = filepath.Glob(fmt.Sprintf("/run/kuberepro/kuberepro-*/kuberepro-*-%d", r.target))
		return folders, err
	}, "1m", "20ms").Should(HaveLen(1))
	name := filepath.Base(folders[0]) + "-control-plane"
	echo := func() (string, error) { return e.Run(r.t.Context(), "exec", name, "echo", "up") }
	r.Eventually(echo, "1m", "200ms").Should(Equal("up"))
	return name
}

func openSession(t *testing.T) *session.Session {
	t.Helper()
	known, err := catalog.Load()
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	s, err := session.Open(t.Context(), known, session.Options{Source: session.Build})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return s
}

func shell(t *testing.T, script string, args ...string) {
	t.Helper()
	args = append([]string{"-ec", script, "sh"}, args...)
	output, err := exec.CommandContext(context.Background(), "sh", args...).CombinedOutput()
	NewWithT(t).Expect(err).NotTo(HaveOccurred(), string(output))
}
