//go:build ignore

// Prints a long table, a line at a time.
package main

import (
	"fmt"
	"math"
)

type point struct{ x, y float64 }

func main() {
	for i := 0; i < 15_000; i++ {
		x := float64(i) / 100
		fmt.Printf("%5d %8.3f ", i, math.Sqrt(x))
		fmt.Println(point{x, 2 * x}, i%3 == 0)
		label := ""
		for j := 0; j < 20; j++ {
			label = fmt.Sprintf("%d/%d", i, j)
		}
		fmt.Println(label)
	}
}
