// MDRanges of every rank and order, with offsets, and with tiles that are odd or larger than a GPU's block.
package main

import (
	"fmt"

	"stride/runtime/par"
)

func main() {
	cover([2]int{-3, 1 << 33}, [2]int{9, 5}, []int{4, 3}, []int{1, 100})
	cover([3]int{1, -2, 7}, [3]int{3, 5, 4}, []int{2, 3, 3})
	cover([4]int{0, 5, -9, 1}, [4]int{3, 2, 3, 2}, []int{2, 1, 2, 5})
	cover([5]int{2, 0, -1, 4, 3}, [5]int{2, 3, 1, 2, 3}, []int{1, 2, 3, 2, 2})
	cover([6]int{-1, 0, 1, 2, 3, 4}, [6]int{3, 1, 2, 2, 1, 3}, []int{2, 2, 1, 2, 1, 2})
	cover([3]int{1, 2, 3}, [3]int{4, 0, 4}, []int{2, 2, 2})
	if par.Compiled() {
		cover([2]int{-300, 5}, [2]int{701, 403}, []int{37, 41}, []int{1, 1}, []int{2000, 3})
		cover([2]int{}, [2]int{1, 70_001}, []int{1, 1})
		cover([3]int{1, 1, 1}, [3]int{67, 3, 131}, []int{33, 2, 65}, []int{100, 100, 200})
		cover([4]int{0, -5, 0, 5}, [4]int{17, 9, 33, 5}, []int{7, 7, 7, 3})
		cover([5]int{1, 2, 3, 4, 5}, [5]int{7, 11, 3, 13, 5}, []int{3, 5, 3, 7, 4})
		cover([6]int{-6, 5, -4, 3, -2, 1}, [6]int{5, 7, 3, 9, 4, 11}, []int{3, 4, 2, 5, 3, 6})
	}
	fmt.Println("all were tried")
}

// cover checks that a loop and a reduction each come once to every index, with the space's own tiles and with those given.
func cover[I [2]int | [3]int | [4]int | [5]int | [6]int](begin, extent I, tilings ...[]int) {
	end, size := begin, 1
	for d := range len(begin) {
		end[d] += extent[d]
		size *= extent[d]
	}
	place := func(x I) (k int) {
		for d := range len(x) {
			if x[d] < begin[d] || x[d] >= end[d] {
				panic("an index is outside the MDRange")
			}
			k = k*extent[d] + x[d] - begin[d]
		}
		return k
	}
	visits := par.NewView1[int32]("visits", size)
	for _, tiles := range append(tilings, nil) {
		for order := range 4 {
			policy := par.MDRange(begin, end).Order(par.Iterate(order/2), par.Iterate(order%2))
			if tiles != nil {
				policy = policy.Tiles(tiles...)
			}
			par.Fill(visits, 0)
			par.For("visit", policy, func(x I) { par.AtomicAdd(visits.Element(place(x)), 1) })
			score := par.Reduce("again", policy, func(x I, u *int) {
				if *u += 1 << 32; par.AtomicAdd(visits.Element(place(x)), 1) == 1 {
					*u++
				}
			})
			if calls, right := score>>32, score&(1<<32-1); calls != size || right != size {
				fmt.Println("WRONG: extents", extent, "tiles", tiles, "order", order, "had", calls, "calls and", right, "right, of", size)
			}
		}
	}
}
