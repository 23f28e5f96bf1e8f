package main

import (
	"errors"
	"fmt"
)

type (
	broken   struct{ cause any }
	named    struct{ name string }
	safe     struct{}
	indexer  []int
	rescued  struct{}
	deferrer struct{}
)

func (b broken) String() string  { panic(b.cause) }
func (n named) String() string   { return n.name }
func (s *safe) String() string   { return fmt.Sprint("safe ", s == nil) }
func (s indexer) String() string { return fmt.Sprint(s[3]) }

func (rescued) String() (text string) {
	defer func() { text = fmt.Sprint("rescued ", recover()) }()
	panic("inside")
}

func (deferrer) Error() string {
	defer fmt.Println("deferred")
	panic(errors.New("late"))
}

func main() {
	fmt.Println(broken{"why"}, []broken{{named{"cause"}}}, (*named)(nil), (*safe)(nil), indexer{1}, rescued{}, deferrer{})
	fmt.Printf("%8s|%q|%v\n", (*named)(nil), broken{7}, struct{ P *named }{})
	defer func() {
		_ = fmt.Sprint(broken{"while panicking"})
		fmt.Println("escaped:", recover())
	}()
	fmt.Println(broken{broken{"twice"}})
}
