package main

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"sort"
	"strconv"
	"strings"
	"time"
)

type E struct{ c int }

func (e E) Error() string { return "E" }

type S struct{}

func (S) String() string { fmt.Println("rec:", recover()); return "s" }

type big [100]int

func (b big) Sum() (n int) {
	for _, v := range b {
		n += v
	}
	b[0] = 9
	return
}

type P struct{ p *int }

func (p P) Get() int { return *p.p }

type F func() int

func (f F) Get() int { return f() }

type M map[string]int

func (m M) Get() int { return len(m) }

type Z struct{}

func (Z) Get() int { return 0 }

type ZP struct {
	_ struct{}
	p *int
}

func (z ZP) Get() int { return *z.p }

type A1 [1]*int

func (z A1) Get() int { return *z[0] }

func main() {
	func() {
		defer func() { fmt.Println("outer", recover()) }()
		defer fmt.Println(S{})
		panic("x")
	}()
	func() {
		defer func() { fmt.Println("outer", recover()) }()
		defer sort.Slice([]int{1, 2}, func(i, j int) bool { fmt.Println("less", recover()); return true })
		panic("y")
	}()
	var s interface{ Sum() int } = big{1, 2}
	fmt.Println(s.Sum(), s.Sum())
	n := 4
	for _, g := range []interface{ Get() int }{P{&n}, F(func() int { return 2 }), M{"a": 1}, Z{}, ZP{p: &n}, A1{&n}, &P{&n}} {
		get := g.Get
		fmt.Print(g.Get(), get())
	}
	fmt.Println(any(ZP{p: &n}) == any(ZP{p: &n}), A1{&n} == A1{&n}, any([1]*int{&n}) == any([1]*int{&n}), *any([1]*int{&n}).([1]*int)[0])
	old := strconv.ErrSyntax
	strconv.ErrSyntax = E{1}
	_, err := strconv.Atoi("x")
	fmt.Println(err, errors.Is(err, E{1}), errors.Is(err, old))
	time.Local = time.FixedZone("X", 3600)
	fmt.Println(time.Unix(0, 0))
	m := map[float64]int{}
	m[math.NaN()]++
	m[math.NaN()]++
	m[0], m[math.Copysign(0, -1)] = 1, 2
	fmt.Println(m, len(m))
	clear(m)
	fmt.Println(len(m))
	var sb strings.Builder
	f := sb.WriteString
	f("hi")
	defer fmt.Println(&sb, sb.String())
	next, stop := iter.Pull(strings.SplitSeq("a,b", ","))
	defer stop()
	fmt.Println(next())
	var pe *time.ParseError
	var de *E
	fmt.Println(errors.As(fmt.Errorf("%w", E{}), &pe), errors.As(fmt.Errorf("%w", &E{}), &de))
	func() {
		defer func() {
			r := recover()
			var re interface{ RuntimeError() }
			fmt.Println(errors.As(r.(error), &re))
			fmt.Printf("%T %v %q\n", r, r, r)
		}()
		_ = []int{}[n]
	}()
	var dp *time.Duration
	fmt.Println(dp, []*time.Duration{nil}, struct{ D *time.Duration }{})
}
