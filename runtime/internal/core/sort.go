package core

import (
	"runtime"
	"unsafe"

	"stride/runtime/protocol"
)

// Sort orders the numbers of a View of rank 1, on the CPU.
func Sort(keys Handle, float, signed bool) {
	sortView("par.Sort", keys, float, signed, func([][1]uint64) {})
}

// SortByKey is Sort that moves the elements of a second View in step.
func SortByKey(keys Handle, float, signed bool, values Handle) {
	const name = "par.SortByKey"
	if CheckCopy(name, keys, values, false); config.Simulator != nil {
		config.Simulator.Rearranged(values)
	}
	sortView(name, keys, float, signed, func(sorted [][2]uint64) {
		size, moved := values.ElementSize, values.clone()
		if size == 0 {
			return
		}
		Allocate(moved, name+" values", Properties{Spaces: []MemorySpace{Host}, Uninitialised: true})
		to, from, step := moved.bytes(), values.bytes(), values.Strides()[0]*size
		spread(len(to), len(sorted), func(begin, end int) {
			for i := begin; i < end; i++ {
				copy(to[i*size:][:size], from[int(sorted[i][1])*step:])
			}
		})
		copyStrided(values, moved)
	})
}

// sortView calls permute with the sorted entries, before it writes the keys back.
func sortView[E sortEntry](name string, keys Handle, float, signed bool, permute func(sorted []E)) {
	HostOnly(name)
	if keys.Header().Memory == nil {
		Fail("%s: %s", name, unallocated)
	}
	Drain()
	if config.Simulator != nil {
		config.Simulator.Rearranged(keys)
	}
	count := keys.Size()
	if count > 1 {
		var zero E
		work := keys.clone()
		work.ElementSize = 2 * int(unsafe.Sizeof(zero))
		Allocate(work, name, Properties{Spaces: []MemorySpace{Host}, Uninitialised: true})
		defer runtime.KeepAlive(work.Header().Memory)
		both := unsafe.Slice((*E)(work.Header().Data), 2*count)
		entries, code := both[:count], newKeyCode(keys, float, signed)

		spread(count*work.ElementSize, count, func(begin, end int) {
			for i := begin; i < end; i++ {
				entries[i][len(zero)-1] = uint64(i)
				entries[i][0] = code.read(i)
			}
		})
		radixSort(entries, both[count:], false, hostWorkers())
		permute(entries)
		spread(count*work.ElementSize, count, func(begin, end int) {
			for i := begin; i < end; i++ {
				code.write(i, entries[i][0])
			}
		})
	}
	emit(protocol.Event{Kind: protocol.ParallelFor, Label: name, Iterations: count})
}

// A keyCode turns a View's numbers into unsigned ones that have the same order, and back.
type keyCode struct {
	first      unsafe.Pointer
	step, size int
	// mask has all the bits of a number, sign its sign's if it has one, and negative those that a negative float has flipped.
	mask, sign, negative uint64
	// nans is the number of positive NaNs. Adding it wraps them round to the front, beside the negative ones.
	nans uint64
}

func newKeyCode(keys Handle, float, signed bool) *keyCode {
	size := keys.ElementSize
	c := &keyCode{first: keys.Header().Data, step: keys.Strides()[0] * size, size: size, mask: 1<<(8*size) - 1}
	if signed {
		c.sign = 1 << (8*size - 1)
	}
	if float {
		c.negative, c.nans = c.sign-1, 1<<52-1
		if size == 4 {
			c.nans = 1<<23 - 1
		}
	}
	return c
}

// flip reverses the order of the negative floats. It is its own inverse.
func (c *keyCode) flip(x uint64) uint64 { return x ^ c.negative&-(x>>(uint(8*c.size-1)&63)) }

func (c *keyCode) read(i int) uint64 {
	var x uint64
	switch at := unsafe.Add(c.first, i*c.step); c.size {
	case 8:
		x = *(*uint64)(at)
	case 4:
		x = uint64(*(*uint32)(at))
	case 2:
		x = uint64(*(*uint16)(at))
	default:
		x = uint64(*(*uint8)(at))
	}
	return (c.flip(x) ^ c.sign + c.nans) & c.mask
}

func (c *keyCode) write(i int, key uint64) {
	x := c.flip((key-c.nans)&c.mask ^ c.sign)
	switch at := unsafe.Add(c.first, i*c.step); c.size {
	case 8:
		*(*uint64)(at) = x
	case 4:
		*(*uint32)(at) = uint32(x)
	case 2:
		*(*uint16)(at) = uint16(x)
	default:
		*(*uint8)(at) = uint8(x)
	}
}
