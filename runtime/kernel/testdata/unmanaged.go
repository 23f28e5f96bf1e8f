// Compiled host loops that reach the same elements through an unmanaged View and by another way.
package main

import (
	"fmt"

	"stride/runtime/par"
)

type cell struct{ x, y int }

func (c *cell) bump() { c.x++ }

var global [8]int

func main() {
	par.NewTimer() // so that every loop is compiled from its start
	const n = 50
	total, slice := 0, make([]int, 8)
	ofSlice := par.NewUnmanaged1(slice, 8)
	for i := range n {
		slice[3] = i
		total += ofSlice.At(3)
		ofSlice.Set(4, total)
		total -= slice[4] / 2
	}
	for i := 0; i < 2*n && slice[0] < n; i++ {
		par.AtomicAdd(ofSlice.Element(0), 1)
	}
	for i := 0; i < ofSlice.At(0); i++ {
		slice[0]--
	}
	fmt.Println(total, slice)

	ofGlobal := par.NewUnmanaged2(global[:], 2, 4)
	for range n {
		ofGlobal.Set(1, 1, ofGlobal.At(0, 0)+1)
		global[0] = global[5]
	}
	fmt.Println(global)

	var cells [2]cell
	ofCells, y, bump := par.NewUnmanaged1(cells[:], 2), &cells[1].y, cells[1].bump
	for i := range n {
		bump()
		ofCells.Set(1, cell{ofCells.At(1).x + 1, i})
		total += *y + cells[1].x
	}
	fmt.Println(total, cells)
}
