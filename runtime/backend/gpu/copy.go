package gpu

import (
	"cmp"
	_ "embed"
	"slices"
	"unsafe"

	"stride/runtime/internal/core"
)

//go:embed headers/copy.h
var copySource string

const copySymbol, copyBlock = "stride_copy", 256

// An axis is a dimension of a copy, with its steps in bytes.
type axis struct{ extent, to, from int }

// copyParameters are those of the kernel in copySource.
type copyParameters struct {
	to, from          address
	count, size, rank int
	axes              [core.MaxRank + 1]axis
}

// Copy has the driver move what lies in one run, and a kernel rearrange what the GPU reaches on both sides.
func (d *Device) Copy(dst, src core.Handle, instance int) {
	if instance == core.EveryInstance || d.failed() {
		d.Drain()
	}
	d.flush()
	to, from, s := dst.Header(), src.Header(), d.streamOf(instance)
	either := func(space core.MemorySpace) bool { return to.Memory.Space() == space || from.Memory.Space() == space }
	if either(core.Host) { // the driver would wait too, and could not be interrupted
		d.Wait(max(0, instance))
	}
	bytes := dst.Size() * dst.ElementSize
	d.inUse[to.Memory], d.inUse[from.Memory] = true, true
	switch plain := core.SameArrangement(dst, src) && !dst.Overlaps(src); {
	case either(core.Host) && (!plain || !either(core.Device) && !either(core.Shared)):
		core.CopyOnHost(dst, src)
	case plain:
		d.must(d.copyBytes(to.Data, from.Data, bytes, s.handle))
		s.busy = true
	case dst.Overlaps(src):
		d.copyThroughStage(dst, src, s)
	default:
		d.rearrange(dst, address(to.Data), dst.Strides(), address(from.Data), src.Strides(), s)
	}
	if instance == core.EveryInstance {
		d.Drain()
	}
}

// copyThroughStage keeps the result from depending on which thread is first.
func (d *Device) copyThroughStage(dst, src core.Handle, s *stream) {
	var stage buffer
	d.grow(&stage, dst.Size()*dst.ElementSize)
	packed, step := make([]int, dst.Rank), 1
	for k, extent := range dst.Extents() {
		packed[k], step = step, step*extent
	}
	d.rearrange(dst, stage.at, packed, address(src.Header().Data), src.Strides(), s)
	d.rearrange(dst, address(dst.Header().Data), dst.Strides(), stage.at, packed, s)
	d.await(s, nil)
	d.must(d.free(core.Device, stage.at))
}

// Fill is a copy from one element.
func (d *Device) Fill(dst core.Handle, value unsafe.Pointer) {
	d.Drain()
	if space := dst.Header().Memory.Space(); space == core.Host || space == core.Pinned {
		core.FillOnHost(dst, value)
		return
	}
	s := d.streamOf(0)
	d.rearrange(dst, address(dst.Header().Data), dst.Strides(), d.setAside(s, value, dst.ElementSize), make([]int, dst.Rank), s)
	d.Drain()
}

// rearrange copies between two arrangements of a shape's elements. Neighbouring threads write neighbouring words.
func (d *Device) rearrange(shape core.Handle, to address, toStrides []int, from address, fromStrides []int, s *stream) {
	size := shape.ElementSize
	word := 8
	for (size|int(to)|int(from))%word != 0 {
		word /= 2
	}
	if word == 2 {
		word = 1
	}
	axes := []axis{{size / word, word, word}}
	for k, extent := range shape.Extents() {
		axes = append(axes, axis{extent, toStrides[k] * size, fromStrides[k] * size})
	}
	axes = slices.DeleteFunc(axes, func(a axis) bool { return a.extent == 1 })
	slices.SortStableFunc(axes, func(a, b axis) int { return cmp.Compare(a.to, b.to) })

	p := &copyParameters{to: to, from: from, count: shape.Size() * size / word, size: word}
	for _, a := range axes {
		// Each axis but the last costs a division, so one that only continues another joins it.
		if before := &p.axes[max(0, p.rank-1)]; p.rank > 0 && a.to == before.to*before.extent && a.from == before.from*before.extent {
			before.extent *= a.extent
		} else {
			p.axes[p.rank], p.rank = a, p.rank+1
		}
	}
	blocks, pointer := min((p.count-1)/copyBlock+1, 1<<20), unsafe.Pointer(p)
	d.must(d.check("starting a copy", d.api.Launch(d.copier.handle, uint32(blocks), 1, 1, copyBlock, 1, 1, 0, s.handle, &pointer, nil)))
	s.busy = true
}
