//go:build ignore

package driver

import (
	"fmt"

	"stride/runtime/exam"
	"stride/runtime/par"
)

func YAx(A par.View2[float64], x, y par.View1[float64]) float64

// Drive tries each group's shapes from the smallest up, so that the first
// failure is the easiest to follow. The groups most likely to panic come last.
// In the largest square, one iteration that does every row must stand out from one that does a few.
func Drive() {
	random := generator{exam.Seed()}
	tryShapes(&random, "square", [][2]int{{2, 2}, {7, 7}, {19, 19}})
	tryShapes(&random, "oblong", [][2]int{{2, 3}, {3, 2}, {5, 13}, {37, 11}, {257, 3}, {3, 259}})
	tryShapes(&random, "edge", [][2]int{{1, 1}, {1, 9}, {9, 1}, {0, 4}, {4, 0}})
}

func tryShapes(random *generator, group string, shapes [][2]int) {
	for _, shape := range shapes {
		n, m := shape[0], shape[1]
		exam.Case(fmt.Sprintf("%s %d × %d, LayoutRight", group, n, m))
		try(random, par.NewView2[float64]("A", n, m, par.LayoutRight))
		exam.Case(fmt.Sprintf("%s %d × %d, LayoutLeft", group, n, m))
		try(random, par.NewView2[float64]("A", n, m, par.LayoutLeft))
	}
}

func try(random *generator, A par.View2[float64]) {
	n, m := A.Extent(0), A.Extent(1)
	hostA := A.MirrorView()
	for j := range n {
		for i := range m {
			hostA.Set(j, i, random.next())
		}
	}
	par.DeepCopy(A, hostA)
	x, y := randomVector(random, "x", m), randomVector(random, "y", n)

	exam.Record("call")
	exam.Record("result", YAx(A, x, y))

	par.DeepCopy(hostA, A)
	elements := make([]float64, n*m)
	for j := range n {
		for i := range m {
			elements[j*m+i] = hostA.At(j, i)
		}
	}
	exam.Record("A", elements...)
	recordVector(x)
	recordVector(y)
}

func randomVector(random *generator, label string, size int) par.View1[float64] {
	v := par.NewView1[float64](label, size)
	host := v.MirrorView()
	for i := range size {
		host.Set(i, random.next())
	}
	par.DeepCopy(v, host)
	return v
}

func recordVector(v par.View1[float64]) {
	host := v.MirrorView()
	par.DeepCopy(host, v)
	elements := make([]float64, v.Size())
	for i := range elements {
		elements[i] = host.At(i)
	}
	exam.Record(v.Label(), elements...)
}

// generator is linear congruential, which is cheap to interpret.
type generator struct{ state uint64 }

// next returns a number in [-0.25, 1) that single precision cannot hold. Most are
// positive, so that sums do not cancel and a tight tolerance is fair to any order.
func (g *generator) next() float64 {
	g.state = g.state*6364136223846793005 + 1442695040888963407
	return float64(g.state>>11)*(1.25/(1<<53)) - 0.25
}
