//go:build stride_gpu

package par

import (
	"unsafe"

	"stride/runtime/internal/core"
)

// On a GPU every lane of the grid runs a launch's share, and is given all the iterations to pick its own from.
const (
	onGPU       = true
	teamSizeMax = core.GPUTeamSizeMax
	scratchMax0 = core.GPUScratchMax0
)

// cyclic calls body with every step-th number below count.
func cyclic(first, step, count int, body func(k int)) { inTurns(first, step, count, false, body) }

// inTurns is cyclic, but with no loop if it is known that one turn will do. A loop takes registers, and so threads, from a GPU.
func inTurns(first, step, count int, once bool, body func(k int)) {
	for k := uint(first); k < uint(count); k += uint(step) {
		if body(int(k)); once {
			return
		}
	}
}

func run[I any](p *core.Policy, begin, end int, once bool, body func(I)) {
	switch each := any(body).(type) {
	case func(int):
		inTurns(block()*threads()+thread(), blocks()*threads(), end-begin, once, func(k int) {
			reached(k)
			each(begin + k)
		})
	case func(Team):
		runTeams(p, once, each)
	default:
		runTiles(&p.Box, end, once, body)
	}
}

func launchFor[I any, P int | Policy[I]](label string, policy P, body func(I)) {
	var p core.Policy
	prepare[I](&p, label, policy)
	core.Launch(core.For, label, p.Work, func(_, begin, end int) { run(&p, begin, end, oneTurn(), body) })
}

// accumulate is a lane's part in a reduction. One lane of them all is given the total.
func accumulate[I, T any](p *core.Policy, begin, end int, reducer Reducer[T], body func(I, *T)) (total T, given bool) {
	update := reducer.Identity
	if each, isRange := any(body).(func(int, *T)); isRange {
		// A loop that counts its turns can lose its checks, and then have several loads under way at once.
		first, step := block()*threads()+thread(), blocks()*threads()
		for turn := range int((uint(end-begin) + uint(step-1-first)) / uint(step)) {
			k := first + turn*step
			reached(k)
			each(begin+k, &update)
		}
	} else {
		run(p, begin, end, false, func(i I) { body(i, &update) })
	}
	return joinGrid(update, reducer)
}

func post[T any](value T, given bool) {
	if given {
		mailbox[T]().Set(value)
		posted()
	}
}

// launchSum makes its reducer inside the kernel, which can then be compiled before the program has come to it.
func launchSum[I any, T Number, P int | Policy[I]](label string, policy P, body func(I, *T)) (sum T) {
	var p core.Policy
	prepare[I](&p, label, policy)
	core.Launch(core.Reduce, label, p.Work, func(_, begin, end int) { post(accumulate(&p, begin, end, Sum[T](), body)) })
	core.Receive(unsafe.Pointer(&sum), unsafe.Sizeof(sum))
	return sum
}

func launchReduce[I, T any, P int | Policy[I]](label string, policy P, reducer Reducer[T], body func(I, *T)) (total T) {
	var p core.Policy
	prepare[I](&p, label, policy)
	core.Launch(core.Reduce, label, p.Work, func(_, begin, end int) { post(accumulate(&p, begin, end, reducer, body)) })
	core.Receive(unsafe.Pointer(&total), unsafe.Sizeof(total))
	return reducer.final(total)
}

func launchReduceInto[I, T any, P int | Policy[I]](label string, policy P, reducer Reducer[T], result View0[T], body func(I, *T)) {
	if !result.Space().AccessibleFromKernels() {
		result.Set(launchReduce(label, policy, reducer, body))
		return
	}
	var p core.Policy
	prepare[I](&p, label, policy)
	core.Launch(core.Reduce, label, p.Work, func(_, begin, end int) {
		if total, given := accumulate(&p, begin, end, reducer, body); given {
			result.Set(reducer.final(total))
		}
	})
}

// launchReduceArray gives each lane a row of running values, so it starts no more blocks than there is room for.
func launchReduceArray[I, T any, P int | Policy[I]](label string, policy P, reducer Reducer[T], count int, body func(I, View1[T])) []T {
	const room, mostBlocks = 32 << 20, 1024
	var p core.Policy
	prepare[I](&p, label, policy)
	grid := &p.Work.Grid
	each, stride := grid.Threads*grid.Lanes, grid.Lanes
	grid.Blocks = max(1, min(grid.Blocks, mostBlocks, room/each/max(1, count)/max(1, sizeOf[T]())))
	rows, totals := NewView2[T](label+" partials", grid.Blocks*each, count, LayoutLeft, WithoutInitializing), NewView1[T](label+" totals", count)
	Fill(rows, reducer.Identity)
	core.Launch(core.Reduce, label, p.Work, func(_, begin, end int) {
		update := rows.Subview1(block()*each+laneInBlock(), All)
		run(&p, begin, end, false, func(i I) { body(i, update) })
	})
	joining := core.Work{Instance: p.Work.Instance, Grid: core.Grid{Blocks: count, Threads: 256, Lanes: 1}}
	core.Launch(core.Pass, label, joining, func(_, _, _ int) {
		cyclic(block(), blocks(), count, func(k int) {
			part := reducer.Identity
			cyclic(thread()*stride, threads()*stride, rows.Extent(0), func(row int) { part = reducer.Join(part, rows.At(row, k)) })
			if _, total := joinBlock(part, reducer, 1); thread() == 0 {
				totals.Set(k, reducer.final(total))
			}
		})
	})
	results := make([]T, count)
	DeepCopy(NewUnmanaged1(results, count), totals)
	return results
}

// launchScan gives each warp a run of the iterations, which it goes through twice: to add them up, and then from the total before them.
func launchScan[T any, P int | Policy[int]](label string, policy P, reducer Reducer[T], body func(int, *T, bool)) (total T) {
	const warpsEach = 8 // in a range's block, at most
	var p core.Policy
	prepare[int](&p, label, policy)
	pass := func(pattern core.Pattern, final bool) {
		core.Launch(pattern, label, p.Work, func(_, begin, end int) {
			width, ofBlocks := warpLanes(), gridCells[T](1+warpsEach)
			warp, at := (block()*threads()+thread())/width, thread()&(width-1)
			inBlock, carry := ofBlocks.elementAt(blocks()+warp), reducer.Identity
			if final {
				_, carry = joinBlock(joinMyCells(ofBlocks, block(), reducer), reducer, 1)
				carry = reducer.Join(carry, inBlock.At())
			}

			count := end - begin
			each := (count/(blocks()*threads()) + 1) * width
			first := min(count, warp*each)
			join := func(value T) (before, total T) { return joinLanes(value, reducer, 1, width, width) }
			carry = scanInTurns(at, width, min(each, count-first), carry, final, reducer, join, func(k int, update *T, final bool) {
				reached(first + k)
				body(begin+first+k, update, final)
			})

			if final {
				// It is not posted, so the host waits for the blocks that are still writing.
				if block() == blocks()-1 && thread() == threads()-1 {
					mailbox[T]().Set(carry)
				}
			} else if before, ofBlock := joinBlock(carry, reducer, width); at == 0 {
				if inBlock.Set(before); thread() == 0 {
					ofBlocks.elementAt(block()).Set(ofBlock)
				}
			}
		})
	}
	pass(core.Pass, false)
	pass(core.Scan, true)
	core.Receive(unsafe.Pointer(&total), unsafe.Sizeof(total))
	return reducer.final(total)
}
