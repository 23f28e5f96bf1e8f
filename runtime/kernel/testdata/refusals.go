package main

import (
	"fmt"
	"math/rand"
	"strings"

	"stride/runtime/par"
)

type shape interface{ area() float64 }

type solver struct{ u par.View1[float64] }

func (s *solver) step() {
	par.For("k", 4, func(i int) {
		s.u.Set(i, 0) // want "pointer of the host's"
	})
}

var calls int

func note() {
	calls++ // want "cannot write to calls"
}

func add(to *float64, x float64) {
	*to += x // want "cannot write to total"
}

func factorial(n int) int {
	if n == 0 {
		return 1
	}
	return n * factorial(n-1) // want "cannot recurse"
}

func main() {
	v := par.NewView1[float64]("v", 4)
	host, table, total, name := []float64{1}, map[int]float64{}, 0.0, "name"
	var s shape
	var fixed [4]float64
	par.For("k", 4, func(i int) {
		var xs []int
		xs = append(xs, i) // want "cannot call append"
		v.Set(i, float64(len(xs)))
	})
	par.For("k", 4, func(i int) {
		v.Set(i, make([]float64, i+1)[0]) // want "cannot call make"
	})
	par.For("k", 4, func(i int) {
		v.Set(i, host[0]) // want "slice of the host's"
	})
	par.For("k", 4, func(i int) {
		host[0] = 1 // want "slice of the host's"
	})
	par.For("k", 4, func(i int) {
		v.Set(i, table[i]) // want "maps"
	})
	par.For("k", 4, func(i int) {
		v.Set(i, s.area()) // want "interfaces"
	})
	par.For("k", 4, func(i int) {
		total += v.At(i) // want "cannot write to total"
	})
	par.For("k", 4, func(i int) {
		fixed[i] = 1 // want "cannot write to fixed"
	})
	par.For("k", 4, func(i int) {
		v.Set(i, float64(name[i])) // want "strings"
	})
	par.For("k", 4, func(i int) {
		v.Set(i, rand.Float64()) // want "rand.Float64, whose state"
	})
	par.For("k", 4, func(i int) {
		v.Set(i, float64(strings.Count("a", "b"))) // want "cannot call strings.Count"
	})
	par.For("k", 4, func(i int) {
		_ = fmt.Sprint(i) // want "only Print"
	})
	par.For("k", 4, func(i int) {
		par.NewView1[int]("w", 1) // want "cannot call par.NewView1"
	})
	par.For("k", 4, func(i int) {
		par.For("inner", 4, func(int) {}) // want "ordinary loop"
	})
	par.For("k", 4, func(i int) {
		defer v.Set(i, 1) // want "cannot defer"
	})
	par.For("k", 4, func(i int) {
		var big [10_000]float64 // want "at most 64 KiB"
		big[i] = 1
		v.Set(i, big[2])
	})
	par.For("k", 4, func(i int) {
		var kept [3]*int
		for j := range 3 {
			x := j // want "outlives the iteration"
			kept[j] = &x
		}
		v.Set(i, float64(*kept[i%3]))
	})
	par.For("k", 4, func(i int) {
		f := func() float64 { return 1 }
		if i > 1 {
			f = func() float64 { return 2 }
		}
		v.Set(i, f()) // want "same function"
	})
	var part par.Selector = par.Pair(0, 2)
	par.For("k", 4, func(i int) {
		v.Subview1(part).Set(0, 1) // want "selectors in the call"
	})
	par.For("k", 4, func(i int) { note() })
	par.For("k", 4, func(i int) { add(&total, 1) })
	par.For("k", 4, func(i int) { v.Set(i, float64(factorial(i))) })
	(&solver{v}).step()
}
