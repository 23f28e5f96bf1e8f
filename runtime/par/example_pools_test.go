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
