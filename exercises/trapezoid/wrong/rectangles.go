//go:build ignore

// cause: Each interval uses only the speed at its start. Take the mean of the speeds at both ends.
//
// want 0 "only the speed at its start"
package main

import "stride/runtime/par"

func Distance(time, speed par.View1[float64]) float64 {
	return par.Reduce("distance", time.Extent(0)-1, func(i int, update *float64) {
		*update += (time.At(i+1) - time.At(i)) * speed.At(i)
	})
}
