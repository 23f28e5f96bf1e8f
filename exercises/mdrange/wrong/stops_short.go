//go:build ignore

// cause: The last interior row and column are left out. A range already leaves out its end.
package main

import "stride/runtime/par"

func Smooth(in, out par.View2[float64]) {
	order := par.IterateRight
	if in.Layout() == par.LayoutLeft {
		order = par.IterateLeft
	}
	interior := par.MDRange([2]int{1, 1}, [2]int{max(in.Extent(0)-2, 1), max(in.Extent(1)-2, 1)})
	par.For("smooth", interior.Order(order, order), func(at [2]int) {
		i, j := at[0], at[1]
		out.Set(i, j, (in.At(i-1, j)+in.At(i+1, j)+in.At(i, j-1)+in.At(i, j+1))/4)
	})
}
