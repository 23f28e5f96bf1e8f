package main

import (
	"errors"
	"fmt"
	"strconv"
	"time"
)

type (
	code    int
	detail  struct{ text string }
	list    []error
	lenient struct{}
	wrapper struct{ error }
)

func (c code) Error() string         { return "code " + strconv.Itoa(int(c)) }
func (c code) Timeout() bool         { return c == 408 }
func (d *detail) Error() string      { return d.text }
func (l list) Error() string         { return fmt.Sprint(len(l), " errors") }
func (l list) Unwrap() []error       { return l }
func (w wrapper) Unwrap() error      { return w.error }
func (lenient) Error() string        { return "lenient" }
func (lenient) Is(target error) bool { return target == code(1) }

func (lenient) As(target any) bool {
	c, ok := target.(*code)
	if ok {
		*c = 99
	}
	return ok
}

func try(f func()) {
	defer func() { fmt.Println(recover()) }()
	f()
}

func main() {
	sentinel, d := errors.New("sentinel"), &detail{"detail"}
	all := []error{
		nil, sentinel, code(408), d, lenient{}, wrapper{d}, list{nil, code(2), wrapper{sentinel}}, errors.Join(nil, nil),
		errors.Join(sentinel, nil, lenient{}), fmt.Errorf("a: %w", d), fmt.Errorf("%[2]w, %[1]w, %[2]w", code(1), sentinel),
		fmt.Errorf("%v", d), fmt.Errorf("%w", 3), fmt.Errorf("%w", errors.ErrUnsupported),
	}
	for _, err := range all {
		var c code
		var p *detail
		var slow interface{ Timeout() bool }
		fmt.Printf("%T %q %v:", err, fmt.Sprint(err), errors.Unwrap(err))
		for _, target := range []error{nil, sentinel, code(1), d, list{}, errors.ErrUnsupported} {
			fmt.Print(" ", errors.Is(err, target))
		}
		fmt.Print(" ", errors.As(err, &c), c, errors.As(err, &p), p, errors.As(err, &slow), slow, " ")
		fmt.Println(errors.AsType[code](err))
	}
	try(func() { errors.As(sentinel, nil) })
	try(func() { errors.As(sentinel, code(1)) })
	try(func() { errors.As(sentinel, (*code)(nil)) })
	try(func() { errors.As(sentinel, new(int)) })
	var anything any
	fmt.Println(errors.As(d, &anything), anything)

	_, err := strconv.Atoi("1x")
	var number *strconv.NumError
	fmt.Println(err, errors.As(err, &number), number.Func, number.Num, number.Err == strconv.ErrSyntax)
	_, err = strconv.ParseInt("300", 10, 8)
	fmt.Printf("%T %v %v\n", err, err, errors.Is(err, strconv.ErrRange))
	fmt.Println(strconv.ParseFloat("1e999", 64))
	fmt.Println(strconv.ParseBool("yes"))
	fmt.Println(strconv.ParseUint("7", 1, 0))
	fmt.Println(strconv.ParseComplex("1+2i", 128))
	_, err = time.Parse(time.DateOnly, "2020-13-01")
	var parse *time.ParseError
	fmt.Println(errors.As(err, &parse), parse.Value, err)

	_, right := err.(interface{ Error() string })
	_, wrong := err.(interface{ Error() int })
	_, stringer := any(time.Second).(fmt.Stringer)
	_, rounds := any(time.Second).(interface {
		Round(time.Duration) time.Duration
	})
	_, roundsInts := any(time.Second).(interface{ Round(int64) int64 })
	fmt.Println(right, wrong, stringer, rounds, roundsInts)
}
