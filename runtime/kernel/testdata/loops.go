// Host loops. The output must be go run's, and the loops marked "compiled" must be.
package main

import (
	"fmt"
	"strings"

	"stride/runtime/par"
)

type grid struct {
	n     int
	cells [][]float64
}

var count int

func (g *grid) fill() {
	for i := 0; i < g.n; i++ { // compiled
		for j := 0; j < g.n; j++ {
			g.cells[i][j] = float64(i*j + count)
			count++
		}
	}
}

func aliased(p, q *int, values []int) {
	for i := 0; i < *q; i++ { // compiled
		*p -= values[i]
	}
}

func outOfRange(values []int) (done int) {
	defer func() { fmt.Println(recover(), done, values[len(values)-1]) }()
	for i := 0; ; i += 3 { // compiled
		values[i] = i
		done++
	}
}

func apply(f func(int) int, n int) (sum int) {
	for i := range n {
		sum += f(i)
	}
	return sum
}

func main() {
	par.NewTimer()

	g := &grid{n: 200}
	for range g.n {
		g.cells = append(g.cells, make([]float64, g.n))
	}
	g.fill()
	fmt.Println(g.cells[199][198], count)

	var primes []int
	for n := 2; n < 5000; n++ { // compiled
		prime := true
		for d := 2; d*d <= n; d++ {
			prime = prime && n%d != 0
		}
		if prime {
			primes = append(primes, n)
		}
	}
	fmt.Println(len(primes), primes[len(primes)-1])

	left := 4000
	aliased(&left, &left, primes)
	fmt.Println(left)
	outOfRange(make([]int, 50_002))

	text, vowels := "the quick brown fox", 0
	for i := len(text) - 1; i >= 0; i-- { // compiled
		if c := text[i]; c == "aeiou"[i%5] || c == 'o' {
			vowels++
		}
	}
	fmt.Println(vowels)

	old, next := par.NewView1[int]("old", 100), par.NewView1[int]("next", 100)
	for step := range 7 { // compiled
		source := step * step
		for i := 1; i < old.Extent(0)-1; i++ {
			next.Set(i, old.At(i-1)+old.At(i+1)+source)
		}
		old, next = next, old
	}
	fmt.Println(old, old.At(50))

	lines, words := strings.Lines("a\nb\n"), 0
	count := func(string) bool { words++; return true }
	for range 2000 {
		lines(count)
	}
	fmt.Println(words)

	scale := 3
	fmt.Println(apply(func(i int) int { return i * scale }, 5000), apply(func(i int) int { scale++; return scale }, 5000), scale)
}
