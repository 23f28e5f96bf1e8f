// Everything that a kernel may use. The output must be go run's.
package main

import (
	"fmt"
	"math"
	"math/bits"
	"math/cmplx"
	"slices"

	"stride/runtime/par"
)

type vec struct{ x, y, z float64 }

func (a vec) plus(b vec) vec     { return vec{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a *vec) scale(by float64)  { a.x, a.y, a.z = a.x*by, a.y*by, a.z*by }
func (a vec) norm() float64      { return math.Sqrt(a.x*a.x + a.y*a.y + a.z*a.z) }
func divmod(a, b int) (int, int) { return a / b, a % b }

func sum[T int | float64](values ...T) (total T) {
	for _, v := range values {
		total += v
	}
	return total
}

func each(n int, body func(int)) {
	for i := 0; i < n; i++ {
		body(i)
	}
}

func total(n int, term func(int, *int)) int {
	result := 0
	each(n, func(i int) { term(i, &result) })
	return result
}

func adder(by int) func(int) int { return func(x int) int { return x + by } }

func evens(n int) func(func(int) bool) {
	return func(yield func(int) bool) {
		for i := 0; i < n && yield(i); i += 2 {
		}
	}
}

type saxpy struct {
	name string
	a    float64
	x, y par.View1[float64]
}

func (k saxpy) apply(i int) { k.y.Set(i, k.a*k.x.At(i)+k.y.At(i)) }

func integrate(f func(float64) float64) float64 {
	return par.Reduce("integrate", 64, func(i int, update *float64) { *update += f(float64(i)) })
}

var (
	weights = [5]float64{1, 4, 6, 4, 1}
	double  = func(x float64) float64 { return 2 * x }
)

func show[T par.Number](label string, compute func(i int) T) {
	out := par.NewView1[T](label, 6)
	par.For(label, out.Size(), func(i int) { out.Set(i, compute(i)) })
	fmt.Print(label, ":")
	for i := range out.Size() {
		fmt.Print(" ", out.At(i))
	}
	fmt.Println()
}

func main() {
	show("methods", func(i int) float64 {
		v := vec{float64(i), 2, 3}.plus(vec{z: 1})
		v.scale(0.5)
		return v.norm()
	})
	show("func in a large value", func(i int) int {
		type table struct {
			entries [50]int
			pick    func(int) int
		}
		use := func(t table, k int) int { return t.pick(t.entries[k]) }
		t := table{pick: adder(i)}
		t.entries[i] = 7
		other := t
		other.pick = func(x int) int { return -x }
		return 100*use(t, i) + use(other, i)
	})
	show("results", func(i int) int { q, r := divmod(17, i+1); return 100*q + r })
	show("variadic", func(i int) float64 { return sum(1.5, float64(i), float64(sum(i, i))) })
	show("nested closures", func(i int) int {
		return total(i, func(j int, outer *int) {
			*outer += total(j, func(k int, inner *int) { *inner += i*j + k })
		})
	})
	show("captured loop variable", func(i int) (n int) {
		for j := 0; j < i; j++ {
			each(2, func(k int) { n += j * k })
		}
		return n
	})
	show("returned closure", func(i int) int { return adder(i)(adder(2)(i)) })
	show("range over func", func(i int) (n int) {
		for e := range evens(20) {
			if e > 2*i {
				break
			}
			n += e
		}
		return n
	})
	show("pointers", func(i int) int {
		a, b := 1, 2
		p := &a
		if i%2 == 1 {
			p = &b
		}
		*p += i
		return 10*a + b
	})
	show("large array", func(i int) int {
		var squares [100]int
		for j := range squares {
			squares[j] = j * j
		}
		before := squares
		copy(squares[1:], squares[:50])
		clear(squares[3:5])
		return before[i] + 1000*squares[i] + slices.Max(squares[:10+i])
	})
	show("globals", func(i int) float64 { return double(weights[i%5]) })
	show("complex", func(i int) complex128 {
		z := complex(float64(i), 1.5)
		return cmplx.Conj(z*z/(z-2i)) + complex(imag(z), 0)
	})
	show("bits", func(i int) uint64 {
		x := uint64(i) * 0x9e3779b97f4a7c15
		high, low := bits.Mul64(x, x)
		q, r := bits.Div64(high%7, low, 7)
		return bits.RotateLeft64(q, -i) ^ bits.Reverse64(r) + uint64(bits.OnesCount64(x)+bits.LeadingZeros8(uint8(i)))
	})
	show("wrapping", func(i int) int8 { return int8(i*50)<<uint(i*2) + math.MinInt8/int8(2*i-1) })

	x, y := par.NewView1[float64]("x", 1000), par.NewView1[float64]("y", 1000)
	par.Fill(x, 3)
	par.For("functor", par.Range(10, 1000), saxpy{"saxpy", 2, x, y}.apply)
	fmt.Println(y.At(9), y.At(10), y.At(999))

	for _, f := range []func(float64) float64{math.Floor, double, func(v float64) float64 { return v * x.At(0) }} {
		fmt.Println(integrate(f))
	}

	for _, n := range []int{0, 15, 16, 17, 1000} {
		fmt.Println(par.Reduce2("lanes", n, par.Sum[float64](), par.Sum[float32](), func(i int, a *float64, b *float32) {
			*a = math.FMA(x.At(i), float64(i), *a)
			*b = float32(y.At(i)) + *b
		}))
	}

	par.For("print", 1, func(i int) {
		fmt.Printf("%d %5.2f %v %T %q\n", i, x.At(i), i == 0, int16(i), "text")
		fmt.Println("complex", complex64(complex(x.At(i), 0.1)), uint8(200))
	})
}
