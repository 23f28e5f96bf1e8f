package main

import "fmt"

type record struct{ marks [2]int }

func try(name string, loop func(count *int)) {
	count := 0
	defer func() { fmt.Println(name, count, recover()) }()
	loop(&count)
}

func indices[T any](rows [][3]T, count *int) {
	for i := range rows[7] {
		*count += i
	}
}

func main() {
	var missing *record
	var rows [][3]int
	var pointers []*[4]int
	var small uint8
	seven := func() int { return 7 }
	try("field", func(count *int) {
		for i := range missing.marks {
			*count += i + 1
		}
	})
	try("row", func(count *int) {
		for i := range rows[int(small)+len("constant")] {
			*count += i + 1
		}
	})
	try("blank", func(count *int) {
		var none *[2]int
		for i, _ := range none {
			*count += i + 1
		}
		for i, _ := range rows[small] {
			*count += i + 1
		}
	})
	try("pointer", func(count *int) {
		for range pointers[1] {
			*count++
		}
		for *count = range *pointers[1] {
		}
	})
	try("generic", func(count *int) { indices(rows, count) })
	try("call", func(count *int) {
		for range rows[seven()] {
			*count++
		}
	})
	try("length", func(count *int) {
		for range rows[len(rows)] {
			*count++
		}
	})
	try("values", func(count *int) {
		for _, mark := range missing.marks {
			*count += mark + 1
		}
	})
}
