package sim

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"stride/runtime/internal/core"
)

const pageCells = 128

// A plane has a T for each element of a View. A page takes memory only once its cells differ.
type plane[T comparable] struct {
	pages []page[T]
}

type page[T comparable] struct {
	cells []T
	all   T // if cells is nil
}

func (p *plane[T]) get(i int) (cell T) {
	if i/pageCells >= len(p.pages) {
		return cell
	}
	page := &p.pages[i/pageCells]
	if page.cells == nil {
		return page.all
	}
	return page.cells[i%pageCells]
}

func (p *plane[T]) page(i, size int) *page[T] {
	if p.pages == nil {
		p.pages = make([]page[T], (size+pageCells-1)/pageCells)
	}
	return &p.pages[i/pageCells]
}

// at is cell i of one of v's planes.
func (p *plane[T]) at(i int, v *view) *T {
	page := p.page(i, v.cells)
	if page.cells == nil {
		page.cells = slices.Repeat([]T{page.all}, min(pageCells, v.cells))
		v.newCells += len(page.cells)
	}
	return &page.cells[i%pageCells]
}

func (p *plane[T]) fill(begin, end int, v *view, value T) {
	for i := begin; i < end; {
		if i%pageCells == 0 && min(i+pageCells, v.cells) <= end {
			*p.page(i, v.cells) = page[T]{all: value}
			i += pageCells
		} else {
			*p.at(i, v) = value
			i++
		}
	}
}

// A view is what the Device knows of one allocation. Its elements are numbered in the order of memory.
type view struct {
	id    int
	label string
	space core.MemorySpace
	kind  viewKind
	// internal says that it is part of a map, a pool or a token.
	internal bool

	data             unsafe.Pointer
	elementSize      int
	cells            int
	layout           core.Layout
	extents, strides []int
	// base is the address that warps see for the first element.
	base int

	// changed is when each element last got a value.
	changed plane[stamp]
	// mayBeUnset says that some elements have had no value, because of what the site unsetBy did.
	mayBeUnset bool
	unsetBy    *Site
	// lastChange is that of any element, and unread says that nothing has looked at any since.
	lastChange stamp
	unread     bool

	reads   plane[stamp]
	writes  plane[written]
	atomics plane[atomicUse]
	// newCells are those of the planes that the budget has yet to hear of.
	newCells int

	mirroring
	// These are for the target of a ScatterView: an update that awaits Contribute, that call, and a Reset that lost its results.
	scattered, contributed, wiped *Site
	pages                         []managedPage
	tally                         *tally
}

type viewKind int

const (
	ordinary viewKind = iota
	fastScratch
	slowScratch
	// private is the array of an array reduction, which a GPU keeps apart for each thread.
	private
)

// written has the last write to an element by a kernel or a copy, and the first of those that stored the same value.
type written struct {
	first, last stamp
	// before is the start of the value that the first replaced.
	before [8]byte
}

type atomicUse struct {
	read, update stamp
	// updates counts those of the launch that made the last.
	updates int
	lastAt  time
}

func newView(h core.Handle) *view {
	header := h.Header()
	return &view{
		id: header.Memory.ID(), label: brief(header.Memory.Label()), space: header.Memory.Space(), data: header.Data, layout: header.Layout,
		elementSize: h.ElementSize, cells: h.Span(), extents: slices.Clone(h.Extents()), strides: slices.Clone(h.Strides()),
	}
}

func viewOf(memory *core.Allocation) *view { return memory.Shadow.(*view) }

// Allocated begins to follow a new View.
func (d *Device) Allocated(h core.Handle, zeroed bool) {
	v := newView(h)
	h.Header().Memory.Shadow, v.internal = v, d.furnishing
	if v.space == core.Shared {
		d.memory.manage(v)
	}
	if !zeroed {
		v.changed.fill(0, v.cells, v, unset)
		v.mayBeUnset, v.unsetBy = true, d.At.Site
	}
}

func (v *view) cellAt(address unsafe.Pointer) int {
	return int(uintptr(address)-uintptr(v.data)) / max(1, v.elementSize)
}

func (v *view) value(cell int) []byte {
	return bytesAt(unsafe.Add(v.data, cell*v.elementSize), v.elementSize)
}

func (v *view) isScratch() bool { return v.kind == fastScratch || v.kind == slowScratch }

// index undoes the layout.
func (v *view) index(cell int) []int {
	order, index := make([]int, len(v.extents)), make([]int, len(v.extents))
	for d := range order {
		order[d] = d
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(v.strides[b], v.strides[a]) })
	for _, d := range order {
		if v.strides[d] > 0 {
			index[d] = min(cell/v.strides[d], v.extents[d]-1)
			cell -= index[d] * v.strides[d]
		}
	}
	return index
}

func joined(numbers []int, separator string) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(numbers), "[]"), " ", separator)
}

// String names the View in a message.
func (v *view) String() string {
	if v.isScratch() {
		return "the " + v.label
	}
	return fmt.Sprintf("view %q", v.label)
}

// element names one of the View's in a message.
func (v *view) element(cell int) string {
	if len(v.extents) == 0 {
		return v.String()
	}
	return fmt.Sprintf("element (%s) of %v", joined(v.index(cell), ", "), v)
}

func (v *view) shape() string {
	switch len(v.extents) {
	case 0:
		return "1"
	case 1:
		return joined(v.extents, "")
	}
	return fmt.Sprintf("%s, %v", joined(v.extents, " x "), v.layout)
}

func (v *view) memoryName() string {
	if v.isScratch() {
		return fmt.Sprintf("level-%d scratch", v.kind-fastScratch)
	}
	return v.space.String()
}

// eachCell visits the cells of a handle's elements, in an order that depends on its extents alone.
func (v *view) eachCell(h core.Handle, visit func(cell int)) {
	var index core.Index
	extents, strides, cell := h.Extents(), h.Strides(), v.cellAt(h.Header().Data)
	for range h.Size() {
		visit(cell)
		for d := range extents {
			if index[d]++; index[d] < extents[d] {
				cell += strides[d]
				break
			}
			cell -= (extents[d] - 1) * strides[d]
			index[d] = 0
		}
	}
}
