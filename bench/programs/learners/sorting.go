//go:build ignore

// Sorts records by the library, and numbers by hand.
package main

import (
	"fmt"
	"math/rand"
	"sort"
)

type student struct {
	id   int
	mark float64
}

func bubbleSort(xs []int) {
	for i := range xs {
		for j := 0; j+1 < len(xs)-i; j++ {
			if xs[j] > xs[j+1] {
				xs[j], xs[j+1] = xs[j+1], xs[j]
			}
		}
	}
}

func quickSort(xs []int, low, high int) {
	if low >= high {
		return
	}
	pivot, i := xs[high], low
	for j := low; j < high; j++ {
		if xs[j] < pivot {
			xs[i], xs[j] = xs[j], xs[i]
			i++
		}
	}
	xs[i], xs[high] = xs[high], xs[i]
	quickSort(xs, low, i-1)
	quickSort(xs, i+1, high)
}

func main() {
	random := rand.New(rand.NewSource(1))
	var class []student
	for id := range 200_000 {
		class = append(class, student{id, 100 * random.Float64()})
	}
	sort.Slice(class, func(i, j int) bool { return class[i].mark > class[j].mark })
	fmt.Println(class[0].id)

	few, many := random.Perm(5000), random.Perm(1_000_000)
	bubbleSort(few)
	quickSort(many, 0, len(many)-1)
	fmt.Println(few[17], many[123_456])
}
