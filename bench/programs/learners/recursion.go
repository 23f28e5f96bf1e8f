//go:build ignore

// Fibonacci numbers the slow way, the eight queens by a closure, and a merge sort.
package main

import "fmt"

func fib(n int) int {
	if n < 2 {
		return n
	}
	return fib(n-1) + fib(n-2)
}

func queens(n int) int {
	columns, rising, falling := make([]bool, n), make([]bool, 2*n), make([]bool, 2*n)
	count := 0
	var place func(row int)
	place = func(row int) {
		if row == n {
			count++
			return
		}
		for c := 0; c < n; c++ {
			if columns[c] || rising[row+c] || falling[row-c+n] {
				continue
			}
			columns[c], rising[row+c], falling[row-c+n] = true, true, true
			place(row + 1)
			columns[c], rising[row+c], falling[row-c+n] = false, false, false
		}
	}
	place(0)
	return count
}

func mergeSort(xs []int) []int {
	if len(xs) < 2 {
		return xs
	}
	left, right := mergeSort(xs[:len(xs)/2]), mergeSort(xs[len(xs)/2:])
	var merged []int
	for len(left) > 0 && len(right) > 0 {
		if left[0] <= right[0] {
			merged, left = append(merged, left[0]), left[1:]
		} else {
			merged, right = append(merged, right[0]), right[1:]
		}
	}
	return append(append(merged, left...), right...)
}

func main() {
	fmt.Println(fib(35), queens(11))
	xs := make([]int, 50_000)
	for i := range xs {
		xs[i] = i * 7919 % 100_003
	}
	fmt.Println(mergeSort(xs)[25_000])
}
