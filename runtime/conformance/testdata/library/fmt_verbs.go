package main

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"time"
)

type (
	celsius float64
	word    string
	count   uint16
	octets  []byte
	level   int
	flag    bool
	mistake int
	failure struct{ code int }
	custom  struct{}
	literal struct{}
	inner   struct{ Shown, hidden level }
	tree    struct {
		Kids []tree
		tags map[string]tree
	}
	pair[K comparable, V any] struct {
		Key   K
		Value V
	}
	mixed struct {
		inner
		Level, level level
		Err          error
		Any, other   any
		Next         *mixed
		Bytes        []byte
		Array        [2]byte
		Wait, wait   time.Duration
		Call         func()
		Table        map[word][]int
	}
)

func (l level) String() string   { return "level " + fmt.Sprint(int(l)) }
func (f *failure) Error() string { return fmt.Sprint("failure ", f.code) }
func (mistake) Error() string    { return "mistake" }
func (literal) GoString() string { return "literally" }

func (custom) Format(s fmt.State, verb rune) {
	width, ok := s.Width()
	fmt.Fprintf(s, "<%s %d %t %t>", fmt.FormatString(s, verb), width, ok, s.Flag('+'))
}

func main() {
	full := mixed{
		inner{1, 2}, 3, 4, mistake(5), []any{nil, level(1), 2.5}, level(8), nil,
		[]byte("hi"), [2]byte{1, 2}, time.Second, time.Minute, nil, map[word][]int{"b": nil, "a": {7}},
	}
	values := []any{
		celsius(-1.5), word("é\n"), count(6), octets("xyz"), octets(nil), level(2), flag(true),
		&failure{1}, (*failure)(nil), failure{2}, custom{}, []custom{{}}, literal{}, &literal{},
		full, mixed{}, []level{1, 2}, []error{nil, errors.New("plain")}[:1], &[]word{"w"}, [][]count{{1}, nil},
		map[inner]bool{{2, 1}: true, {1, 3}: false, {1, 2}: true}, map[celsius]int{celsius(math.NaN()): 1, -1: 2, 3: 3},
		map[any]any{nil: word("n"), level(2): 2i, level(1): nil}, map[string]any{"k": inner{}}, map[level]int(nil),
		tree{Kids: []tree{{tags: map[string]tree{"t": {}}}}}, pair[word, []celsius]{"k", []celsius{1}},
		struct {
			A int `tag:"x"`
			level
			b struct{}
		}{1, 2, struct{}{}},
		[]time.Month{time.May}, (func(...word) (int, error))(nil), []interface{ Error() string }{nil},
	}
	for _, format := range strings.Split("%v|%+v|%#v|%T|%s|%x|% X|%q|%d|%6.2f|%-9v|%+05d", "|") {
		for _, value := range values {
			fmt.Printf(format+"\n", value)
		}
	}
	fmt.Printf("%[1]T %[1]v %[2]*[1]d %.*f|\n", level(1), count(5), celsius(2))
	fmt.Printf("%d %d\n", level(1))
	fmt.Printf("extra\n", level(1), nil, word("w"))
	fmt.Printf("%p %w %v\n", level(1), &failure{1}, &full)
	fmt.Print(word("a"), word("b"), level(1), level(2), "s", 3, nil, celsius(1), "\n")
	fmt.Println(strings.HasPrefix(fmt.Sprintf("%p", &full), "0x"), fmt.Sprintf("%p", &full) == fmt.Sprintf("%p", &full.inner))
	fmt.Println(fmt.Sprintln(level(1), word("x")), string(fmt.Appendf([]byte("a"), "%v", level(3))))
	fmt.Printf("%T %T %T %T\n", errors.New(""), fmt.Errorf("a"), fmt.Errorf("%w", &failure{}), fmt.Errorf("%w%w", nil, nil))
}
