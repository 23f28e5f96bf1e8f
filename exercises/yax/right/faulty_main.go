//go:build ignore

package main

import "stride/runtime/par"

func YAx(A par.View2[float64], x, y par.View1[float64]) float64 {
	return par.Reduce("yAx", A.Extent(0), func(j int, update *float64) {
		for i := range A.Extent(1) {
			*update += y.At(j) * A.At(j, i) * x.At(i)
		}
	})
}

// Running this is refused, but marking never calls it.
func main() {
	count := 0
	par.For("count", 3, func(int) { count++ })
}
