package par_test

import (
	"fmt"

	"stride/runtime/par"
)

func ExampleFor() {
	squares := par.NewView1[int]("squares", 5)
	par.For("square", 5, func(i int) { squares.Set(i, i*i) })
	fmt.Println(squares.MirrorViewAndCopy().At(4))
	// Output: 16
}

type scaler struct {
	factor float64
	x      par.View1[float64]
}

func (s scaler) scale(i int) { s.x.Set(i, s.factor*s.x.At(i)) }

// A method of a struct of Views is a kernel, as a functor is in Kokkos.
func ExampleFor_functor() {
	x := []float64{1, 2, 3}
	par.For("scale", 3, scaler{0.5, par.NewUnmanaged1(x, 3)}.scale)
	par.Fence()
	fmt.Println(x)
	// Output: [0.5 1 1.5]
}

func ExampleRange() {
	fmt.Println(par.Reduce("sum", par.Range(1, 101), func(i int, sum *int) { *sum += i }))
	// Output: 5050
}

func ExampleSchedule() {
	for _, schedule := range []par.Schedule{par.Static, par.Dynamic} {
		policy := par.Range(0, 100).Schedule(schedule).ChunkSize(8)
		fmt.Println(par.Reduce("triangle", policy, func(i int, pairs *int) {
			for range i { // later iterations cost more
				*pairs++
			}
		}))
	}
	// Output:
	// 4950
	// 4950
}

func ExampleMDRange() {
	for _, order := range []par.Iterate{par.IterateRight, par.IterateLeft} {
		table := par.NewView2[int]("table", 10, 10)
		policy := par.MDRange([2]int{1, 1}, [2]int{10, 10}).Tiles(4, 4).Order(order, order)
		par.For("times", policy, func(x [2]int) { table.Set(x[0], x[1], x[0]*x[1]) })
		fmt.Println(table.MirrorViewAndCopy().At(7, 8))
	}
	// Output:
	// 56
	// 56
}

func ExampleReduceWith() {
	fmt.Println(par.ReduceWith("factorial", par.Range(1, 6), par.Prod[int](), func(i int, product *int) { *product *= i }))
	// Output: 120
}

func ExampleReducer() {
	type mean struct{ sum, count float64 }
	average := par.Reducer[mean]{
		Identity: mean{},
		Join:     func(a, b mean) mean { return mean{a.sum + b.sum, a.count + b.count} },
		Final:    func(m mean) mean { return mean{m.sum / m.count, 1} },
	}
	fmt.Println(par.ReduceWith("mean", 10, average, func(i int, m *mean) { *m = mean{m.sum + float64(i), m.count + 1} }).sum)
	// Output: 4.5
}

func ExampleReduce2() {
	x := par.NewUnmanaged1([]int{3, -4, 9}, 3)
	fmt.Println(par.Reduce2("two", 3, par.Sum[int](), par.Min[int](), func(i int, sum, least *int) {
		*sum += x.At(i)
		*least = min(*least, x.At(i))
	}))
	// Output: 8 -4
}

func ExampleReduce3() {
	x := par.NewUnmanaged1([]uint8{3, 6, 10}, 3)
	fmt.Println(par.Reduce3("three", 3, par.LAnd(), par.LOr(), par.BAnd[uint8](), func(i int, allEven, anyEven *bool, common *uint8) {
		even := x.At(i)%2 == 0
		*allEven, *anyEven, *common = *allEven && even, *anyEven || even, *common&x.At(i)
	}))
	// Output: false true 2
}

func ExampleReduceArray() {
	A := par.NewUnmanaged2([]int{1, 2, 3, 10, 20, 30}, 2, 3)
	fmt.Println(par.ReduceArray("column sums", A.Extent(0), par.Sum[int](), A.Extent(1), func(i int, sums par.View1[int]) {
		for j := range A.Extent(1) {
			sums.Set(j, sums.At(j)+A.At(i, j))
		}
	}))
	// Output: [11 22 33]
}

func ExampleReduceInto() {
	total := par.NewView0[int]("total")
	par.ReduceInto("sum", 10, par.Sum[int](), total, func(i int, sum *int) { *sum += i })
	fmt.Println(total.MirrorViewAndCopy().At())
	// Output: 45
}

