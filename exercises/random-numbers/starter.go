//go:build ignore

package main

import (
	"fmt"

	"stride/runtime/par"
)

// Pi estimates π from so many throws by each of the pool's generators.
func Pi(pool par.RandomPool, throws int) float64 {
	// Your code goes here.
	return 0
}

// main is for trying Pi out, on threads and on sim. Marking does not call it.
func main() {
	const seed, generators, throws = 2024, 64, 100
	pool := par.NewRandomPool(seed, generators)
	fmt.Printf("first: got %v, want 3.163125\n", Pi(pool, throws))
	fmt.Printf("second: got %v, want 3.14\n", Pi(pool, throws))
}
