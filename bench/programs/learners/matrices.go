//go:build ignore

// Matrices as slices of slices, with closures for the elements: a product, heat on a plate, and a sieve.
package main

import "fmt"

func matrix(n int, element func(i, j int) float64) [][]float64 {
	var rows [][]float64
	for i := 0; i < n; i++ {
		var row []float64
		for j := 0; j < n; j++ {
			row = append(row, element(i, j))
		}
		rows = append(rows, row)
	}
	return rows
}

func multiply(a, b [][]float64) [][]float64 {
	return matrix(len(a), func(i, j int) float64 {
		sum := 0.0
		for k := range a {
			sum += a[i][k] * b[k][j]
		}
		return sum
	})
}

func main() {
	a := matrix(400, func(i, j int) float64 { return float64((i + j) % 5) })
	fmt.Println(multiply(a, a)[17][42])

	plate := matrix(200, func(i, _ int) float64 { return float64(100 / (i + 1)) })
	for range 300 {
		next := make([][]float64, len(plate))
		for i := range next {
			next[i] = make([]float64, len(plate))
			copy(next[i], plate[i])
		}
		for i := 1; i < len(plate)-1; i++ {
			for j := 1; j < len(plate)-1; j++ {
				next[i][j] = (plate[i-1][j] + plate[i+1][j] + plate[i][j-1] + plate[i][j+1]) / 4
			}
		}
		plate = next
	}
	fmt.Printf("%.6f\n", plate[10][100])

	primes := []int{}
	crossed := make([]bool, 5_000_000)
	for n := 2; n < len(crossed); n++ {
		if !crossed[n] {
			primes = append(primes, n)
			for multiple := 2 * n; multiple < len(crossed); multiple += n {
				crossed[multiple] = true
			}
		}
	}
	fmt.Println(len(primes))
}
