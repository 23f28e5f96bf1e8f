//go:build ignore

// The longest Collatz chain with a map as its memory, and a sparse matrix kept in a map.
package main

import "fmt"

type place struct{ row, column int }

func main() {
	known := map[int]int{1: 1}
	best := 1
	for start := 2; start < 300_000; start++ {
		steps, n := 0, start
		for known[n] == 0 {
			if n%2 == 0 {
				n /= 2
			} else {
				n = 3*n + 1
			}
			steps++
		}
		known[start] = steps + known[n]
		if known[start] > known[best] {
			best = start
		}
	}
	fmt.Println(best, known[best])

	entries := make(map[place]float64)
	for i := 0; i < 1_000_000; i++ {
		entries[place{i % 1000, i * i % 97}] += 0.5
	}
	total := 0.0
	for at, value := range entries {
		total += value * float64(at.row)
	}
	fmt.Println(len(entries), total)
}
