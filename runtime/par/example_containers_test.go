package par_test

import (
	"fmt"

	"stride/runtime/par"
)

func ExampleDualView() {
	pressure := par.NewDualView(par.NewView1[float64]("pressure", 3))
	pressure.Host().Set(1, 20)
	pressure.ModifyHost()
	fmt.Println(pressure.NeedSyncDevice(), pressure.NeedSyncHost())

	pressure.SyncDevice()
	p := pressure.Device()
	par.For("compress", 3, func(i int) { p.Set(i, 2*p.At(i)) })
	pressure.ModifyDevice()

	pressure.SyncHost()
	fmt.Println(pressure.Host().At(1))
	// Output:
	// true false
	// 40
}

func ExampleNewDualView() {
	grid := par.NewDualView(par.NewView3[int]("grid", 2, 3, 4, par.LayoutLeft))
	fmt.Println(grid.Host().Layout(), grid.Host().Size())
	// Output: LayoutLeft 24
}

func ExampleDualView_Resize() {
	grid := par.NewDualView(par.NewView2[int]("grid", 2, 2))
	par.Fill(grid.Device(), 7)
	grid.Resize(3, 2)
	grid.SyncHost()
	fmt.Println(grid.Host().At(1, 1), grid.Host().At(2, 1))
	grid.Realloc(4, 4)
	fmt.Println(grid.Host().At(1, 1))
	// Output:
	// 7 0
	// 0
}

func ExampleDualSubview() {
	grid := par.NewDualView(par.NewView2[int]("grid", 2, 3))
	row := par.DualSubview(grid, func(v par.View2[int]) par.View1[int] { return v.Subview1(1, par.All) })
	row.ModifyHost()
	fmt.Println(grid.NeedSyncDevice())
	grid.ClearSyncState()
	fmt.Println(row.NeedSyncDevice())
	// Output:
	// true
	// false
}

func ExampleScatterView() {
	bins := par.NewView1[int]("bins", 3)
	scatter := par.NewScatterView(bins, par.ScatterSum)
	par.For("histogram", 100, func(i int) { scatter.Access().Element(i % 3).Add(1) })
	scatter.Contribute(bins)
	fmt.Println(bins.At(0), bins.At(1), bins.At(2))
	// Output: 34 33 33
}

func ExampleNewScatterView() {
	least := par.NewView2[int]("least", 2, 2)
	scatter := par.NewScatterView(least, par.ScatterMin)
	scatter.Reset() // or the zeros would be the least
	par.For("least", par.Range(10, 100), func(i int) { scatter.Access().Element(i%2, i/50).Min(i) })
	scatter.Contribute(least)
	fmt.Println(least.At(0, 0), least.At(1, 0), least.At(0, 1), least.At(1, 1))
	// Output: 10 11 50 51
}

func ExampleScatterView_ResetExcept() {
	product := par.NewView0[int]("product")
	scatter := par.NewScatterView(product, par.ScatterProd)
	scatter.Reset()
	for range 2 {
		par.For("factorial", par.Range(1, 5), func(i int) { scatter.Access().Element().Mul(i) })
		scatter.Contribute(product)
		scatter.ResetExcept(product)
		fmt.Println(product.At())
	}
	// Output:
	// 24
	// 576
}

func ExampleUnorderedMap() {
	counts := par.NewUnorderedMap[int, int]("counts", 100)
	par.For("last digits of squares", 100, func(i int) {
		if result := counts.Insert(i*i%10, 0); !result.Failed() {
			par.AtomicAdd(counts.Element(result.Index()), 1)
		}
	})
	weighted := par.Reduce("visit", counts.Capacity(), func(index int, update *int) {
		if counts.ValidAt(index) {
			*update += counts.KeyAt(index) * counts.ValueAt(index)
		}
	})
	fmt.Println(counts.Size(), weighted)
	// Output: 6 450
}

func ExampleNewUnorderedMap() {
	cells := par.NewUnorderedMap[[2]int, struct{}]("cells", 1000)
	par.For("diagonal", 5, func(i int) { cells.Insert([2]int{i, i}, struct{}{}) })
	fmt.Println(cells.Capacity(), cells.Size())
	// Output: 1280 5
}

func ExampleInsertResult() {
	ids := par.NewUnorderedMap[int, int]("ids", 10)
	added := par.Reduce("insert", 8, func(i int, update *int) {
		if ids.Insert(i%3, i).Success() { // for the other five, Existing is true
			*update++
		}
	})
	fmt.Println(added)
	// Output: 3
}

func ExampleUnorderedMap_Rehash() {
	squares := par.NewUnorderedMap[int, int]("squares", 10)
	for {
		par.For("insert", 1000, func(i int) { squares.Insert(i*i, i) })
		if !squares.FailedInsert() {
			break
		}
		squares.Rehash(2 * squares.Capacity())
	}
	fmt.Println(squares.Size(), par.Reduce("root", 1, func(_ int, root *int) {
		if index, found := squares.Find(1369); found {
			*root += squares.ValueAt(index)
		}
	}))
	// Output: 1000 37
}

func ExampleUnorderedMap_Erase() {
	set := par.NewUnorderedMap[int, struct{}]("set", 10)
	par.For("insert", 10, func(i int) { set.Insert(i, struct{}{}) })
	set.BeginErase()
	par.For("erase", 10, func(i int) {
		if set.Exists(i) && i%2 == 1 {
			set.Erase(i)
		}
	})
	set.EndErase()
	fmt.Println(set.Size())
	set.Clear()
	fmt.Println(set.Size())
	// Output:
	// 5
	// 0
}

func ExampleSort() {
	x := []float64{2.5, -1, 7, 0}
	par.Sort(par.NewUnmanaged1(x, len(x)))
	fmt.Println(x)
	// Output: [-1 0 2.5 7]
}

func ExampleSortByKey() {
	cell, mass := []int{2, 0, 1}, []float64{0.2, 0.9, 0.5}
	par.SortByKey(par.NewUnmanaged1(cell, 3), par.NewUnmanaged1(mass, 3))
	fmt.Println(cell, mass)
	// Output: [0 1 2] [0.9 0.5 0.2]
}

func ExamplePushRegion() {
	par.PushRegion("set up")
	x := par.NewView1[float64]("x", 10)
	par.Fill(x, 1)
	par.PopRegion()
	fmt.Println(x.Size())
	// Output: 10
}

func ExamplePopRegion() {
	solve := func() {
		par.PushRegion("solve")
		defer par.PopRegion()
		fmt.Println("solving")
	}
	solve()
	// Output: solving
}

func ExampleInsertResult_Existing() {
	ids := par.NewUnorderedMap[int, int]("ids", 10)
	fmt.Println(par.Reduce("repeats", 8, func(i int, repeats *int) {
		if ids.Insert(i%3, i).Existing() {
			*repeats++
		}
	}))
	// Output: 5
}

func ExampleScatterElement_Max() {
	greatest := par.NewView1[int]("greatest", 2)
	scatter := par.NewScatterView(greatest, par.ScatterMax)
	par.For("greatest", 100, func(i int) { scatter.Access().Element(i % 2).Max(i) })
	scatter.Contribute(greatest)
	fmt.Println(greatest.At(0), greatest.At(1))
	// Output: 98 99
}
