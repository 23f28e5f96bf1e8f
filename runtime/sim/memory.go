package sim

import (
	"container/list"
	"fmt"
	"unsafe"

	"stride/runtime/internal/core"
	"stride/runtime/protocol"
)

// deviceMemory holds Views in DeviceSpace, and in the room that they leave the managed pages that were used last.
type deviceMemory struct {
	size, used   int64
	resident     list.List // of *managedPage, the most recent first
	managed      map[unsafe.Pointer]*view
	managedPages int
}

// A managedPage lies where it was last used. Its first use finds it there already.
type managedPage struct {
	used     bool
	resident *list.Element
}

// Allocate makes memory that begins on a boundary of 256 bytes, as a GPU's does.
func (d *Device) Allocate(memory *core.Allocation, size int64, _ bool) (unsafe.Pointer, error) {
	const alignment = 256
	m := &d.memory
	if memory.Space() == core.Device {
		if m.used+size > m.size {
			core.Collect()
		}
		if m.used+size > m.size {
			return nil, fmt.Errorf("the simulated GPU has only %s free", core.Bytes(m.size-m.used))
		}
		m.used += size
	} else if size > protocol.SimulatedMemoryBytes {
		return nil, fmt.Errorf("no View on the simulated GPU may be larger than %s", core.Bytes(protocol.SimulatedMemoryBytes))
	}
	start := addressOf(make([]byte, size+alignment))
	return unsafe.Add(start, -uintptr(start)&(alignment-1)), nil
}

// Free gives back what Allocate made.
func (d *Device) Free(space core.MemorySpace, data unsafe.Pointer, size int64) {
	m := &d.memory
	if space == core.Device {
		m.used -= size
	}
	if v := m.managed[data]; v != nil {
		for i := range v.pages {
			m.evict(&v.pages[i])
		}
		delete(m.managed, data)
		m.managedPages -= len(v.pages)
	}
}

func (m *deviceMemory) manage(v *view) {
	if m.managed == nil {
		m.managed = map[unsafe.Pointer]*view{}
	}
	m.managed[v.data], v.pages = v, make([]managedPage, v.cells*v.elementSize/protocol.ManagedPageBytes+1)
	m.managedPages += len(v.pages)
}

func (m *deviceMemory) room() int { return int(max(1, (m.size-m.used)/protocol.ManagedPageBytes)) }

// tidy frees dead Views if there may be evictions, whose count must not depend on when the collector last ran.
func (m *deviceMemory) tidy() {
	if m.managedPages > m.room() {
		core.Collect()
	}
}

func (m *deviceMemory) evict(page *managedPage) {
	if page.resident != nil {
		m.resident.Remove(page.resident)
		page.resident = nil
	}
}

// touch brings a managed page to the side that uses it.
func (d *Device) touch(v *view, number int, byDevice bool) {
	m, page := &d.memory, &v.pages[number]
	if page.used && byDevice != (page.resident != nil) {
		if d.report.PagesMigrated++; d.launch != nil {
			v.tally.PagesMigrated++
		}
	}
	switch page.used = true; {
	case !byDevice:
		m.evict(page)
	case page.resident != nil:
		m.resident.MoveToFront(page.resident)
	default:
		page.resident = m.resident.PushFront(page)
		for m.resident.Len() > m.room() {
			m.evict(m.resident.Back().Value.(*managedPage))
			d.report.PagesMigrated++
			d.report.PagesEvicted++
			d.evictedAt, d.evictedWith = d.At.Site, m.size-m.used
		}
	}
}

func (d *Device) adviseOnPaging() {
	if d.report.PagesEvicted == 0 {
		return
	}
	d.advise(cause{kind: protocol.Thrashing, site: d.evictedAt}, func() (string, string) {
		return fmt.Sprintf("the managed Views do not fit in the %s that the device has free, so %s had to make room for others",
				core.Bytes(d.evictedWith), plural(int(d.report.PagesEvicted), "page")),
			"work on one part of the data at a time, and finish with it before moving on"
	})
}
