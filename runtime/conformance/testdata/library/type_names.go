package main

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"sort"
	"strings"
	"time"

	"stride/runtime/par"
)

type (
	box[T any]  struct{ v T }
	alias       = []rune
	number      = int
	clock       time.Time
	text        strings.Builder
	list[T any] = []box[T]
	embedding   struct {
		*box[int]
		number
		error
	}
	private interface {
		zebra()
		Apple(int, ...string) (a, b bool)
		fmt.Stringer
	}
)

func main() {
	type near int
	for _, value := range []any{
		box[box[string]]{}, box[rand.PCG]{}, box[any]{}, box[error]{}, box[struct{ a, B int }]{}, box[func(byte) rune]{},
		box[map[string][]*time.Duration]{}, alias{}, list[byte]{}, embedding{}, []private{}, near(1),
		struct {
			*box[int]
			number
			error
		}{},
		iter.Seq[int](nil), sort.IntSlice{1}, [2][]**near{},
		par.LayoutLeft, par.Pair(1, 2), clock{}, text{}, []time.Time{{}}, &time.ParseError{}, [0]func(){},
	} {
		fmt.Printf("%T | %[1]v | %#[1]v\n", value)
	}
	fmt.Printf("%T %T %T %T\n", par.NewView2[float32]("v", 1, 2), slices.Values(alias{}), cmp.Compare[near], errors.Join(errors.New("")))
	fmt.Printf("%T %T %T\n", strings.Lines(""), rand.New(rand.NewPCG(1, 2)), sort.Reverse(sort.IntSlice{}))
	fmt.Println(par.NewView1[int]("v", 3), []par.View1[int]{{}})
}
