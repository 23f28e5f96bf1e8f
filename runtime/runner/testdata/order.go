// Go leaves the order of these reads and calls open. Stride follows gc.
package main

import "fmt"

type pair struct{ a, b int }

func (p *pair) step() int     { p.a++; return p.a }
func (p pair) plus(n int) int { return p.a + n }

var (
	g      int
	global pair
)

func inc() int { g++; return g }

func both() (int, int) { return g, inc() }

func grow(s *[]int) int { *s = append(*s, len(*s)); return len(*s) }

func sum[T int | float64](x *T, f func() T) T { return *x + f() }

func main() {
	y := g + inc()
	var z = g*10 + inc()
	fmt.Println(y, z)
	fmt.Println(g, inc(), g)
	fmt.Println(both())

	x, flag := 1, false
	bump := func() int { x *= 2; flag = !flag; return x }
	fmt.Println(x, flag, bump(), x+bump())
	x += bump()
	if x+1 > bump() {
		fmt.Println("late")
	}
	switch n := x; x - bump() {
	case 0:
		fmt.Println("late", n)
	}
	fmt.Println(x > 0 && bump() > 0, x, x < 0 && bump() > 0, bump())

	var p pair
	fmt.Println(p.a == 0, pair{p.a, 0}, p.step())
	fmt.Println(p, p.a, p.step(), global, global.step())
	fmt.Println(p.plus(p.step()), pair{p.a, p.step()}, []any{p, p.a, p.step()}, *(&pair{b: p.a, a: p.step()}))
	fmt.Println(x, map[int]int{x: 1, 0: bump()}, []*pair{{1, bump()}}[0].b, *(&map[int]int{1: bump()}))

	s := []int{0}
	fmt.Println(s, len(s), s[:], grow(&s))
	i, m := 0, map[int]int{}
	next := func() int { i++; m[0]++; return 10 * i }
	s[i] = next()
	m[i] = m[0] + next()
	fmt.Println(s, m)
	i, s[0] = i, next()
	fmt.Println(i, s, sum(&x, bump))

	defer fmt.Println(g, inc())
	defer func() { fmt.Println(recover() != nil, g) }()
	_ = s[100] + inc()
}
