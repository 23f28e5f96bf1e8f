package main

import "fmt"

type (
	list        []int
	holder      struct{ content any }
	wide        struct{ items list }
	shape       interface{ area() float64 }
	square      struct{}
	pair[T any] struct{ a, b T }
)

func (square) area() float64 { return 1 }

var unset shape = (*square)(nil)

func main() {
	var (
		empty   any
		none    shape
		nowhere *pair[int]
		table   map[string]list
		big     = uint64(1 << 63)
		minus   = -1
	)
	boxed := any(wide{})
	for _, mistake := range []func(){
		func() { _ = boxed == boxed },
		func() { _ = holder{list{}} == holder{list{}} },
		func() { _ = any([1]any{main}) == any([1]any{main}) },
		func() { _ = any([]int{}) == any([]int{}) },
		func() { map[any]int{}[boxed] = 1 },
		func() { _ = map[holder]int{{1}: 1}[holder{table}] },
		func() { _ = map[any]int(nil)[holder{list{}}] },
		func() { delete(map[any]int{1: 1}, list{}) },
		func() { table["a"] = nil },
		func() { _ = empty.(int) },
		func() { _ = empty.(shape) },
		func() { _ = none.(square) },
		func() { _ = boxed.(pair[list]) },
		func() { _ = boxed.(shape) },
		func() { _ = shape(square{}).(*square) },
		func() { _ = any(byte(1)).(fmt.Stringer) },
		func() { type wide struct{}; _ = boxed.(wide) },
		func() { none.area() },
		func() { _ = none.area },
		func() { unset.area() },
		func() { nowhere.b++ },
		func() { _ = list{}[big] },
		func() { _ = make(list, -2*minus, 1) },
		func() {
			var array *[2]int
			for i := range *array {
				fmt.Print(i)
			}
		},
		func() { _ = "abc"[minus:] },
		func() { _ = [2]int(list{1}) },
		func() { _ = make(list, minus) },
		func() { _ = make(map[int]int, minus) },
		func() { _ = 1 << minus },
		func() { _ = 1 % (minus + 1) },
		func() { panic(nil) },
	} {
		func() {
			defer func() { fmt.Println(recover()) }()
			mistake()
		}()
	}
}
