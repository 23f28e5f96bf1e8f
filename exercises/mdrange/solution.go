//go:build ignore

package main

import "stride/runtime/par"

// Smooth sets each interior point of out to the mean of its four neighbours in the View in.
func Smooth(in, out par.View2[float64]) {
	order := par.IterateRight
	if in.Layout() == par.LayoutLeft {
		order = par.IterateLeft
	}
	interior := par.MDRange([2]int{1, 1}, [2]int{in.Extent(0) - 1, in.Extent(1) - 1})
	par.For("smooth", interior.Order(order, order), func(at [2]int) {
		i, j := at[0], at[1]
		out.Set(i, j, (in.At(i-1, j)+in.At(i+1, j)+in.At(i, j-1)+in.At(i, j+1))/4)
	})
}
