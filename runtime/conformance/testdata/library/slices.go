package main

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

type (
	item struct{ key, serial int }
	row  []int
)

func byKey(a, b item) int { return cmp.Compare(a.key, b.key) }

// digest stands for a long output.
var digest uint32

func note(values ...any) {
	for _, b := range []byte(fmt.Sprintln(values...)) {
		digest = digest*31 + uint32(b)
	}
}

func try(name string, f func()) {
	defer func() { fmt.Println(name, recover()) }()
	f()
}

func main() {
	random := rand.New(rand.NewPCG(1, 2))
	edits := []func(s row, i, j int, v row) row{
		func(s row, i, _ int, v row) row { return slices.Insert(s, i, v...) },
		func(s row, i, j int, v row) row { return slices.Replace(s, i, j, v...) },
		func(s row, i, j int, _ row) row { return slices.Delete(s, i, j) },
		func(s row, i, _ int, _ row) row { return slices.DeleteFunc(s, func(x int) bool { return x == i }) },
		func(s row, _, _ int, _ row) row { return slices.Compact(s) },
		func(s row, _, _ int, _ row) row {
			return slices.CompactFunc(s, func(a, b int) bool { return a == b+1 })
		},
		func(s row, _, j int, _ row) row { return slices.Grow(s, j) },
		func(s row, _, _ int, _ row) row { return slices.Clone(s) },
		func(s row, _, _ int, _ row) row { return slices.Clip(s) },
		func(s row, _, _ int, v row) row { return slices.Concat(s, v, s) },
		func(s row, i, _ int, _ row) row { return slices.Repeat(s, i) },
		func(s row, _, _ int, _ row) row { slices.Reverse(s); return s },
		func(s row, _, _ int, _ row) row { slices.Sort(s); return s },
	}
	for n, edit := range edits {
		for range 200 {
			backing := make(row, random.IntN(12))
			for i := range backing {
				backing[i] = 1 + random.IntN(4)
			}
			s := backing[:random.IntN(len(backing)+1)]
			j := random.IntN(len(s) + 1)
			i := random.IntN(j + 1)
			v := row{7, 8, 9, 10, 11}[:random.IntN(6)]
			if random.IntN(3) == 0 {
				v = s[random.IntN(len(s)+1):]
			}
			note(slices.Compare(s, v), slices.Equal(s, v), slices.Index(s, 2), slices.Contains(s, 3), slices.IsSorted(s))
			note(slices.BinarySearch(s, 2))
			result := edit(s, i, j, v)
			note(result, result == nil, cap(result), backing)
		}
		fmt.Println("edit", n, digest)
	}
	for _, n := range []int{0, 5, 13, 60, 400} {
		items := make([]item, n)
		for i := range items {
			items[i] = item{random.IntN(7), i}
		}
		note(slices.SortedFunc(slices.Values(items), byKey), slices.SortedStableFunc(slices.Values(items), byKey))
		if n > 0 {
			note(slices.MinFunc(items, byKey), slices.MaxFunc(items, byKey), slices.IsSortedFunc(items, byKey))
		}
		fmt.Println("sort", n, digest)
	}

	nan := math.NaN()
	floats := []float32{2, float32(nan), -1, 0}
	fmt.Println(slices.Min(floats), slices.Max(floats[2:]), slices.Sorted(slices.Values(floats)))
	fmt.Println(slices.BinarySearch([]float64{nan, 1}, nan))
	fmt.Println(cmp.Compare(nan, nan), cmp.Compare(nan, 1), cmp.Compare(1, nan), cmp.Less(nan, 1), cmp.Or("", "b", "c"), cmp.Or[int]())
	for i, s := range slices.Backward(slices.Collect(slices.Chunk(row{1, 2, 3, 4, 5}, 2))) {
		fmt.Print(i, s, cap(s), " ")
	}
	for i, s := range slices.All([]string{"a", "b", "c"}) {
		if fmt.Print(i, s); i == 1 {
			break
		}
	}
	fmt.Println(slices.Clone(row(nil)) == nil, slices.Concat[row]() == nil, slices.Repeat(row(nil), 0) == nil)
	s := make(row, 2, 8)
	try("insert", func() { _ = slices.Insert(s, 3, 1) })
	try("delete", func() { _ = slices.Delete(s, 1, 3) })
	try("delete", func() { _ = slices.Delete(s, 2, 1) })
	try("replace", func() { _ = slices.Replace(s, 1, 3, 5) })
	try("replace", func() { _ = slices.Replace(s, 3, 3, 5) })
	try("grow", func() { _ = slices.Grow(s, -1) })
	try("repeat", func() { _ = slices.Repeat(s, -1) })
	try("repeat", func() { _ = slices.Repeat(s, math.MaxInt) })
	try("chunk", func() { slices.Chunk(s, 0) })
	try("max", func() { slices.Max(s[:0]) })
	try("min", func() { slices.MinFunc([]item{}, byKey) })
}
