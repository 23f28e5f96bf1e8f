//go:build ignore

// There is an iteration for each sample, so the last one reads past the end.
//
// want 0 "outside"
package main

import "stride/runtime/par"

func Distance(time, speed par.View1[float64]) float64 {
	return par.Reduce("distance", time.Extent(0), func(i int, update *float64) {
		*update += (time.At(i+1) - time.At(i)) * (speed.At(i) + speed.At(i+1)) / 2
	})
}
