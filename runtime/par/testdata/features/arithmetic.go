// Arithmetic in a kernel against the same on the host, a large captured array, and printing.
package main

import (
	"fmt"
	"math"
	"math/bits"
	"math/cmplx"
	"strings"

	"stride/runtime/par"
)

func main() {
	// A compiler can work this one out, and must get it right.
	fmt.Println(par.Reduce("constant NaN", 1, func(_ int, unequal *int) {
		zero := 0.0
		if nan := zero / zero; nan != nan {
			*unequal++
		}
	}))
	integers()
	functions()
	captured()
	printing()
}

// wrapping has every operation at which C and Go differ.
func wrapping[T par.Integer](wideA, wideB int64) [12]int64 {
	a, b, shift := T(wideA), T(wideB), uint8(wideB)
	results := [12]int64{int64(a + b), int64(a - b), int64(a * b), int64(-a), int64(a << shift), int64(a >> shift), int64(a &^ b), int64(min(a, b))}
	if b != 0 {
		results[8], results[9] = int64(a/b), int64(a%b)
	}
	results[10] = int64(a/7 + a%8)
	if a+1 > a {
		results[11] = 1
	}
	return results
}

func ofBits(a, b uint64) [12]int64 {
	high, low := bits.Mul64(a, b)
	sum, carry := bits.Add64(a, b, 1)
	difference, borrow := bits.Sub64(a, b, 1)
	quotient, remainder := bits.Div64(a%(b|1), a, b|1)
	return [12]int64{
		int64(high), int64(low), int64(sum ^ carry<<7), int64(difference ^ borrow<<7), int64(quotient), int64(remainder),
		int64(bits.LeadingZeros64(a) + 100*bits.TrailingZeros64(a) + 10_000*bits.OnesCount64(a) + 1_000_000*bits.Len16(uint16(a))),
		int64(bits.Reverse64(a) ^ uint64(bits.Reverse8(uint8(b)))), int64(bits.ReverseBytes64(a) ^ uint64(bits.ReverseBytes32(uint32(b)))),
		int64(bits.RotateLeft64(a, int(b)) ^ uint64(bits.RotateLeft16(uint16(a), int(b)))),
		int64(math.Float64bits(float64(a))), int64(math.Float32bits(float32(int64(a)))),
	}
}

func everyWidth(a, b int64) [9][12]int64 {
	return [...][12]int64{
		wrapping[int8](a, b), wrapping[uint8](a, b), wrapping[int16](a, b), wrapping[uint16](a, b),
		wrapping[int32](a, b), wrapping[uint32](a, b), wrapping[int64](a, b), wrapping[uint64](a, b), ofBits(uint64(a), uint64(b)),
	}
}

func integers() {
	points := [...]int64{0, -1, 7, 32, 64, -128, 65535, math.MinInt32, 0x1234_5678_9abc_de1f, math.MaxInt64, math.MinInt64}
	const n = len(points)
	results := par.NewView1[[9][12]int64]("results", n*n)
	par.For("integers", n*n, func(e int) { results.Set(e, everyWidth(points[e/n], points[e%n])) })
	host, digest := results.MirrorViewAndCopy(), int64(0)
	for e := range n * n {
		all := host.At(e)
		for row, want := range everyWidth(points[e/n], points[e%n]) {
			if all[row] != want {
				fmt.Println("WRONG: row", row, "of", points[e/n], "and", points[e%n], "is", all[row], "and not", want)
			}
			digest = digest*31 + all[row][(e+row)%12]
		}
	}
	fmt.Println("integers", digest)
}

// The results are in three groups: those that are exact, those within a few ulps, and the Bessel functions, which CUDA gives to 5e-12.
const (
	exact = `Abs Ceil Floor Trunc Round RoundToEven Sqrt Logb Ilogb Copysign Dim Max Min Mod Remainder Nextafter Nextafter32 FMA Ldexp
		Frexp exponent Modf fraction IsNaN,IsInf,Signbit unfused quotient float32 min max conversion sign `
	near = `Acos Acosh Asin Asinh Atan Atanh Cbrt Cos Cosh Erf Erfc Exp Exp2 Expm1 Gamma Lgamma Log Log10 Log1p Log2 Sin Sinh Tan Tanh
		Atan2 Hypot Pow Pow10 Sincos cosine cmplx.Abs cmplx.Phase `
	bessel = `J0 J1 Y0 Y1`
)

