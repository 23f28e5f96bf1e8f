package sweep

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"stride/grader/plot"
	"stride/grader/results"
	"stride/runtime/protocol"
)

// coordinates are a test's name taken apart: "yAx/rows:64/layout:left" has a label and two arguments.
type coordinates struct {
	label     string
	arguments []argument
}

// An argument of Google Benchmark's may have no name, as in "copy/64". It is then called size.
type argument struct{ name, value string }

func coordinatesOf(test *results.Test) coordinates {
	parts := strings.Split(test.Name, "/")
	c := coordinates{label: parts[0]}
	for _, part := range parts[1:] {
		name, value, named := strings.Cut(part, ":")
		if _, err := strconv.ParseUint(part, 10, 64); err == nil && c.value("size") == "" {
			name, value, named = "size", part, true
		}
		if named {
			c.arguments = append(c.arguments, argument{name, value})
		} else {
			c.label += "/" + part
		}
	}
	return c
}

func (c coordinates) value(name string) string {
	if at := slices.IndexFunc(c.arguments, func(a argument) bool { return a.name == name }); at >= 0 {
		return c.arguments[at].value
	}
	return ""
}

// firstSize is the name of the first argument that is a parameter and a number.
func (c coordinates) firstSize() string {
	for _, a := range c.arguments {
		if _, ok := parseSize(a.value); ok && isSize(a.name) {
			return a.name
		}
	}
	return ""
}

// words describes the arguments, but for one.
func (c coordinates) words(except string) (words []string) {
	for _, a := range c.arguments {
		switch a.name {
		case except:
		case layoutAxis:
			words = append(words, cmp.Or(map[string]string{"left": "LayoutLeft", "right": "LayoutRight"}[a.value], a.value))
		case spaceAxis:
			words = append(words, a.value)
		case threadsAxis:
			threads, _ := strconv.Atoi(a.value)
			words = append(words, plot.Count(threads, "thread"))
		default:
			words = append(words, a.name+" "+a.value)
		}
	}
	return words
}

func (c coordinates) space(file *results.File) protocol.Space {
	return protocol.Space(cmp.Or(c.value(spaceAxis), file.Context.Text(spaceAxis)))
}
