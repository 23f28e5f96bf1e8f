package main

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
)

type (
	point struct{ x, y int }
	stock map[string]point
)

func count(label string) iter.Seq[point] {
	return func(yield func(point) bool) {
		defer fmt.Println(label, "ends")
		for i := 0; i < 3 && yield(point{i, -i}); i++ {
		}
	}
}

func deferInLoop() (total int) {
	for p := range count("deferring") {
		defer func() { total += p.x }()
	}
	return 10
}

func try(f func()) {
	defer func() { fmt.Println("recovered:", recover()) }()
	f()
}

func main() {
	a, stopA := iter.Pull(count("a"))
	b, stopB := iter.Pull(count("b"))
	for range 4 {
		fmt.Println(a())
	}
	fmt.Println(b())
	stopB()
	stopB()
	stopA()
	fmt.Println(b())
	next, stop := iter.Pull2(slices.All([]string{"x"}))
	fmt.Println(next())
	fmt.Println(next())
	stop()
	try(func() {
		next, _ := iter.Pull(func(yield func(int) bool) {
			defer fmt.Println("unwinding")
			yield(1)
			panic(point{4, 2})
		})
		fmt.Println(next())
		next()
	})
	try(func() {
		for range func(yield func() bool) { yield(); yield() } {
			break
		}
	})
	fmt.Println(deferInLoop())

	s := stock{"b": {1, 2}, "a": {3, 4}, "c": {}}
	clone := maps.Clone(s)
	maps.DeleteFunc(clone, func(_ string, p point) bool { return p.x == 0 })
	maps.Copy(clone, map[string]point{"d": {5, 6}})
	fmt.Printf("%T %v %v %v\n", clone, clone, maps.Equal(s, clone), maps.Equal(s, maps.Collect(maps.All(s))))
	fmt.Println(slices.Sorted(maps.Keys(s)), len(slices.Collect(maps.Values(s))), maps.Clone(stock(nil)) == nil)
	maps.Insert(s, maps.All(clone))
	fmt.Println(s, maps.EqualFunc(s, map[string]int{"a": 3, "b": 1, "c": 0, "d": 5}, func(p point, x int) bool { return p.x == x }))

	for line := range strings.Lines("a b\nc d e\nf") {
		fmt.Println(slices.Collect(strings.FieldsSeq(line)))
	}
	for part := range strings.SplitSeq("1,2,3", ",") {
		if fmt.Println(part); part == "2" {
			break
		}
	}
}
