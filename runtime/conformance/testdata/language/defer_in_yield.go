package main

import "fmt"

func two(yield func(int) bool) { _ = yield(1) && yield(2) }

func rescued() (n int) {
	n = 5
	for range two {
		defer func() { fmt.Println(recover()) }()
	}
	panic("late")
}

func changed[S ~func(func(int) bool)](sequence S) (n int) {
	for i := range sequence {
		defer func() { n = n*10 + i }()
	}
	return 3
}

func try(f func()) {
	defer func() { fmt.Println(recover().(error)) }()
	f()
}

func main() {
	fmt.Println(rescued(), changed(two))
	try(func() {
		var kept func() bool
		for range func(yield func() bool) { kept = yield } {
		}
		kept()
	})
	swallowing := func(again bool) func(func() bool) {
		return func(yield func() bool) {
			func() {
				defer func() { recover() }()
				yield()
			}()
			if again {
				yield()
			}
		}
	}
	for _, again := range []bool{false, true} {
		try(func() {
			for range swallowing(again) {
				panic("in the body")
			}
		})
	}
}
