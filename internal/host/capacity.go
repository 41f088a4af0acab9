package host

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

const (
	memoryPerJob = 3 * humanize.GiByte
	// A cell mostly waits, on probes, back-offs and holds.
	jobsPerProcessor = 3
	// leastSlack is the part of a processor that must be unused for another cell to start.
	leastSlack = 0.25
)

// availableMemory is 0 where it is not known.
func availableMemory() uint64 {
	info, _ := os.ReadFile("/proc/meminfo")
	_, rest, _ := strings.Cut(string(info), "MemAvailable:")
	var kibibytes uint64
	_, _ = fmt.Sscan(rest, &kibibytes)
	return kibibytes * humanize.KiByte
}

// DefaultJobs is how many cells the machine has the processors and the memory for.
func DefaultJobs() int { return jobsFor(runtime.GOMAXPROCS(0), availableMemory()) }

func jobsFor(processors int, memory uint64) int {
	if memory == 0 { // as where the engine is in a virtual machine of its own
		return 1
	}
	return max(1, min(jobsPerProcessor*processors, int(memory/memoryPerJob)))
}

// Boots is how many clusters the machine can make at once. Each keeps two processors busy.
func Boots() int { return max(1, runtime.GOMAXPROCS(0)/2) }

// HasSlack watches the processors for a moment, and reports whether they could take more. Where that is not known, they could.
func HasSlack(ctx context.Context) bool {
	const moment = 500 * time.Millisecond
	before, known := unusedSeconds()
	select {
	case <-ctx.Done():
	case <-time.After(moment):
	}
	after, _ := unusedSeconds()
	return !known || (after-before)/moment.Seconds() >= leastSlack
}

// unusedSeconds is the processors' time that was idle, or spent on what yields to others, as our compiling does.
func unusedSeconds() (seconds float64, known bool) {
	const ticksPerSecond = 100
	stat, _ := os.ReadFile("/proc/stat")
	var user, nice, system, idle float64
	_, err := fmt.Sscanf(string(stat), "cpu %f %f %f %f", &user, &nice, &system, &idle)
	return (nice + idle) / ticksPerSecond, err == nil
}
