//go:build stride_gpu

package par

// The joins here keep their operands in order, so that scans can use them too. Each takes a value from every
// member of a group, whose members are stride lanes apart, and gives the join of those before this one, and of all.

// laneInBlock numbers all the lanes of all the threads, as warps are made of them.
func laneInBlock() int { return thread()*lanes() + lane() }

// joinLanes is for an aligned run of width lanes, a power of two within a warp, of which the first so many are present.
func joinLanes[T any](value T, reducer Reducer[T], stride, width, present int) (before, total T) {
	at := laneInBlock() & (width - 1)
	for distance := stride; distance < width; distance *= 2 {
		if earlier := shuffle(value, at-distance, width); at >= distance {
			value = reducer.Join(earlier, value)
		}
	}
	if before = shuffle(value, at-stride, width); at < stride {
		before = reducer.Identity
	}
	return before, shuffle(value, present-stride, width)
}

const (
	mostWarps = 32
	// smallValue is the size up to which each warp can have a cell of its own.
	smallValue = 128
)

// joinBlock is for a whole block.
func joinBlock[T any](value T, reducer Reducer[T], stride int) (before, total T) {
	size, width := threads()*lanes(), warpLanes()
	warp, leads := int(uint(laneInBlock())/uint(width)), laneInBlock()&(width-1) == 0
	before, ofWarp := joinLanes(value, reducer, stride, width, min(width, size-warp*width))
	earlier := reducer.Identity
	if sizeOf[T]() <= smallValue {
		cells := sharedCells[T](mostWarps)
		if leads {
			cells.elementAt(warp).Set(ofWarp)
		}
		syncBlock()
		total = reducer.Identity
		for other := 0; other*width < size; other++ {
			if other == warp {
				earlier = total
			}
			total = reducer.Join(total, cells.elementAt(other).At())
		}
	} else {
		cell := sharedCells[T](1)
		for other := 0; other*width < size; other++ {
			if other == warp && other > 0 {
				earlier = cell.At()
			}
			if syncLanes(width); other == warp && leads {
				cell.Set(reducer.Join(earlier, ofWarp))
			}
			syncBlock()
		}
		total = cell.At()
	}
	syncBlock()
	return reducer.Join(earlier, before), total
}

// joinMyCells joins this thread's part of the first count cells. The parts are in the order of the threads.
func joinMyCells[T any](cells View0[T], count int, reducer Reducer[T]) T {
	each := int(uint32(count+threads()-1) / uint32(threads()))
	total := reducer.Identity
	for k, end := thread()*each, min(count, (thread()+1)*each); k < end; k++ {
		total = reducer.Join(total, cells.elementAt(k).At())
	}
	return total
}

// joinGrid joins the value of each thread's first lane. Only one lane of the whole launch is given the total.
func joinGrid[T any](value T, reducer Reducer[T]) (total T, given bool) {
	cells := gridCells[T](1)
	for last := blocks() == 1; ; last = true {
		if _, total = joinBlock(value, reducer, lanes()); last {
			return total, laneInBlock() == 0
		}
		if laneInBlock() == 0 {
			cells.elementAt(block()).Set(total)
		}
		if !lastToFinish() {
			return total, false
		}
		value = joinMyCells(cells, blocks(), reducer)
	}
}

// scanInTurns gives the numbers below count, step of them at a time, to the members of a group, of which this is the first-th.
// It goes on from carry, and returns the total. Unless final is set, it only adds up.
func scanInTurns[T any](first, step, count int, carry T, final bool, reducer Reducer[T], join func(T) (before, total T), body func(int, *T, bool)) T {
	for base := uint(0); base < uint(count); base += uint(step) {
		k, update := base+uint(first), reducer.Identity
		if k < uint(count) {
			body(int(k), &update, false)
		}
		before, total := join(update)
		if final && k < uint(count) {
			update = reducer.Join(carry, before)
			body(int(k), &update, true)
		}
		carry = reducer.Join(carry, total)
	}
	return carry
}
