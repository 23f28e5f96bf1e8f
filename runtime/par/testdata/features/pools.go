// UniqueToken and MemoryPool.
package main

import (
	"fmt"

	"stride/runtime/par"
)

func check(what string, ok bool) {
	if !ok {
		fmt.Println("WRONG:", what)
	}
}

func chosenLayout() par.Layout {
	if par.StringParam("layout", "right") == "left" {
		return par.LayoutLeft
	}
	return par.LayoutRight
}

func main() {
	const n = 200
	for _, size := range []int{par.Auto, 1, 5} {
		token := par.NewUniqueToken(size)
		counts := par.NewView2[int]("counts", token.Size(), 2, chosenLayout())
		par.For("count", n, func(i int) {
			id := token.Acquire()
			counts.Set(id, i%2, counts.At(id, i%2)+1)
			token.Release(id)
		})
		total := par.Reduce("total", token.Size(), func(id int, update *int) { *update += counts.At(id, 0) + counts.At(id, 1) })
		check("an id has one holder", total == n)
	}

	pool := par.NewMemoryPool[float64]("temporaries", 2*par.Concurrency(), 4)
	sum := par.Reduce("temporaries", n, func(i int, update *float64) {
		a, b := pool.MustAllocate(4), pool.MustAllocate(3)
		for k := range 3 {
			a.Set(k, float64(i))
			b.Set(k, float64(k))
		}
		*update += a.At(2) * b.At(2)
		pool.Deallocate(a)
		pool.Deallocate(b)
	})
	fmt.Println(sum, pool.InUse())

	small := par.NewMemoryPool[int32]("small", 7, 1)
	kept := par.NewView1[int]("kept", 20)
	for range 2 {
		par.For("exhaust", 20, func(i int) {
			kept.Set(i, -1)
			if block, ok := small.Allocate(1); ok {
				block.Set(0, int32(i))
				kept.Set(i, small.Index(block))
			}
		})
		held := small.InUse()
		intact := par.Reduce("give back", 20, func(i int, update *int) {
			if kept.At(i) >= 0 && small.Block(kept.At(i)).At(0) == int32(i) {
				small.Deallocate(small.Block(kept.At(i)))
				*update++
			}
		})
		fmt.Println(held, intact, small.InUse())
	}
}
