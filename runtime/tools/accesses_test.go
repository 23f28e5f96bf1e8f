package tools

import (
	"reflect"
	"testing"

	"stride/runtime/protocol"
)

func TestAccessesGoToTheCodeThatMadeThem(t *testing.T) {
	var got []protocol.Event
	counter := NewAccessCounter(func(event protocol.Event) { got = append(got, event) })
	counter.Count(1, 0, true)
	counter.Launch(func(_, i, _ int) {
		for range i {
			counter.Count(1, 0, false)
		}
		counter.Count(2, uintptr(i), true)
		counter.Count(3, 0, i == 2)
	})(0, 0, 3)
	counter.Hear(protocol.Event{Kind: protocol.ParallelFor})
	counter.EndHostCode()

	want := []protocol.Event{
		{Kind: protocol.HostCode, Accesses: []protocol.Access{{View: 1, Writes: 1}}},
		{Kind: protocol.ParallelFor, Accesses: []protocol.Access{
			{View: 1, Reads: 3, PeakReads: 2},
			{View: 2, Writes: 3},
			{View: 3, Reads: 2, Writes: 1, PeakReads: 1, Shared: true},
		}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}
