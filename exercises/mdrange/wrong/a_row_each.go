//go:build ignore

// Right, but only the rows are parallel.
//
// want 65 "want mdrange"
package main

import "stride/runtime/par"

func Smooth(in, out par.View2[float64]) {
	par.For("smooth", par.Range(1, in.Extent(0)-1), func(i int) {
		for j := 1; j < in.Extent(1)-1; j++ {
			out.Set(i, j, (in.At(i-1, j)+in.At(i+1, j)+in.At(i, j-1)+in.At(i, j+1))/4)
		}
	})
}
