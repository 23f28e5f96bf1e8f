package lessons

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"

	"stride/grader/measure"
	"stride/runtime/protocol"
)

// Cell is a piece of Go that the reader can edit and run.
type Cell struct {
	// ID keys the reader's work, so that an author can move cells and add others.
	ID     string
	Number int // counted from 1
	Line   int
	Source string
	// Aside says that no later cell builds on this one, and Alone that it builds on no earlier one either.
	Aside, Alone bool
	// Fails says that the cell is meant to fail: with the kind of finding in FailsWith, if that is set. It is an aside too.
	Fails     bool
	FailsWith string

	// Space is the one that the cell starts on. If it is empty, the cell follows the page.
	Space protocol.Space
	// GPU says that the cell needs a real GPU, of either make unless Space says which. It is an aside too.
	GPU       bool
	Tools     []protocol.Tool
	Params    protocol.Params
	WarpLanes int
	Recording *Recording
}

// Recording is what a cell printed on hardware that the reader may lack.
type Recording struct{ Hardware, Text string }

// Name begins the cell's diagnostics.
func (c *Cell) Name() string { return fmt.Sprintf("cell %d", c.Number) }

// Job runs source as this cell, with its tools and parameters.
func (c *Cell) Job(source string, space protocol.Space) protocol.Job {
	return protocol.Job{
		Kind: protocol.Cell, File: protocol.File{Name: c.Name(), Source: []byte(source)}, Space: space,
		Tools: slices.Clone(c.Tools), Params: c.Params, Simulator: protocol.SimulatorOptions{WarpLanes: c.WarpLanes},
	}
}

// BuildsOn lists those of a page's cells that must have run before c.
func (c *Cell) BuildsOn(page []*Cell) []*Cell {
	if c.Alone {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(page[:slices.Index(page, c)]), func(earlier *Cell) bool { return earlier.Aside })
}

func (d *document) cell(b *Body, node ast.Node, words []string) *Cell {
	cell := &Cell{Number: len(b.Cells) + 1, Line: d.line(node), Source: d.code(node)}
	for _, word := range words {
		if err := cell.set(word); err != nil {
			d.mistakeAt(node, "%s: %v", word, err)
		}
	}
	cell.GPU = cell.GPU || cell.Space.NeedsGPU()
	cell.Aside = cell.Aside || cell.Alone || cell.Fails || cell.GPU || measure.IsSweep([]byte(cell.Source))
	d.checkID(b, node, cell.ID, "cell=first-view")
	d.anchors["cell."+cell.ID] = true
	return cell
}

func (c *Cell) set(word string) (err error) {
	switch key, value, _ := strings.Cut(word, "="); {
	case key == "cell":
		c.ID = value
	case word == "aside":
		c.Aside = true
	case word == "alone":
		c.Alone = true
	case word == "gpu":
		c.GPU = true
	case word == "fails":
		c.Fails = true
	case key == "fails":
		c.Fails = true
		c.FailsWith, err = oneOf(value, FindingKinds())
	case key == "space":
		c.Space, err = oneOf(value, protocol.Spaces())
	case key == "lanes":
		_, err = oneOf(value, []string{"32", "64"})
		c.WarpLanes, _ = strconv.Atoi(value)
	case key == "tools":
		for name := range strings.SplitSeq(value, ",") {
			tool, err := oneOf(name, protocol.Tools())
			if c.Tools = append(c.Tools, tool); err != nil {
				return err
			}
		}
	case key == "param":
		if c.Params == nil {
			c.Params = protocol.Params{}
		}
		err = c.Params.Set(value)
	default:
		_, err = oneOf(word, strings.Fields("cell=ID aside alone fails fails=KIND gpu space=NAME lanes=N tools=A,B param=NAME=VALUE"))
	}
	return err
}

func oneOf[T ~string](word string, choices []T) (T, error) {
	if !slices.Contains(choices, T(word)) {
		return "", fmt.Errorf("%q is not one of %v", word, choices)
	}
	return T(word), nil
}
