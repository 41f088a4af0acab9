package host

import (
	"context"
	"fmt"
	"io/fs"
	"runtime"
	"strings"
	"syscall"

	"github.com/dustin/go-humanize"

	"github.com/kuberepro/kuberepro/internal/cluster/engine"
)

const (
	memoryPerJob = 3 * humanize.GiByte
	// A cell mostly waits, on probes, back-offs and holds.
	jobsPerProcessor = 3
)

// Capacity is what the engine's host has for clusters. A figure that is not known is 0.
type Capacity struct {
	Virtual    bool // the engine runs on another kernel than this program
	Processors int
	Memory     uint64 // in bytes: those that are available, or all that a virtual machine has
	Disk       uint64 // in bytes that are free
	Inotify    Inotify
}

// Capacity measures the engine's host.
func (s System) Capacity(ctx context.Context, e engine.Engine) Capacity {
	if s.sharesKernel(e) {
		return Capacity{
			Processors: runtime.GOMAXPROCS(0),
			Memory:     s.memory("MemAvailable"),
			Disk:       freeDisk(e.Host.Storage),
			Inotify:    s.inotify(e),
		}
	}
	measured, _ := e.Measure(ctx) // Before the first run, nothing can be measured.
	return Capacity{
		Virtual:    true,
		Processors: e.Host.Processors,
		Memory:     e.Host.Memory,
		Disk:       measured.FreeDisk,
		Inotify:    Inotify{Instances: measured.InotifyInstances, InUse: inotifyOfASystem},
	}
}

// sharesKernel also compares the memory, since a virtual machine may run the same release as its host.
func (s System) sharesKernel(e engine.Engine) bool {
	return s.is("linux") && e.Host.Kernel == s.read("proc/sys/kernel/osrelease") &&
		e.Host.Memory == s.memory("MemTotal")
}

// read returns a file's trimmed text, or "" if it cannot be read.
func (s System) read(file string) string {
	text, _ := fs.ReadFile(s.Files, file)
	return strings.TrimSpace(string(text))
}

// memory returns a figure of /proc/meminfo in bytes.
func (s System) memory(name string) uint64 {
	_, rest, _ := strings.Cut(s.read("proc/meminfo"), name+":")
	var kibibytes uint64
	_, _ = fmt.Sscan(rest, &kibibytes)
	return kibibytes * humanize.KiByte
}

func freeDisk(dir string) uint64 {
	var disk syscall.Statfs_t
	if syscall.Statfs(dir, &disk) != nil {
		return 0
	}
	return disk.Bavail * uint64(disk.Bsize)
}

// Jobs returns how many cells of one node the host has the processors, the memory and the inotify instances for.
func (c Capacity) Jobs() int {
	return max(1, min(jobsFor(c.Processors, c.Memory), c.Inotify.Clusters()))
}

func jobsFor(processors int, memory uint64) int {
	return max(1, min(jobsPerProcessor*processors, int(memory/memoryPerJob)))
}

// Boots returns how many clusters the host can create at once. Each also waits, for its engine and its probes.
func (c Capacity) Boots() int { return max(1, c.Processors) }
