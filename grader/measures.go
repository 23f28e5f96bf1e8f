package grader

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"stride/exercises"
	"stride/runtime/protocol"
)

const (
	sectorBytes = 32
	hostSpace   = "HostSpace"
)

// measure counts what a bound limits.
func (t *trial) measure(bound exercises.Bound) float64 {
	counts := tally{totals: map[exercises.Measure]int64{}, own: map[int]bool{}}
	for _, event := range t.narrowedTo(bound.View) {
		counts.add(event)
	}
	if bound.Measure == exercises.SectorsPerRequest {
		return float64(counts.totals[exercises.BytesMoved]) / sectorBytes / float64(max(counts.requests, 1))
	}
	return float64(counts.totals[bound.Measure])
}

type tally struct {
	totals   map[exercises.Measure]int64
	requests int64
	// own has the Views that the answer made, and live their bytes.
	own  map[int]bool
	live int64
}

func (t *tally) add(event protocol.Event) {
	switch {
	case patternOf(event) != "":
		t.addLaunch(event)
	case event.Kind == protocol.HostCode:
		for _, access := range event.Accesses {
			t.totals[exercises.HostAccesses] += access.Reads + access.Writes
		}
	case event.Kind == protocol.DeepCopy && event.SourceMemory != "" && event.SourceMemory != event.Memory:
		t.totals[exercises.Copies]++
		if event.Memory == hostSpace {
			t.totals[exercises.BytesToHost] += event.Bytes
		} else {
			t.totals[exercises.BytesToDevice] += event.Bytes
		}
	case event.Kind == protocol.Allocate:
		t.own[event.View], t.live = true, t.live+event.Bytes
		t.totals[exercises.MemoryPeak] = max(t.totals[exercises.MemoryPeak], t.live)
	case event.Kind == protocol.Free && t.own[event.View]:
		t.live -= event.Bytes
	}
}

func (t *tally) addLaunch(launch protocol.Event) {
	t.totals[exercises.Launches]++
	if launch.Overlaps {
		t.totals[exercises.OverlappingLaunches]++
	}
	t.totals[exercises.ScratchReads] += launch.ScratchReads
	for _, access := range launch.Accesses {
		t.requests += access.Requests
		t.totals[exercises.BytesMoved] += access.Sectors * sectorBytes
		t.totals[exercises.Atomics] += access.Atomics
		t.totals[exercises.ScatterUpdates] += access.Scatters
		t.totals[exercises.Reads] += access.Reads
		t.totals[exercises.Writes] += access.Writes
		t.totals[exercises.BusiestIteration] = max(t.totals[exercises.BusiestIteration], access.PeakReads)
	}
}

func describeMeasure(bound exercises.Bound, n float64) string {
	views := cmp.Or(bound.View, "Views")
	switch bound.Measure {
	case exercises.Reads:
		return fmt.Sprintf("kernels read %s %s", views, count(n, "time"))
	case exercises.Writes:
		return fmt.Sprintf("kernels write to %s %s", views, count(n, "time"))
	case exercises.Atomics:
		return fmt.Sprintf("kernels make %s of their own on %s", count(n, "atomic operation"), views)
	case exercises.ScatterUpdates:
		return fmt.Sprintf("kernels make %s to %s through a ScatterView", count(n, "update"), views)
	case exercises.BusiestIteration:
		return fmt.Sprintf("one iteration does the work of many: it reads %s %s", cmp.Or(bound.View, "one View"), count(n, "time"))
	case exercises.SectorsPerRequest:
		return fmt.Sprintf("a warp's request to %s touches %s on average", views, count(n, "sector"))
	case exercises.BytesMoved:
		return fmt.Sprintf("kernels move %s to and from %s", count(n, "byte"), views)
	case exercises.ScratchReads:
		return "kernels read scratch " + count(n, "time")
	case exercises.Launches:
		return "the host launches " + count(n, "kernel")
	case exercises.OverlappingLaunches:
		return fmt.Sprintf("the host launches %s while another instance is busy", count(n, "kernel"))
	case exercises.HostAccesses:
		return fmt.Sprintf("the host reads or writes %s, outside any kernel", count(n, "element"))
	case exercises.BytesToHost:
		return fmt.Sprintf("the answer copies %s to the host", count(n, "byte"))
	case exercises.BytesToDevice:
		return fmt.Sprintf("the answer copies %s to the device", count(n, "byte"))
	case exercises.Copies:
		return "the answer copies between host and device " + count(n, "time")
	default:
		return fmt.Sprintf("the answer's own Views take %s at their peak", count(n, "byte"))
	}
}

// amount keeps the decimals of a small number, which may be an average.
func amount(n float64) string {
	if n >= 100 {
		n = math.Floor(n)
	}
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(n, 'f', 2, 64), "0"), ".")
}

func count(n float64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return amount(n) + " " + noun
}
