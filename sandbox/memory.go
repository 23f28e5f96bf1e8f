package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// fileCountInterval spaces the counts of memory files, which cost a call for each descriptor.
const fileCountInterval = 100 * time.Millisecond

// A gauge reads a runner's memory from outside, for one job at a time.
type gauge interface {
	// begin comes before the job is sent. It may make the peak that of the coming job.
	begin(resetPeak bool)
	// used returns the bytes in use, and does not block.
	used() int64
	// finish takes the job's last reading.
	finish() reading
}

type reading struct {
	// Shared is the part of Used that maps files, mostly the binary, of which all runners have one copy.
	Used, Shared, PeakKB int64
}

// processGauge is the gauge of a child of this process.
type processGauge struct {
	process *process

	peakKB       int64 // as last seen, which outlasts the process
	sharedKB     int64
	fileBytes    int64
	filesCounted time.Time
}

func (g *processGauge) path(name string) string {
	return fmt.Sprintf("/proc/%d/%s", g.process.pid, name)
}

// used returns the bytes that are resident, swapped, in page tables or in
// memory files. A process that has gone uses none.
func (g *processGauge) used() int64 {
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
		case "RssFile":
			g.sharedKB = kB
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
func (g *processGauge) countMemoryFiles() (bytes int64) {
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

func (g *processGauge) begin(resetPeak bool) {
	const resetHighWater = "5" // see proc_pid_clear_refs(5)
	if resetPeak && !g.process.hasExited() {
		g.peakKB = 0
		_ = os.WriteFile(g.path("clear_refs"), []byte(resetHighWater), 0) // where the kernel cannot, the peak stays the runner's
	}
}

func (g *processGauge) finish() reading {
	used := g.used()
	return reading{Used: used, Shared: g.sharedKB << 10, PeakKB: g.peakKB}
}
