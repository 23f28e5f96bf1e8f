package server

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"stride/server/spreadsheet"
	"stride/web"
)

// The bounds on what people type, in characters.
const (
	maxLine = spreadsheet.MaxName
	maxText = 20_000
)

// form reads a request's fields, and keeps the first thing that is wrong with them.
type form struct {
	r   *request
	err error
}

func (r *request) form() *form { return &form{r: r} }

func (f *form) refuse(format string, args ...any) {
	if f.err == nil {
		f.err = invalid(format, args...)
	}
}

func (f *form) bounded(name string, limit int) string {
	text := strings.TrimSpace(strings.ToValidUTF8(strings.NewReplacer("\r\n", "\n", "\x00", "").Replace(f.r.FormValue(name)), "\uFFFD"))
	if utf8.RuneCountInString(text) > limit {
		f.refuse("The %s is longer than %d characters.", spoken(name), limit)
	}
	return text
}

func spoken(field string) string { return strings.ReplaceAll(field, "-", " ") }

// text is any number of lines, and may be empty.
func (f *form) text(name string) string { return f.bounded(name, maxText) }

// line may be empty.
func (f *form) line(name string) string {
	return strings.Join(strings.FieldsFunc(f.bounded(name, maxLine), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// need reads a field that must be filled in.
func (f *form) need(name string, read func(string) string) string {
	value := read(name)
	if value == "" {
		f.refuse("Fill in the %s.", spoken(name))
	}
	return value
}

func (f *form) login() string {
	login := f.need("login", f.line)
	if strings.Contains(login, " ") {
		f.refuse("A login is an e-mail address or a user name, and has no spaces.")
	}
	return login
}

func (f *form) flag(name string) bool { return f.r.FormValue(name) != "" }

// count is 0 if the field is empty.
func (f *form) count(name string, most int) int {
	text := f.line(name)
	n, err := strconv.Atoi(text)
	if text != "" && (err != nil || n < 0 || n > most) {
		f.refuse("Give the %s as a whole number from 0 to %d.", spoken(name), most)
	}
	return n
}

// points is nil if the field is empty.
func (f *form) points(name string, most int) *float64 {
	text := f.line(name)
	if text == "" {
		return nil
	}
	n, err := strconv.ParseFloat(text, 64)
	if err != nil || !(n >= 0 && n <= float64(most)) {
		f.refuse("Give the %s as a number from 0 to %d.", spoken(name), most)
	}
	n = math.Abs(math.Round(n*100) / 100)
	return &n
}

// moment reads a time on the class's clocks. It is zero if the field is empty.
func (f *form) moment(name string) time.Time {
	text := f.line(name)
	if text == "" {
		return time.Time{}
	}
	at, err := time.ParseInLocation(web.FieldTime, text, f.r.class.Location())
	if err != nil || at.Year() < 2000 {
		f.refuse("Give the %s as a date and a time, such as 2030-03-01T17:00.", spoken(name))
	} else if at.Format(web.FieldTime) != text {
		f.refuse("Clocks in %s skip %s, when summer time begins.", f.r.class.Zone, text)
	}
	return at
}

func choice[T ~string](f *form, name string, choices ...T) T {
	chosen := T(f.r.FormValue(name))
	if !slices.Contains(choices, chosen) {
		f.refuse("Choose the %s from %v.", spoken(name), choices)
	}
	return chosen
}
