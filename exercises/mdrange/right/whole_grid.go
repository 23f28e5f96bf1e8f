//go:build ignore

// Covers every point in square tiles, and skips the border.
package main

import "stride/runtime/par"

func Smooth(in, out par.View2[float64]) {
	order := par.IterateRight
	if in.Layout() == par.LayoutLeft {
		order = par.IterateLeft
	}
	all := par.MDRange([2]int{0, 0}, [2]int{in.Extent(0), in.Extent(1)}).Tiles(16, 16)
	par.For("smooth", all.Order(order, order), func(at [2]int) {
		i, j := at[0], at[1]
		if i == 0 || j == 0 || i == in.Extent(0)-1 || j == in.Extent(1)-1 {
			return
		}
		out.Set(i, j, (in.At(i-1, j)+in.At(i+1, j)+in.At(i, j-1)+in.At(i, j+1))/4)
	})
}
