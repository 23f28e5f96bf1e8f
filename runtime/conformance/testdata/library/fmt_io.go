package main

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

type (
	metres float64
	name   string
	raw    []byte
	small  int8
	upper  struct{ text string }
	tally  struct{ writes, bytes int }
	full   struct{}
	source struct{ left string }
)

func (t *tally) Write(p []byte) (int, error) {
	t.writes++
	t.bytes += len(p)
	return len(p), nil
}

func (f full) Write([]byte) (int, error) { return 0, f }
func (full) Error() string               { return "full" }

func (s *source) Read(p []byte) (int, error) {
	if s.left == "" {
		return 0, full{}
	}
	n := copy(p, s.left)
	s.left = s.left[n:]
	return n, nil
}

func (u *upper) Scan(state fmt.ScanState, verb rune) error {
	token, err := state.Token(true, func(r rune) bool { return r != ';' && r != ' ' })
	if u.text = strings.ToUpper(string(token)) + string(verb); len(token) == 0 {
		return full{}
	}
	return err
}

func main() {
	var (
		m metres
		n name
		r raw
		s small
		u upper
		i int
		d time.Duration
	)
	fmt.Println(fmt.Sscan("1.5 ada bytes 7 loud 9 12", &m, &n, &r, &s, &u, &i, &d))
	fmt.Println(m, n, r, s, u, i, d)
	fmt.Println(fmt.Sscanf("x=ff quiet;", "x=%x %s;", &i, &u))
	fmt.Println(i, u)
	fmt.Println(fmt.Sscan("300", &s))
	fmt.Println(fmt.Sscan("1", m))
	fmt.Println(fmt.Sscan("1", &tally{}))
	fmt.Println(fmt.Sscanln("1\n2", &m, &s))
	_, err := fmt.Sscan(";", &u)
	fmt.Println(err == full{})
	fmt.Println(fmt.Fscan(strings.NewReader("4 five"), &m, &n))
	fmt.Println(fmt.Fscan(&source{"6 seven "}, &m, &n, &s))
	fmt.Println(m, n)

	var t tally
	fmt.Fprintf(&t, "%v and %v", m, n)
	fmt.Fprintln(&t, u)
	fmt.Fprint(&t, 1, 2)
	strings.NewReplacer("a", "bb").WriteString(&t, "banana")
	fmt.Println(t)
	_, err = fmt.Fprint(full{}, "lost")
	fmt.Println(err, errors.Is(err, full{}))

	var b strings.Builder
	fmt.Fprintf(&b, "%v %q", m, n)
	var w interface{ WriteString(string) (int, error) } = &b
	w.WriteString("!")
	type report struct {
		strings.Builder
		lines int
	}
	var embedded report
	fmt.Fprintln(&embedded, "embedded")
	fmt.Print(b.String(), b.Len(), &embedded)
}
