//go:build ignore

// cause: The result is twice too large. The two speeds are added, and must then be halved.
//
// want 0 "twice too large"
package main

import "stride/runtime/par"

func Distance(time, speed par.View1[float64]) float64 {
	return par.Reduce("distance", time.Extent(0)-1, func(i int, update *float64) {
		*update += (time.At(i+1) - time.At(i)) * (speed.At(i) + speed.At(i+1))
	})
}