func ExampleMinMax() {
	x := par.NewUnmanaged1([]float64{3, -4, 9}, 3)
	fmt.Println(par.ReduceWith("range", 3, par.MinMax[float64](), func(i int, e *par.Extremes[float64]) {
		e.Min, e.Max = min(e.Min, x.At(i)), max(e.Max, x.At(i))
	}))
	// Output: {-4 9}
}

func ExampleMinLoc() {
	type found = par.ValLoc[int]
	x := par.NewUnmanaged1([]int{3, -4, 9, -4}, 4)
	least, greatest := par.Reduce2("find", 4, par.MinLoc[int](), par.MaxLoc[int](), func(i int, least, greatest *found) {
		if x.At(i) < least.Val {
			*least = found{Val: x.At(i), Loc: i}
		}
		if x.At(i) > greatest.Val {
			*greatest = found{Val: x.At(i), Loc: i}
		}
	})
	fmt.Println(least, greatest)
	// Output: {-4 1} {9 2}
}

// A kernel may combine its contribution with the reducer's own Join.
func ExampleMinMaxLoc() {
	type both = par.Extremes[par.ValLoc[int]]
	x := par.NewUnmanaged1([]int{9, -4, 9, -4}, 4)
	for _, reducer := range []par.Reducer[both]{par.MinMaxLoc[int](), par.MinMaxFirstLastLoc[int]()} {
		fmt.Println(par.ReduceWith("find", 4, reducer, func(i int, update *both) {
			here := par.ValLoc[int]{Val: x.At(i), Loc: i}
			*update = reducer.Join(*update, both{Min: here, Max: here})
		}))
	}
	// Output:
	// {{-4 1} {9 0}}
	// {{-4 1} {9 2}}
}

func ExampleFirstLoc() {
	first, last := par.Reduce2("multiples of 7", par.Range(1, 100), par.FirstLoc(), par.LastLoc(), func(i int, first, last *int) {
		if i%7 == 0 {
			*first, *last = min(*first, i), max(*last, i)
		}
	})
	fmt.Println(first != par.NoLoc, first, last)
	// Output: true 7 98
}

func ExampleScan() {
	lengths, starts := par.NewUnmanaged1([]int{3, 1, 4, 1}, 4), make([]int, 4)
	offsets := par.NewUnmanaged1(starts, 4)
	total := par.Scan("offsets", 4, func(i int, sum *int, final bool) {
		if final {
			offsets.Set(i, *sum)
		}
		*sum += lengths.At(i)
	})
	fmt.Println(starts, total)
	// Output: [0 3 4 8] 9
}

func ExampleScanWith() {
	x, records := par.NewUnmanaged1([]int{3, 1, 4, 1}, 4), make([]int, 4)
	out := par.NewUnmanaged1(records, 4)
	par.ScanWith("running maximum", 4, par.Max[int](), func(i int, most *int, final bool) {
		if *most = max(*most, x.At(i)); final {
			out.Set(i, *most)
		}
	})
	fmt.Println(records)
	// Output: [3 3 4 4]
}

func ExamplePartitionSpace() {
	x := par.NewView1[int]("x", 4)
	host := x.Mirror()
	queue := par.PartitionSpace(1, 1)[0]
	par.For("number", par.Range(0, 4).On(queue), func(i int) { x.Set(i, i) })
	par.DeepCopyOn(queue, host, x) // after the kernel, with no fence between
	queue.Fence()
	fmt.Println(host.At(3))
	// Output: 3
}

func ExampleSpace() {
	fmt.Println(par.Space() != "", par.Concurrency() >= 1, par.Compiled())
	// Output: true true true
}

func ExampleTimer() {
	x := par.NewView1[float64]("x", 1000)
	timer := par.NewTimer()
	par.For("warm up", 1000, func(i int) { x.Set(i, 1) })
	par.Fence()
	timer.Reset()
	par.For("write", 1000, func(i int) { x.Set(i, 2) })
	par.Fence()
	rate := timer.Bandwidth(8 * 1000)
	_, measured := rate.GBPerSecond()
	text := rate.String() // such as "12.3 GB/s"
	fmt.Println(timer.Seconds() >= 0, measured, text[len(text)-4:])
	// Output: true true GB/s
}
