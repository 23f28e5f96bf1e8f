//go:build ignore

package main

import (
	"fmt"

	"stride/runtime/par"
)

// Distance returns the area under the curve of speed against time.
func Distance(time, speed par.View1[float64]) float64 {
	// Your code goes here.
	return 0
}

// main is for trying Distance out. Marking does not call it.
func main() {
	time, speed := par.NewView1[float64]("time", 4), par.NewView1[float64]("speed", 4)
	par.For("log", 4, func(i int) {
		time.Set(i, float64(i*i))     // 0, 1, 4, 9
		speed.Set(i, float64(2*i+10)) // 10, 12, 14, 16
	})
	fmt.Printf("got %v, want 125\n", Distance(time, speed))
}
