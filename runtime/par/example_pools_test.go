package par_test

import (
	"fmt"

	"stride/runtime/par"
)

func ExampleIntParam() {
	n := par.IntParam("n", 1024) // stride run --set n=1e6 prog.go
	fmt.Println(n)
	// Output: 1024
}

func ExampleFloatParam() {
	dt := par.FloatParam("dt", 0.01) // stride run --set dt=1e-3 prog.go
	fmt.Println(dt)
	// Output: 0.01
}

func ExampleStringParam() {
	layout := par.LayoutRight
	if par.StringParam("layout", "right") == "left" { // stride run --set layout=left prog.go
		layout = par.LayoutLeft
	}
	fmt.Println(layout)
	// Output: LayoutRight
}

func ExampleMemoryPool() {
	pool := par.NewMemoryPool[int]("digits", par.Auto, 20)
	palindromes := par.Reduce("palindromes", par.Range(100, 1000), func(i int, update *int) {
		digits := pool.MustAllocate(3)
		for d := range 3 {
			digits.Set(d, i%10)
			i /= 10
		}
		if digits.At(0) == digits.At(2) {
			*update++
		}
		pool.Deallocate(digits)
	})
	fmt.Println(palindromes, pool.InUse())
	// Output: 90 0
}

func ExampleNewMemoryPool() {
	pool := par.NewMemoryPool[float64]("pool", 4, 16)
	fmt.Println(pool.Capacity(), pool.BlockSize())
	// Output: 4 16
}

func ExampleMemoryPool_Allocate() {
	pool := par.NewMemoryPool[float64]("pool", 4, 16)
	refused := par.Reduce("allocate", 10, func(i int, update *int) {
		if _, ok := pool.Allocate(16); !ok {
			*update++
		}
	})
	fmt.Println(pool.InUse(), refused)
	// Output: 4 6
}

func ExampleMemoryPool_Index() {
	pool := par.NewMemoryPool[int]("pool", 3, 2)
	kept := par.NewView1[int]("kept", 3)
	par.For("allocate", 3, func(i int) {
		block := pool.MustAllocate(2)
		block.Set(0, 10*i)
		kept.Set(i, pool.Index(block))
	})
	sum := par.Reduce("deallocate", 3, func(i int, update *int) {
		block := pool.Block(kept.At(i))
		*update += block.At(0)
		pool.Deallocate(block)
	})
	fmt.Println(sum, pool.InUse())
	// Output: 30 0
}

func ExampleUniqueToken() {
	token := par.NewUniqueToken(par.Auto)
	counts := par.NewView1[int]("counts", token.Size())
	par.For("count", 1000, func(i int) {
		id := token.Acquire()
		counts.Set(id, counts.At(id)+1) // nobody else has this id, so no atomic is needed
		token.Release(id)
	})
	fmt.Println(par.Reduce("total", token.Size(), func(id int, update *int) { *update += counts.At(id) }))
	// Output: 1000
}

func ExampleNewUniqueToken() {
	fmt.Println(par.NewUniqueToken(8).Size())
	// Output: 8
}

func ExampleRandomPool() {
	const batches, darts = 1000, 1000
	pool := par.NewRandomPool(42, par.Auto)
	hits := par.Reduce("darts", batches, func(i int, update *float64) {
		g := pool.GetState()
		for range darts {
			if x, y := g.Float64(), g.Float64(); x*x+y*y < 1 {
				*update++
			}
		}
		pool.FreeState(g)
	})
	fmt.Printf("%.1f\n", 4*hits/(batches*darts))
	// Output: 3.1
}

func ExampleNewRandomPool() {
	fmt.Println(par.NewRandomPool(42, 100).Size())
	// Output: 100
}

func ExampleRandomPool_GetStateAt() {
	throw := func() int {
		pool := par.NewRandomPool(42, 100)
		return par.Reduce("dice", 100, func(i int, update *int) {
			g := pool.GetStateAt(i)
			*update += g.IntRange(1, 7)
			pool.FreeState(g)
		})
	}
	first, second := throw(), throw()
	fmt.Println(first == second)
	// Output: true
}

func ExampleXorShift64() {
	g := par.NewXorShift64(2027)
	fmt.Println(g.IntN(100), g.IntRange(-5, 5))
	fmt.Printf("%.3f %.3f %.3f %.3f\n", g.Float64(), g.Float32(), g.Float64Range(10, 20), g.Normal(0, 1))
	// Output:
	// 23 0
	// 0.289 0.265 11.648 0.562
}

func ExampleNewXorShift64() {
	g := par.NewXorShift64(1)
	fmt.Println(g.Uint64())
	// Output: 5180492295206395164
}

func ExampleFillRandom() {
	A := par.NewView2[float64]("A", 100, 100)
	par.FillRandom(A, par.NewRandomPool(42, par.Auto), 2, 4)
	sum := par.Reduce("sum", par.MDRange([2]int{}, [2]int{100, 100}), func(i [2]int, update *float64) { *update += A.At(i[0], i[1]) })
	fmt.Printf("%.1f\n", sum/float64(A.Size()))
	// Output: 3.0
}
