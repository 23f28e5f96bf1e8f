package core

import (
	"slices"
	"unsafe"

	"stride/runtime/protocol"
)

// CheckCopy panics unless src's elements can be copied to dst. Name is the function that was asked to.
func CheckCopy(name string, dst, src Handle, sameType bool) {
	to, from := dst.Header().Memory, src.Header().Memory
	switch {
	case to == nil || from == nil:
		Fail("%s from %v to %v: both must first be made with NewView", name, from, to)
	case !slices.Equal(dst.Extents(), src.Extents()):
		Fail("%s: %v is %s but %v is %s", name, to, shape(dst.Extents()), from, shape(src.Extents()))
	}
	if err := copyRule(to.space, from.space, dst.Size() == 0 || sameType && SameArrangement(dst, src)); err != nil {
		Fail("%s from %v to %v: %v", name, from, to, err)
	}
}

// SameArrangement reports whether two Views of equal extents are one run of memory each, in the same order.
func SameArrangement(a, b Handle) bool { return sameStrides(a, b) && a.Contiguous() }

func sameStrides(a, b Handle) bool {
	for d, extent := range a.Extents() {
		if extent > 1 && a.Strides()[d] != b.Strides()[d] {
			return false
		}
	}
	return true
}

func (h Handle) bytes() []byte { return unsafe.Slice((*byte)(h.Header().Data), h.Span()*h.ElementSize) }

// Copy copies src's elements to dst, whatever their layouts, in the order of an execution-space instance.
func Copy(dst, src Handle, instance int) {
	hostOnly("copy a View")
	to, from := dst.Header().Memory, src.Header().Memory
	if to == nil && from == nil {
		return
	}
	CheckCopy("par.DeepCopy", dst, src, true)
	if config.Bracket != nil {
		defer config.Bracket()()
	}
	size := dst.Size() * dst.ElementSize
	emit(protocol.Event{Kind: protocol.DeepCopy, Label: to.label, View: to.id, SourceView: from.id,
		Memory: to.space.String(), SourceMemory: from.space.String(), Bytes: int64(size), Instance: instance})
	switch idle := size == 0 || dst.Header().Data == src.Header().Data && sameStrides(dst, src); {
	case !idle && config.GPU != nil:
		config.GPU.Copy(dst, src, instance)
	case !idle:
		CopyOnHost(dst, src)
	case config.GPU != nil && instance == EveryInstance:
		config.GPU.Wait(instance)
	}
}

// CopyOnHost is the work of Copy, done by the CPU.
func CopyOnHost(dst, src Handle) {
	switch size := dst.Size() * dst.ElementSize; {
	case dst.Overlaps(src): // so that the result does not depend on which worker is first
		staged := src.clone()
		arrange(staged, "", Properties{Spaces: []MemorySpace{Host}})
		staged.Header().Data = alignUp(make([]byte, size+cacheLine), cacheLine)
		copyStrided(staged, src)
		copyStrided(dst, staged)
	case SameArrangement(dst, src):
		to, from := dst.bytes(), src.bytes()
		spread(size, size, func(begin, end int) { copy(to[begin:end], from[begin:end]) })
	default:
		copyStrided(dst, src)
	}
}

// Fill sets every element of a View to the one at value.
func Fill(dst Handle, value unsafe.Pointer) {
	hostOnly("fill a View")
	memory, size := dst.Header().Memory, dst.ElementSize
	if memory == nil {
		Fail("par.Fill: %s", unallocated)
	}
	if config.Bracket != nil {
		defer config.Bracket()()
	}
	emit(protocol.Event{Kind: protocol.DeepCopy, Label: memory.label, View: memory.id, Memory: memory.space.String(), Bytes: int64(dst.Size() * size)})
	switch {
	case dst.Size()*size == 0:
	case config.GPU != nil:
		config.GPU.Fill(dst, value)
	default:
		FillOnHost(dst, value)
	}
}

// FillOnHost is the work of Fill, done by the CPU.
func FillOnHost(dst Handle, value unsafe.Pointer) {
	size := dst.ElementSize
	if !dst.Contiguous() {
		repeated := dst.clone()
		repeated.Header().Data = value
		clear(repeated.Strides())
		copyStrided(dst, repeated)
		return
	}
	all := dst.bytes()
	spread(len(all), dst.Size(), func(begin, end int) {
		pattern := max(1, 16<<10/size) * size // stays in the first-level cache
		part := all[begin*size : end*size]
		for done := copy(part, unsafe.Slice((*byte)(value), size)); done < len(part); {
			done += copy(part[done:], part[:min(done, pattern)])
		}
	})
}

// An axis is a dimension of a copy, with its steps in bytes.
type axis struct{ extent, to, from int }

// copyStrided walks along dst's densest dimension. If src's is another, it does so
// in short runs across that one, so that both sides use whole cache lines.
func copyStrided(dst, src Handle) {
	size := dst.ElementSize
	var axes []axis
	for d, extent := range dst.Extents() {
		if extent > 1 {
			axes = append(axes, axis{extent, dst.Strides()[d] * size, src.Strides()[d] * size})
		}
	}
	take := func(wanted func(axis) bool, order func(a, b axis) int) axis {
		if len(axes) == 0 || !wanted(slices.MinFunc(axes, order)) {
			return axis{extent: 1}
		}
		at := slices.Index(axes, slices.MinFunc(axes, order))
		taken := axes[at]
		axes = slices.Delete(axes, at, at+1)
		return taken
	}
	along := take(func(axis) bool { return true }, func(a, b axis) int { return a.to - b.to })
	across := take(func(a axis) bool { return a.from < along.from }, func(a, b axis) int { return a.from - b.from })
	run := 4096
	if across.extent > 1 {
		run = 32
	}
	runs := (along.extent + run - 1) / run
	move := runMover(size, along)
	spread(dst.Size()*size, dst.Size()/along.extent/across.extent*runs, func(begin, end int) {
		for piece := begin; piece < end; piece++ {
			first, rest := piece%runs*run, piece/runs
			to, from := first*along.to, first*along.from
			for _, a := range axes {
				to, from, rest = to+rest%a.extent*a.to, from+rest%a.extent*a.from, rest/a.extent
			}
			for k := range across.extent {
				move(unsafe.Add(dst.Header().Data, to+k*across.to), unsafe.Add(src.Header().Data, from+k*across.from), min(run, along.extent-first))
			}
		}
	})
}

func runMover(size int, along axis) func(to, from unsafe.Pointer, count int) {
	moveBytes := func(to, from unsafe.Pointer, n int) {
		copy(unsafe.Slice((*byte)(to), n), unsafe.Slice((*byte)(from), n))
	}
	return func(to, from unsafe.Pointer, count int) {
		switch {
		case along.to == size && along.from == size:
			moveBytes(to, from, count*size)
		case size == 8:
			for i := range count {
				*(*[8]byte)(unsafe.Add(to, i*along.to)) = *(*[8]byte)(unsafe.Add(from, i*along.from))
			}
		default:
			for i := range count {
				moveBytes(unsafe.Add(to, i*along.to), unsafe.Add(from, i*along.from), size)
			}
		}
	}
}
