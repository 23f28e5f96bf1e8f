package main

import (
	"fmt"
	"math"
	"math/bits"
	"math/cmplx"
	"math/rand"
	rand2 "math/rand/v2"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

type counter struct{ n uint64 }

func (c *counter) Seed(seed int64) { c.n = uint64(seed) }
func (c *counter) Int63() int64    { return int64(c.Uint64() >> 1) }
func (c *counter) Uint64() uint64  { c.n = c.n*6364136223846793005 + 1; return c.n }

type narrow struct{ rand.Source }

type event struct {
	time.Time
	Took time.Duration
}

type interval time.Duration

func try(f func()) {
	defer func() { fmt.Println(recover()) }()
	f()
}

func main() {
	fmt.Println(math.Pi, math.MaxFloat64, math.SmallestNonzeroFloat64, math.Log2E*math.Ln2 == 1, uint64(math.MaxUint64), float32(math.Sqrt2))
	fmt.Println(math.Frexp(10))
	fmt.Println(math.Signbit(math.Copysign(0, -1)), math.FMA(2, 3, 4), math.Float32bits(1), cmplx.Sqrt(-4), bits.UintSize)
	fmt.Println(bits.Mul64(1<<63, 6))
	apply := map[string]func(float64) float64{"floor": math.Floor, "abs": math.Abs}
	fmt.Println(apply["floor"](-1.5), apply["abs"](-1.5))
	try(func() { bits.Div64(0, 1, 0) })

	fmt.Println(strings.Map(unicode.ToUpper, "abç"), strings.FieldsFunc("a1b2", unicode.IsDigit), strings.IndexFunc("ab", func(r rune) bool { return r > 'a' }))
	fmt.Println(strings.Cut("k=v", "="))
	fmt.Println(utf8.DecodeRuneInString("é"))
	fmt.Printf("%T %q %s\n", utf8.RuneError, strconv.AppendInt(nil, -5, 2), strconv.Quote("é\x00"))
	try(func() { _ = strings.Repeat("a", -1) })
	var b strings.Builder
	write := b.WriteByte
	write('x')
	(*strings.Builder).WriteRune(&b, 'y')
	builders := make([]strings.Builder, 2)
	builders[1].WriteString(b.String())
	fmt.Println(builders[1].String())
	try(func() { copied := b; copied.WriteByte('z') })

	for _, source := range []rand.Source{rand.NewSource(7), &counter{7}, narrow{&counter{7}}} {
		r := rand.New(source)
		r.Seed(3)
		deck := r.Perm(5)
		r.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
		fmt.Println(deck, r.Uint64(), r.NormFloat64(), source.Int63(), rand.NewZipf(r, 2, 1, 9).Uint64())
	}
	for _, source := range []rand2.Source{rand2.NewPCG(1, 2), rand2.NewChaCha8([32]byte{1}), &counter{7}} {
		fmt.Println(rand2.New(source).IntN(1000), source.Uint64())
	}
	fmt.Println(rand2.N(interval(5)) < 5, rand.Float64() < 1)
	try(func() { rand2.N(0) })
	try(func() { rand.Intn(0) })

	start := time.Now()
	time.Sleep(15 * time.Millisecond)
	fmt.Println(time.Since(start) >= 15*time.Millisecond, time.Until(start) < 0)
	e := event{time.Date(2020, time.February, 29, 1, 2, 3, 0, time.UTC), 1500 * time.Millisecond}
	fmt.Println(e, e.Weekday(), e.Add(e.Took).Format(time.StampMilli), e.Took.Seconds(), interval(e.Took), e == event{e.Time, e.Took})
	fmt.Printf("%+v %v\n", struct{ At, at time.Time }{}, map[time.Time]time.Month{e.Time: e.Month()})
	fmt.Println(time.ParseDuration("1h2m"))
	switch v := any(e.Took).(type) {
	case int64, interval:
		fmt.Println("wrong", v)
	case time.Duration:
		fmt.Println(v.Round(time.Second))
	}
	var s fmt.Stringer = &e.Took
	fmt.Println(s.String())
}
