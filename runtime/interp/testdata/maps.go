package main

import "strconv"

type cell struct{ x, y int }

func main() {
	counts, words, seen := map[int]int{}, map[string]int{}, map[cell]bool{}
	for i := range 50_000 {
		counts[i%1000] += i
		words[strconv.Itoa(i%500)]++
		if c := (cell{i % 70, i % 90}); !seen[c] {
			seen[c] = true
		}
	}
	println(len(counts), len(words), len(seen))
}
