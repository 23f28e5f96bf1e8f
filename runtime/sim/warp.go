package sim

import (
	"slices"

	"stride/runtime/protocol"
)

const (
	maxLanes = 64
	// maxRequests bounds what is kept of one warp, whose lanes run one after another.
	maxRequests = 1 << 17
	// wordBytes is the most that a lane moves at once. A larger element takes several requests.
	wordBytes = 8
	banks     = 32
	bankBytes = 4
)

// A warp gathers its lanes' accesses into requests: those that have the same Path are made together.
type warp struct {
	requests []request
	byKey    map[uint64]int
	// cursor is the request after the last that this lane joined, which it is likely to join next.
	cursor int
	number int
	units  []int
}

type request struct {
	key    uint64
	stream *stream
	op     Op
	// direct says that the lanes stand for iterations which a CPU would run one straight after another.
	direct bool
	lanes  uint64
	// addresses are in bytes, in order of lane.
	addresses []int
}

func (d *Device) join(s *stream, op Op, address int, direct bool) {
	w, key := &d.warp, Mix(d.At.Path, uint64(s.number)<<3|uint64(op))
	if w.cursor >= len(w.requests) || w.requests[w.cursor].key != key {
		at, known := w.byKey[key]
		if !known {
			if at = len(w.requests); at == maxRequests {
				d.gap("Some warps made too many requests to keep, so sectors were counted for only the first 131,072 of each.")
				return
			}
			if w.byKey == nil {
				w.byKey = map[uint64]int{}
			}
			w.requests = slices.Grow(w.requests, 1)[:at+1]
			w.requests[at], w.byKey[key] = request{key: key, stream: s, op: op, direct: direct, addresses: w.requests[at].addresses[:0]}, at
		}
		w.cursor = at
	}
	r := &w.requests[w.cursor]
	w.cursor++
	if lane := uint64(1) << d.launch.lane; r.lanes&lane == 0 {
		r.lanes, r.addresses = r.lanes|lane, append(r.addresses, address)
	}
}

// flushWarp counts the requests of the warp that has just run.
func (d *Device) flushWarp() {
	const worthClearing = 1 << 10
	w := &d.warp
	if len(w.requests) == 0 {
		return
	}
	for i := range w.requests {
		d.serve(&w.requests[i])
	}
	if len(w.requests) > worthClearing {
		w.byKey = nil
	}
	clear(w.byKey)
	w.requests = w.requests[:0]
	w.number++
}

func (d *Device) serve(r *request) {
	s := r.stream
	t, size := s.tally, s.tally.view.elementSize
	s.sample(r, d.WarpLanes, d.warp.number)
	for _, address := range r.addresses {
		if r.direct {
			s.walk(address)
		}
	}
	lanes := len(r.addresses)
	slices.Sort(r.addresses)
	addresses := slices.Compact(r.addresses)
	if r.op >= AtomicAdd {
		t.Collisions += int64(lanes - len(addresses))
	}
	for offset := 0; offset < size; offset += wordBytes {
		width := min(wordBytes, size-offset)
		if t.view.kind == fastScratch {
			conflicts := d.warp.conflicts(addresses, offset, width)
			t.BankRequests, t.BankConflicts, s.conflicts = t.BankRequests+1, t.BankConflicts+conflicts, s.conflicts+conflicts
			s.traffic.Requests++
			continue
		}
		one := protocol.Traffic{
			Requests: 1, Sectors: int64(len(d.warp.cover(addresses, offset, width, protocol.SectorBytes))),
			Fewest: int64((len(addresses)*width + protocol.SectorBytes - 1) / protocol.SectorBytes),
		}
		total := [...]*protocol.Traffic{Read: &t.Loads, Write: &t.Stores, AtomicLoad: &t.Loads, AtomicAdd: &t.Updates, Swap: &t.Updates}[r.op]
		*total, s.traffic = total.Plus(one), s.traffic.Plus(one)
	}
}

// cover lists the units of memory that hold a part of the elements at some sorted addresses.
func (w *warp) cover(addresses []int, offset, width, unit int) []int {
	w.units = w.units[:0]
	for _, address := range addresses {
		for number := (address + offset) / unit; number*unit < address+offset+width; number++ {
			if len(w.units) == 0 || w.units[len(w.units)-1] < number {
				w.units = append(w.units, number)
			}
		}
	}
	return w.units
}

// conflicts counts the passes that a request to scratch takes beyond the fewest. A bank gives one word in each.
func (w *warp) conflicts(addresses []int, offset, width int) int64 {
	var load [banks]int
	words := w.cover(addresses, offset, width, bankBytes)
	for _, word := range words {
		load[word%banks]++
	}
	return int64(slices.Max(load[:]) - (len(words)+banks-1)/banks)
}
