//go:build ignore

// The ids run out, and the next iteration waits for ever.
//
// want 30 "release"
package main

import "stride/runtime/par"

func Medians(A, work par.View2[float64], medians par.View1[float64]) {
	token := par.NewUniqueToken(work.Extent(0))
	par.For("medians", A.Extent(0), func(i int) {
		id := token.Acquire()
		mine := work.Subview1(id, par.All)
		for j := range A.Extent(1) {
			mine.Set(j, A.At(i, j))
		}
		medians.Set(i, median(mine))
	})
}

func median(v par.View1[float64]) float64 {
	for i := 1; i < v.Size(); i++ {
		x, j := v.At(i), i
		for ; j > 0 && v.At(j-1) > x; j-- {
			v.Set(j, v.At(j-1))
		}
		v.Set(j, x)
	}
	return v.At(v.Size() / 2)
}
