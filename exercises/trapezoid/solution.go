//go:build ignore

package main

import "stride/runtime/par"

// Distance returns the area under the curve of speed against time.
func Distance(time, speed par.View1[float64]) float64 {
	return par.Reduce("distance", time.Extent(0)-1, func(i int, update *float64) {
		*update += (time.At(i+1) - time.At(i)) * (speed.At(i) + speed.At(i+1)) / 2
	})
}
