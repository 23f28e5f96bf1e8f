package exercises

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"stride/runtime/protocol"
)

// maxCases bounds a Group, so that a slip in a list cannot make grading endless.
const maxCases = 500

// Group is a family of cases: one for each combination of a shape, a layout and a variant.
type Group struct {
	Name     string   `toml:"name"`
	Shapes   [][]int  `toml:"shapes"`
	Layouts  []string `toml:"layouts"`
	Variants []string `toml:"variants"`
}

// Cases lists the combinations, with the shapes in the order given.
func (g Group) Cases() (cases []protocol.Case) {
	for _, shape := range orBlank(g.Shapes) {
		extents := strings.ReplaceAll(strings.Trim(fmt.Sprint(shape), "[]"), " ", " × ")
		for _, layout := range orBlank(g.Layouts) {
			for _, variant := range orBlank(g.Variants) {
				parts := slices.DeleteFunc([]string{strings.TrimSpace(g.Name + " " + extents), layout, variant}, func(s string) bool { return s == "" })
				cases = append(cases, protocol.Case{Name: strings.Join(parts, ", "), Shape: shape, Layout: layout, Variant: variant})
			}
		}
	}
	return cases
}

func orBlank[T any](choices []T) []T {
	if len(choices) == 0 {
		return make([]T, 1)
	}
	return choices
}

// Group returns the cases of that name, and whether there are any.
func (e *Exercise) Group(name string) (Group, bool) {
	index := slices.IndexFunc(e.Groups, func(g Group) bool { return g.Name == name })
	if index < 0 {
		return Group{}, false
	}
	return e.Groups[index], true
}

func (g Group) validate(e *Exercise) error {
	if _, taken := e.Group(g.Name); taken || g.Name == "" {
		return errors.New("they need a name of their own")
	}
	if len(orBlank(g.Shapes))*len(orBlank(g.Layouts))*len(orBlank(g.Variants)) > maxCases {
		return fmt.Errorf("there are more than %d combinations", maxCases)
	}
	for _, layout := range g.Layouts {
		if err := oneOf("a layout", layout, "LayoutRight", "LayoutLeft"); err != nil {
			return err
		}
	}
	seen := map[string]bool{}
	for _, group := range append(slices.Clone(e.Groups), g) {
		for _, c := range group.Cases() {
			if seen[c.Name] {
				return fmt.Errorf("%s comes twice", c.Name)
			}
			seen[c.Name] = true
		}
	}
	if slices.ContainsFunc(slices.Concat(g.Shapes...), func(extent int) bool { return extent < 0 }) {
		return errors.New("an extent is negative")
	}
	return nil
}
