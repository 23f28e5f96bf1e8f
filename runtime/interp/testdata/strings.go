package main

import (
	"fmt"
	"strings"
)

type point struct{ x, y int }

func main() {
	var text strings.Builder
	for i := range 10_000 {
		text.WriteString(fmt.Sprintf("word%d %v ", i%100, point{i, -i}))
	}
	vowels := 0
	for _, word := range strings.Fields(text.String()) {
		for _, r := range strings.ToUpper(word) {
			if r == 'O' {
				vowels++
			}
		}
	}
	println(vowels)
}
