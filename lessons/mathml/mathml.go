// Package mathml turns the TeX of a numerical course into MathML Core, which browsers typeset and screen readers speak.
//
// It works when a lesson is loaded, so a slip is reported to its author and pages need no script.
// What it does not know is an error, never a guess.
package mathml

import (
	"fmt"
	"html"
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxDepth = 40

// Convert returns a math element, set on a line of its own if display is true.
func Convert(tex string, display bool) (string, error) {
	p := parser{rest: tex}
	body := p.row()
	if token := p.peek(); token != "" {
		p.fail("%s is out of place", token)
	}
	if p.err != nil {
		return "", p.err
	}
	if display {
		return `<math display="block">` + body + `</math>`, nil
	}
	return `<math>` + body + `</math>`, nil
}

type parser struct {
	rest  string
	depth int
	// style is the class of letters inside \mathbf and its kin.
	style string
	err   error
}

// fail keeps the first mistake, and ends the input so that every loop ends.
func (p *parser) fail(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
	p.rest = ""
}

func isLetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }

// peek returns the next command or character, or "" at the end.
func (p *parser) peek() string {
	p.rest = strings.TrimLeftFunc(p.rest, unicode.IsSpace)
	name, isCommand := strings.CutPrefix(p.rest, `\`)
	if letters := len(name) - len(strings.TrimLeftFunc(name, isLetter)); isCommand && letters > 0 {
		return p.rest[:1+letters]
	}
	_, size := utf8.DecodeRuneInString(name)
	return p.rest[:len(p.rest)-len(name)+size]
}

func (p *parser) next() string {
	token := p.peek()
	p.rest = p.rest[len(token):]
	return token
}

func (p *parser) accept(token string) bool {
	found := p.peek() == token
	if found {
		p.next()
	}
	return found
}

func (p *parser) expect(token string) {
	if !p.accept(token) {
		p.fail("%s is missing", token)
	}
}

func tag(name, attributes string, children ...string) string {
	return "<" + strings.TrimSpace(name+" "+attributes) + ">" + strings.Join(children, "") + "</" + name + ">"
}

// row reads up to whatever closes the present group.
func (p *parser) row() string {
	var items []string
	for {
		switch p.peek() {
		case "", "}", "&", `\\`, `\right`, `\end`:
			return tag("mrow", "", items...)
		}
		items = append(items, p.scripted())
	}
}

// scripted reads an atom with its subscript, superscript and primes.
func (p *parser) scripted() string {
	first := p.peek()
	base, limits := p.atom(true), takesLimits(first)
	var below, above, primes string
	for {
		switch {
		case p.accept("'"):
			primes += "′"
		case below == "" && p.accept("_"):
			below = p.script()
		case above == "" && p.accept("^"):
			above = p.script()
		default:
			if primes != "" {
				above = tag("mrow", "", tag("mo", `lspace="0" rspace="0"`, primes), above)
			}
			if isFunction(first) && p.peek() != "(" {
				return attach(base, below, above, limits) + space("0.1667")
			}
			return attach(base, below, above, limits)
		}
	}
}

// script sets operators close, as TeX does in small type and browsers do not.
func (p *parser) script() string {
	return strings.ReplaceAll(p.atom(false), "<mo>", `<mo lspace="0" rspace="0">`)
}

func attach(base, below, above string, limits bool) string {
	names := [3]string{"msubsup", "msub", "msup"}
	if limits {
		names = [3]string{"munderover", "munder", "mover"}
	}
	switch {
	case below != "" && above != "":
		return tag(names[0], "", base, below, above)
	case below != "":
		return tag(names[1], "", base, below)
	case above != "":
		return tag(names[2], "", base, above)
	}
	return base
}

// atom reads one element. As in TeX, an argument without braces takes only the first digit of a number.
func (p *parser) atom(wholeNumber bool) string {
	if p.depth++; p.depth > maxDepth {
		p.fail("the formula is nested too deeply")
	}
	defer func() { p.depth-- }()
	token := p.next()
	first, _ := utf8.DecodeRuneInString(token)
	switch {
	case token == "":
		p.fail("the formula ends too soon")
	case token == "{":
		defer p.expect("}")
		return p.row()
	case strings.Contains("}&_^#$%", token):
		p.fail("%s is out of place", token)
	case first == '\\':
		return p.command(token[1:])
	case unicode.IsDigit(first):
		for wholeNumber && startsWithDigit(strings.TrimPrefix(p.rest, ".")) {
			token += p.next()
		}
		return tag("mn", "", token)
	case unicode.IsLetter(first):
		return p.identifier(token)
	}
	return operator(strings.NewReplacer("-", "−", "*", "∗").Replace(token))
}

func startsWithDigit(text string) bool { return text != "" && '0' <= text[0] && text[0] <= '9' }

func (p *parser) identifier(letter string) string {
	if p.style == "" {
		return tag("mi", "", letter)
	}
	return tag("mi", `mathvariant="normal" class="`+p.style+`"`, letter)
}

// operator keeps brackets at their own size, as TeX does without \left.
func operator(symbol string) string {
	if symbol != "" && strings.Contains("()[]{}|‖⌊⌋⌈⌉⟨⟩/", symbol) {
		return tag("mo", `stretchy="false" lspace="0" rspace="0"`, symbol)
	}
	return tag("mo", "", html.EscapeString(symbol))
}

func space(ems string) string { return tag("mspace", `width="`+ems+`em"`) }

// text reads an argument in braces as it stands.
func (p *parser) text() string {
	p.expect("{")
	text, rest, closed := strings.Cut(p.rest, "}")
	if p.rest = rest; !closed {
		p.fail("} is missing")
	}
	return text
}
