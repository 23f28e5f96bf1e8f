package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"stride/runtime/protocol"
)

// fileCountInterval spaces the counts of memory files, which cost a call for each descriptor.
const fileCountInterval = 100 * time.Millisecond

// memoryGauge reads a process's memory from outside, for one job at a time.
type memoryGauge struct {
	process *process

	peakKB       int64 // as last seen, which outlasts the process
	fileBytes    int64
	filesCounted time.Time
}

func (g *memoryGauge) path(name string) string {
	return fmt.Sprintf("/proc/%d/%s", g.process.pid, name)
}

// used returns the bytes that are resident, swapped, in page tables or in
// memory files. A process that has gone uses none.
func (g *memoryGauge) used() int64 {
	status, err := os.ReadFile(g.path("status"))
	if err != nil || g.process.hasExited() {
		return 0
	}
	var usedKB int64
	for line := range strings.Lines(string(status)) {
		name, value, _ := strings.Cut(line, ":")
		kB, _ := strconv.ParseInt(strings.Trim(value, " \tkB\n"), 10, 64)
		switch name {
		case "VmRSS", "VmSwap", "VmPTE":
			usedKB += kB
		case "VmHWM":
			g.peakKB = max(g.peakKB, kB)
		}
	}
	if g.filesCounted.IsZero() {
		// If the machine runs out of memory, a runner should go before its supervisor does.
		// This waits for the first reading, since just after exec the file still belongs to root.
		_ = os.WriteFile(g.path("oom_score_adj"), []byte("1000"), 0)
	}
	if time.Since(g.filesCounted) > fileCountInterval {
		g.fileBytes, g.filesCounted = g.countMemoryFiles(), time.Now()
	}
	return usedKB<<10 + g.fileBytes
}

// countMemoryFiles sums the open memfds, whose pages are not resident until they are mapped.
func (g *memoryGauge) countMemoryFiles() (bytes int64) {
	descriptors, _ := os.ReadDir(g.path("fd"))
	for _, descriptor := range descriptors {
		link := filepath.Join(g.path("fd"), descriptor.Name())
		if target, _ := os.Readlink(link); strings.HasPrefix(target, "/memfd:") {
			if info, err := os.Stat(link); err == nil {
				bytes += info.Size()
			}
		}
	}
	return bytes
}

// resetPeak makes the peak that of the coming job. Where the kernel cannot, it stays the runner's.
func (g *memoryGauge) resetPeak() {
	const resetHighWater = "5" // see proc_pid_clear_refs(5)
	g.peakKB = 0
	if !g.process.hasExited() {
		_ = os.WriteFile(g.path("clear_refs"), []byte(resetHighWater), 0)
	}
}

// fillPeak completes the MemoryHighWater tool's report, since a runner cannot read /proc.
func (g *memoryGauge) fillPeak(result *protocol.Result) {
	if result.Memory == nil {
		result.Memory = &protocol.MemoryPeak{}
	}
	result.Memory.ResidentKB = g.peakKB
}
