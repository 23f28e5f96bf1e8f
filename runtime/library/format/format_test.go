package format

import (
	"errors"
	"fmt"
	"go/types"
	"iter"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"
	"unsafe"
)

// nativeOnly is a Machine with no values of its own, so the real fmt can judge
// the walk. The conformance tests print interpreted values.
type nativeOnly struct{ Machine }

func (nativeOnly) Open(any) (types.Type, unsafe.Pointer) { return nil, nil }

func (nativeOnly) Catch(run func()) (value any, panicked bool) {
	defer func() {
		value = recover()
		panicked = value != nil
	}()
	run()
	return nil, false
}

type (
	celsius float64
	word    string
	count   uint16
	octets  []byte
	level   int
	failure struct{ code int }
	custom  struct{}
	literal struct{}
	broken  struct{ cause any }
	inner   struct{ Shown, hidden level }
	mixed   struct {
		inner
		Level, level level
		Err, err     error
		Any, other   any
		Next         *mixed
		Bytes        []byte
		Array        [2]byte
		Wait, wait   time.Duration
		Call         func()
		Table        map[word]*int
	}
)

func (l level) String() string   { return "level " + fmt.Sprint(int(l)) }
func (f *failure) Error() string { return fmt.Sprint("failure ", f.code) }
func (literal) GoString() string { return "literally" }
func (b broken) String() string  { panic(b.cause) }
func (custom) Format(s fmt.State, verb rune) {
	_, _ = s.Write([]byte(fmt.FormatString(s, verb)))
}

func samples() []any {
	seven := 7
	full := mixed{
		inner{1, 2}, 3, 4, &failure{5}, errors.New("six"), []any{nil, level(1), 2.5}, level(8), &mixed{Level: 9},
		[]byte("hi"), [2]byte{1, 2}, time.Second, time.Minute, nil, map[word]*int{"b": nil, "a": &seven},
	}
	return []any{
		nil, 3, -4, "text", celsius(-1.5), word("a=b)"), count(6), octets("xyz"), octets(nil), level(2), &seven,
		&failure{1}, (*failure)(nil), failure{2}, custom{}, []custom{{}}, literal{}, &literal{}, broken{"why"},
		broken{level(3)}, (*broken)(nil), full, &full, mixed{}, []level{1, 2}, []error{nil, &failure{3}}, &[]word{"w"},
		map[inner]bool{{2, 1}: true, {1, 3}: false, {1, 2}: true}, map[float64]int{math.NaN(): 1, -1: 2, 3: 3},
		map[any]complex64{nil: 1, 2: 2i, 1: 3}, map[bool]uintptr{true: 1, false: 2}, map[[2]uint]int(nil), uint64(1 << 63),
	}
}

// walker is a Printer that takes no short cut to the real fmt for a composite or named operand.
func walker(operands []any) *Printer {
	p := New(nativeOnly{})
	for _, operand := range operands {
		if operand != nil {
			p.nativeShape(reflect.TypeOf(operand)).plain = false
		}
	}
	return p
}

func directives() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, verb := range "vTtbcdoOqxXUeEfFgGspwz!é" {
			for _, flags := range []string{"", "+", "#", "+#", " ", "9", "-9", "09", ".2", "#12.1", "+030"} {
				if !yield("%" + flags + string(verb)) {
					return
				}
			}
		}
	}
}

func TestEveryDirectiveOnEveryValue(t *testing.T) {
	operands := samples()
	p := walker(operands)
	for format := range directives() {
		for _, operand := range operands {
			if got, want := string(p.Appendf(nil, format, operand)), fmt.Sprintf(format, operand); got != want {
				t.Fatalf("%s of %T:\n got %s\nwant %s", format, operand, got, want)
			}
		}
	}
}

func TestRandomFormats(t *testing.T) {
	all := samples()
	p, random := walker(all), rand.New(rand.NewPCG(1, 2))
	pieces := strings.Split("%|%|%|%|v|d|s|w|w|T|x|[|]|[1]|[2]|[9]|[0]|*|*|.|.|3|0|-|+|#| |99999999999 |\xff", "|")
	for range 50_000 {
		format, operands := "", []any{}
		for range random.IntN(9) {
			format += pieces[random.IntN(len(pieces))]
		}
		for range random.IntN(4) {
			operands = append(operands, all[random.IntN(len(all))])
		}
		message, _, _ := p.Errorf(format, operands)
		got := []string{string(p.Appendf(nil, format, operands...)), message, string(p.Append(nil, operands...)), string(p.Appendln(nil, operands...))}
		want := []string{fmt.Sprintf(format, operands...), fmt.Errorf(format, operands...).Error(), fmt.Sprint(operands...), fmt.Sprintln(operands...)}
		for i := range got {
			if got[i] != want[i] {
				t.Fatalf("function %d, %q of %#v:\n got %q\nwant %q", i, format, operands, got[i], want[i])
			}
		}
	}
}
