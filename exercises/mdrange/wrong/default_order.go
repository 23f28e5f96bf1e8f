//go:build ignore

// Right, but its lanes go against LayoutRight.
//
// want 80 "kernels move"
package main

import "stride/runtime/par"

func Smooth(in, out par.View2[float64]) {
	interior := par.MDRange([2]int{1, 1}, [2]int{in.Extent(0) - 1, in.Extent(1) - 1})
	par.For("smooth", interior, func(at [2]int) {
		i, j := at[0], at[1]
		out.Set(i, j, (in.At(i-1, j)+in.At(i+1, j)+in.At(i, j-1)+in.At(i, j+1))/4)
	})
}
