package format

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"
)

// largestNumber is where fmt stops believing a width, a precision or an index.
const largestNumber = 1_000_000

// directive is one verb with what comes between it and its percent sign.
type directive struct {
	flags                  string
	width, precision       int
	hasWidth, hasPrecision bool
	verb                   rune
	// goSyntax and fieldNames are the meanings of # and + before the verb v.
	goSyntax, fieldNames bool
}

// spelled writes the directive again, with another verb, for the real fmt.
func (d directive) spelled(verb rune) string {
	text := "%" + d.flags
	if d.width > 0 {
		text += strconv.Itoa(d.width)
	}
	if d.hasPrecision {
		text += "." + strconv.Itoa(d.precision)
	}
	return text + string(verb)
}

// cursor is a place in a format string and in its operands.
type cursor struct {
	rest     string
	operands []any
	next     int

	reordered bool // some directive had an index
	indexed   bool // the last thing read was an index
	badIndex  bool
}

// template prints a format string, and returns the index of each operand that met %w.
func (o *output) template(format string, operands []any) (wrapped []int) {
	c := cursor{rest: format, operands: operands}
	for {
		literal, rest, found := strings.Cut(c.rest, "%")
		o.write(literal)
		if !found {
			break
		}
		c.rest = rest
		d := o.readDirective(&c)
		if c.rest == "" {
			o.write("%!(NOVERB)")
			break
		}
		verb, size := utf8.DecodeRuneInString(c.rest)
		c.rest, d.verb = c.rest[size:], verb
		switch {
		case verb == '%':
			o.write("%")
		case c.badIndex:
			o.write("%!", string(verb), "(BADINDEX)")
		case c.next >= len(operands):
			o.write("%!", string(verb), "(MISSING)")
		default:
			if verb == 'w' {
				wrapped = append(wrapped, c.next)
			}
			if verb == 'v' || verb == 'w' {
				d.goSyntax, d.fieldNames = strings.Contains(d.flags, "#"), strings.Contains(d.flags, "+")
			}
			o.operand(operands[c.next], d)
			c.next++
		}
	}
	if !c.reordered && c.next < len(operands) {
		o.extra(operands[c.next:])
	}
	return wrapped
}

func (o *output) extra(operands []any) {
	separator := "%!(EXTRA "
	for _, operand := range operands {
		o.write(separator)
		if operand != nil {
			o.write(o.open(operand).name, "=")
		}
		o.operand(operand, directive{verb: 'v'})
		separator = ", "
	}
	o.write(")")
}

// readDirective reads up to the verb.
func (o *output) readDirective(c *cursor) (d directive) {
	afterFlags := strings.TrimLeft(c.rest, "#0+- ")
	d.flags, c.rest = c.rest[:len(c.rest)-len(afterFlags)], afterFlags
	c.badIndex = false
	c.readIndex()
	if c.skip("*") {
		if d.width, d.hasWidth = o.star(c); !d.hasWidth {
			o.write("%!(BADWIDTH)")
		}
		if d.width < 0 {
			d.width, d.flags = -d.width, strings.ReplaceAll(d.flags, "0", "")+"-"
		}
	} else if d.width, d.hasWidth = c.readNumber(); d.hasWidth && c.indexed {
		c.badIndex = true
	}
	if len(c.rest) > 1 && c.skip(".") {
		c.badIndex = c.badIndex || c.indexed
		c.readIndex()
		if !c.skip("*") {
			d.precision, _ = c.readNumber()
			d.hasPrecision = true
		} else if d.precision, d.hasPrecision = o.star(c); !d.hasPrecision || d.precision < 0 {
			d.precision, d.hasPrecision = 0, false
			o.write("%!(BADPREC)")
		}
	}
	if !c.indexed {
		c.readIndex()
	}
	return d
}

func (c *cursor) skip(prefix string) (found bool) {
	c.rest, found = strings.CutPrefix(c.rest, prefix)
	return found
}

// readNumber gives up on the rest of the text if the number is absurd.
func (c *cursor) readNumber() (number int, found bool) {
	for ; c.rest != "" && '0' <= c.rest[0] && c.rest[0] <= '9'; c.rest = c.rest[1:] {
		if number > largestNumber {
			c.rest = ""
			return 0, false
		}
		number, found = 10*number+int(c.rest[0]-'0'), true
	}
	return number, found
}

func (c *cursor) readIndex() {
	c.indexed = false
	if !c.skip("[") {
		return
	}
	c.reordered = true
	inside, after, closed := strings.Cut(c.rest, "]")
	if !closed || len(c.rest) < 2 {
		c.badIndex = true
		return
	}
	digits := cursor{rest: inside}
	position, found := digits.readNumber()
	c.rest, c.indexed = after, found && digits.rest == ""
	if c.indexed && 1 <= position && position <= len(c.operands) {
		c.next = position - 1
	} else {
		c.badIndex = true
	}
}

// star takes a width or a precision from the operands.
func (o *output) star(c *cursor) (number int, ok bool) {
	c.indexed = false
	if c.next >= len(c.operands) {
		return 0, false
	}
	operand := c.operands[c.next]
	c.next++
	if operand == nil {
		return 0, false
	}
	v := o.open(operand)
	if v.kind < reflect.Int || v.kind > reflect.Uintptr {
		return 0, false
	}
	number, err := strconv.Atoi(fmt.Sprint(v.basic().Interface()))
	if err != nil || number < -largestNumber || number > largestNumber {
		return 0, false
	}
	return number, true
}
