//go:build ignore

package main

import (
	"fmt"
	"math"

	"stride/runtime/par"
)

func normalise(x par.View1[float64], total par.View0[float64]) {
	// Change this, so that it uses an instance that it is given, and never waits.
	sum := par.Reduce("total", x.Size(), func(i int, sum *float64) { *sum += x.At(i) })
	par.Fill(total, sum)
	par.For("scale", x.Size(), func(i int) { x.Set(i, x.At(i)/sum) })
}

// Distance scales x and y to a sum of 1, and adds up their differences.
func Distance(x, y par.View1[float64], totalX, totalY par.View0[float64]) float64 {
	// Change this, so that the two calls overlap.
	normalise(x, totalX)
	normalise(y, totalY)
	return par.Reduce("distance", x.Size(), func(i int, sum *float64) { *sum += math.Abs(x.At(i) - y.At(i)) })
}

// main is for trying it out, on threads and on sim. Marking does not call it.
func main() {
	x, y := par.NewView1[float64]("x", 4), par.NewView1[float64]("y", 4)
	totalX, totalY := par.NewView0[float64]("totalX"), par.NewView0[float64]("totalY")
	par.For("counts", 4, func(i int) {
		x.Set(i, 2)
		y.Set(i, float64(2*i+1))
	})
	par.Fence()
	fmt.Printf("distance: got %v, want 0.5\n", Distance(x, y, totalX, totalY))
	fmt.Printf("totals: got %v and %v, want 8 and 16\n", totalX.MirrorViewAndCopy().At(), totalY.MirrorViewAndCopy().At())
}