func flag(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

func everyFunction(x, y float64) [67]float64 {
	small := 0
	if math.Abs(y) < 20 {
		small = int(y)
	}
	mantissa, exponent := math.Frexp(x)
	whole, fraction := math.Modf(x)
	logGamma, sign := math.Lgamma(x)
	sine, cosine := math.Sincos(x)
	return [...]float64{
		math.Abs(x), math.Ceil(x), math.Floor(x), math.Trunc(x), math.Round(x), math.RoundToEven(x), math.Sqrt(x), math.Logb(x), float64(math.Ilogb(x)),
		math.Copysign(x, y), math.Dim(x, y), math.Max(x, y), math.Min(x, y), math.Mod(x, y), math.Remainder(x, y), math.Nextafter(x, y),
		float64(math.Nextafter32(float32(x), float32(y))), math.FMA(x, y, -0.09), math.Ldexp(x, small), mantissa, float64(exponent), whole, fraction,
		flag(math.IsNaN(x)) + 2*flag(math.IsInf(x, small)) + 4*flag(math.Signbit(x)), float64(x*y) - 0.09, x / y,
		float64(float32(x) / float32(y) * 1e-40), min(x, y), max(x, y), float64(small), float64(sign),

		math.Acos(x), math.Acosh(x), math.Asin(x), math.Asinh(x), math.Atan(x), math.Atanh(x), math.Cbrt(x), math.Cos(x), math.Cosh(x), math.Erf(x),
		math.Erfc(x), math.Exp(x), math.Exp2(x), math.Expm1(x), math.Gamma(x), logGamma, math.Log(x), math.Log10(x), math.Log1p(x), math.Log2(x),
		math.Sin(x), math.Sinh(x), math.Tan(x), math.Tanh(x), math.Atan2(x, y), math.Hypot(x, y), math.Pow(x, y), math.Pow10(small), sine, cosine,
		cmplx.Abs(complex(x, y)), cmplx.Phase(complex(x, y)),

		math.J0(x), math.J1(x), math.Y0(x), math.Y1(x),
	}
}

func functions() {
	xs := [...]float64{0, 1, -1, 0.5, -0.3, 2, -2.5, 7.25, -11.5, 100, 1e-9, 1000, math.Inf(1), math.Inf(-1), math.NaN(), math.Copysign(0, -1)}
	ys := [...]float64{0, -0.3, 3, math.Inf(-1), math.NaN()}
	results := par.NewView1[[67]float64]("results", len(xs)*len(ys))
	par.For("functions", results.Size(), func(e int) { results.Set(e, everyFunction(xs[e/len(ys)], ys[e%len(ys)])) })
	host, names := results.MirrorViewAndCopy(), strings.Fields(exact+near+bessel)
	firstNear, firstBessel := len(strings.Fields(exact)), len(strings.Fields(exact+near))
	for e := range results.Size() {
		x, y, all := xs[e/len(ys)], ys[e%len(ys)], host.At(e)
		for k, want := range everyFunction(x, y) {
			got, allowed := all[k], flag(k >= firstNear)*(1e-13*math.Abs(want)+2e-15)+flag(k >= firstBessel)*1e-11
			if math.Float64bits(got) != math.Float64bits(want) && !(math.IsNaN(got) && math.IsNaN(want)) && !(math.Abs(got-want) < allowed) {
				fmt.Println("WRONG:", names[k], "of", x, "and", y, "is", got, "and not", want)
			}
		}
	}
	fmt.Println(len(names), "functions")
}

// captured has more than fits among a GPU kernel's arguments, and changes it while earlier launches may be waiting.
func captured() {
	var table [5000]int
	out := par.NewView1[int]("out", 50)
	for round := range 4 {
		for k := 99; k < len(table); k += 100 {
			table[k] = k * (round + 1)
		}
		par.For("look up", 50, func(i int) { out.Set(i, 10*out.At(i)+table[100*i+99]) })
	}
	host := out.MirrorViewAndCopy()
	expect("a large captured array", []int{host.At(0), host.At(49)}, []int{99 * 1234, 4999 * 1234})
}

func printing() {
	fmt.Println("before")
	par.For("print", par.Range(7, 8), func(i int) {
		fmt.Printf("%d %5.2f %v %x %t %s 100%%\n", -i, float64(i)/3, float32(i)/10, uint64(i)<<60, i > 0, "text")
		fmt.Println(int8(i), math.Inf(-i), complex(float64(i), 1))
	})
	par.Fence()
	fmt.Println("between")
	par.For("print from each", 3, func(i int) { fmt.Println("one of", i/3+3) })
	par.For("print from a team", par.TeamPolicy(2, par.Auto).VectorLength(4), func(team par.Team) {
		team.SinglePerTeam(func() { fmt.Println("one of", team.LeagueSize()) })
	})
	par.Fence()
	fmt.Println("after")
}

func expect(what string, got, want any) {
	if fmt.Println(what, got); fmt.Sprint(got) != fmt.Sprint(want) {
		fmt.Println("WRONG: want", want)
	}
}
