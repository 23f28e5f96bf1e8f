package tools_test

import (
	"cmp"
	"maps"
	"runtime"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"stride/runtime/internal/core"
	"stride/runtime/par"
	"stride/runtime/protocol"
	"stride/runtime/tools"
)

func nowhere() protocol.Position { return protocol.Position{} }

func attachMemory(t *testing.T, patience time.Duration, withTimeline bool) *tools.Memory {
	memory := tools.NewMemory(&tools.Ledger{}, nowhere, patience, withTimeline)
	core.Configure(core.Config{Hooks: []func(protocol.Event){memory.Hear}, Measuring: core.Measuring{BeforeAllocation: memory.BeforeAllocation}})
	t.Cleanup(func() { core.Configure(core.Config{}) })
	return memory
}

// The model is a reference count: each slot holds one View, which dies when it is dropped.
func TestPeakIsExactWhateverIsMadeAndDropped(t *testing.T) {
	steps := rapid.SliceOfN(rapid.IntRange(0, 1<<20), 1, 25)
	for seed := range 20 {
		memory := attachMemory(t, time.Hour, seed%2 == 0)
		var slots [5]par.View1[byte]
		var live, peak int64
		var atPeak map[string]int64
		for _, step := range steps.Example(seed) {
			slot := step % len(slots)
			live -= int64(slots[slot].Size())
			if slots[slot] = (par.View1[byte]{}); step%3 == 0 {
				continue
			}
			slots[slot] = par.NewView1[byte](string(rune('a'+slot)), step)
			if live += int64(step); live > peak {
				peak, atPeak = live, map[string]int64{}
				for _, view := range slots {
					if view.Size() > 0 {
						atPeak[view.Label()] = int64(view.Size())
					}
				}
			}
		}
		runtime.KeepAlive(&slots)

		report, listed := memory.Peak(), map[string]int64{}
		for _, space := range report.Spaces {
			for _, views := range space.Views {
				listed[views.Label] += views.Bytes
			}
			if space.Bytes != peak || space.AtMost != peak {
				t.Errorf("seed %d: %s has %d to %d, want %d", seed, space.Space, space.Bytes, space.AtMost, peak)
			}
		}
		inOrder := func(a, b protocol.MemoryStep) int { return cmp.Compare(a.Seconds, b.Seconds) }
		if timeline := memory.Timeline(); timeline != nil && !slices.IsSortedFunc(timeline.Steps, inOrder) {
			t.Errorf("seed %d: time runs backwards in %+v", seed, timeline.Steps)
		}
		if report.ViewBytes != peak || !maps.Equal(listed, atPeak) {
			t.Errorf("seed %d: got %d in %v, want %d in %v", seed, report.ViewBytes, listed, peak, atPeak)
		}
	}
}

func TestWithoutPatienceThePeakIsARange(t *testing.T) {
	memory := attachMemory(t, time.Nanosecond, false)
	for range 10 {
		par.NewView1[byte]("brief", 100)
	}
	if space := memory.Peak().Spaces[0]; space.Bytes != 100 || space.AtMost != 1000 || space.Views[0].Count != 1 {
		t.Errorf("got %+v", space)
	}
}

func TestWithoutPatienceALargerViewAndSteadyGrowthAreStillSeen(t *testing.T) {
	memory := attachMemory(t, time.Nanosecond, false)
	for range 500 {
		par.NewView1[byte]("brief", 100)
	}
	par.NewView1[byte]("large", 10_000)
	if space := memory.Peak().Spaces[0]; space.Bytes != 10_000 || space.AtMost != 10_000 {
		t.Errorf("after a larger View, got %+v", space)
	}
	var kept []par.View1[byte]
	for range 5000 {
		kept = append(kept, par.NewView1[byte]("kept", 100))
	}
	if space := memory.Peak().Spaces[0]; space.Bytes < 430_000 || space.AtMost != int64(100*len(kept)) {
		t.Errorf("after growth, got %+v", space)
	}
	runtime.KeepAlive(kept)
}

func TestSpacesPeakApartAndAThinnedTimelineKeepsThePeaks(t *testing.T) {
	memory := tools.NewMemory(&tools.Ledger{}, nowhere, 0, true)
	for id := 1; id <= 20_000; id++ {
		event := protocol.Event{Kind: protocol.Allocate, View: id, Memory: []string{"HostSpace", "DeviceSpace"}[id%2], Bytes: int64(id % 9973)}
		memory.Hear(event)
		event.Kind = protocol.Free
		memory.Hear(event)
	}
	peak, timeline := memory.Peak(), memory.Timeline()
	if len(peak.Spaces) != 2 || peak.Spaces[0].AtMost != 9972 || !timeline.Thinned || len(timeline.Steps) > 1500 {
		t.Fatalf("got %+v and %d steps", peak, len(timeline.Steps))
	}
	for _, space := range peak.Spaces {
		if !slices.ContainsFunc(timeline.Steps, func(s protocol.MemoryStep) bool { return s.Space == space.Space && s.Total == space.AtMost }) {
			t.Errorf("the timeline lost the peak of %s", space.Space)
		}
	}
}
