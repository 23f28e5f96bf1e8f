//go:build ignore

package main

import (
	"fmt"

	"stride/runtime/par"
)

// NewTable allocates a table in the layout that suits Means on this space.
func NewTable(times, sensors int) par.View2[float64] {
	// Choose the layout here.
	return par.NewView2[float64]("table", times, sensors)
}

// Means sets means(s) to the mean of column s, with one parallel iteration for each sensor.
func Means(table par.View2[float64], means par.View1[float64]) {
	// Your code goes here.
}

// main is for trying them out, on threads and on sim. Marking does not call it.
func main() {
	times, sensors := 2048, 2048
	if par.Space() == "sim" {
		times, sensors = 32, 128
	}
	table, means := NewTable(times, sensors), par.NewView1[float64]("means", sensors)
	par.For("readings", sensors, func(s int) {
		for t := range times {
			table.Set(t, s, float64(s+2*t))
		}
	})

	par.Fence()
	timer := par.NewTimer()
	Means(table, means)
	par.Fence()
	rate := timer.Bandwidth(8 * times * sensors)

	if got, want := means.MirrorViewAndCopy().At(5), float64(times+4); got != want {
		fmt.Printf("means(5): got %v, want %v\n", got, want)
		return
	}
	fmt.Printf("%v: right, at %v\n", table.Layout(), rate)
}
