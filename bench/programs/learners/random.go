//go:build ignore

// Pi by throwing darts, and a View of random numbers that a kernel sums.
package main

import (
	"fmt"
	"math/rand"

	"stride/runtime/par"
)

func main() {
	random := rand.New(rand.NewSource(42))
	const darts = 5_000_000
	hits := 0
	for i := 0; i < darts; i++ {
		x, y := random.Float64(), random.Float64()
		if x*x+y*y <= 1 {
			hits++
		}
	}
	fmt.Println(4 * float64(hits) / darts)

	A := par.NewView2[int]("A", 2000, 1000)
	for i := range A.Extent(0) {
		for j := range A.Extent(1) {
			A.Set(i, j, random.Intn(100))
		}
	}
	fmt.Println(par.Reduce("sum", A.Extent(0), func(i int, update *int) {
		for j := range A.Extent(1) {
			*update += A.At(i, j)
		}
	}))
}
