package front

import (
	"cmp"
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"
)

// definition is something that a cell declared. It outlasts a redefinition of
// the same type, so that old code reaches the new value or body. Any other
// redefinition retires it: old code keeps it, and new code cannot name it.
type definition struct {
	object   types.Object
	imported *types.Package // that it names or comes from, if it is an import

	cell    string // that made it last
	version int    // 0 until it is in force; it rises with each new value or text
	retired bool

	text     string
	meanings map[string]*definition // of the names in a type or a constant
	extended bool                   // another cell gave the type a method
	current  *types.Func            // that takes the function's calls

	uses  set // in its code or its type; a type uses its methods
	holds set // that a variable's value may lead to, through a closure, an interface or a pointer

	addressed bool // some code takes the variable's address
}

type set = map[*definition]bool

func (d *definition) isNew() bool { return d.version == 0 }

func (d *definition) isVariable() bool {
	_, ok := d.object.(*types.Var)
	return ok && d.imported == nil
}

// reach returns some definitions with all that they lead to.
func reach(roots set) set {
	reached := maps.Clone(roots)
	for queue := slices.Collect(maps.Keys(roots)); len(queue) > 0; queue = queue[1:] {
		for _, next := range []set{queue[0].uses, queue[0].holds} {
			for d := range next {
				if !reached[d] {
					reached[d], queue = true, append(queue, d)
				}
			}
		}
	}
	return reached
}

// notebook is what a session's cells have left behind.
type notebook struct {
	pkg     *types.Package
	names   map[string]*definition
	objects map[types.Object]*definition
	unnamed set // variables that have lost their names but not their values
	runs    map[string]lastRun
}

// lastRun is what would make a cell stale.
type lastRun struct {
	versions map[*definition]int // of what its statements took from other cells
	code     set                 // what its declarations mention
}

func newNotebook() notebook {
	return notebook{newPackage(), map[string]*definition{}, map[types.Object]*definition{}, set{}, map[string]lastRun{}}
}

// Stale lists the cells whose last run used a definition that has since been replaced.
func (s *Session) Stale() []string {
	var stale []string
	for cell, run := range s.notebook.runs {
		outdated := false
		for d, version := range run.versions {
			outdated = outdated || d.retired || d.version != version
		}
		for d := range run.code {
			outdated = outdated || d.retired
		}
		if outdated {
			stale = append(stale, cell)
		}
	}
	slices.Sort(stale)
	return stale
}

// Leftovers are what a cell leaves for the interpreter to tidy.
type Leftovers struct {
	// Variables can no longer be reached by any code.
	Variables []*ssa.Global
	// Functions are unlikely to be called again, and will never be linked to another.
	Functions []*ssa.Function
	// Links must be put back. A link to nil is undone.
	Links map[*ssa.Function]*ssa.Function
}

// Commit brings into force what the cell defined, given its Progress and
// whether it ran without failure. A variable whose statement was not reached
// is left out, and so is each function that needs it. A whole program defines
// everything or nothing.
func (c *Cell) Commit(progress int, succeeded bool) Leftovers {
	book, program := &c.session.notebook, c.session.SSA
	changes, dropped := c.inForce(int64(progress), succeeded)
	for _, made := range dropped {
		if made.isNew() && made.isVariable() {
			book.objects[made.object], book.unnamed[made.definition] = made.definition, true
		}
	}
	c.define(changes)
	c.recordRun(changes, c.updateHolds(changes))

	if len(book.unnamed) > 0 {
		named := set{}
		for _, d := range book.names {
			named[d] = true
		}
		live := reach(named)
		for d := range book.unnamed {
			if !live[d] {
				c.left.Variables = append(c.left.Variables, program.Package(d.object.Pkg()).Var(d.object.Name()))
				delete(book.unnamed, d)
				delete(book.objects, d.object)
			}
		}
	}
	c.left.Links = c.earlierLinks(dropped)
	return c.left
}

// Abandon takes the place of Commit for a cell that did not begin to run.
func (c *Cell) Abandon() Leftovers {
	for _, undo := range slices.Backward(c.undo) {
		undo()
	}
	c.session.SSA.MethodSets = typeutil.MethodSetCache{}
	return Leftovers{Links: c.earlierLinks(c.changes)}
}

func (c *Cell) earlierLinks(changes []*change) map[*ssa.Function]*ssa.Function {
	links, program := map[*ssa.Function]*ssa.Function{}, c.session.SSA
	for _, made := range changes {
		if made.body != nil && !made.isNew() {
			first := program.FuncValue(made.object.(*types.Func))
			if links[first] = nil; made.current != made.object {
				links[first] = program.FuncValue(made.current)
			}
		}
	}
	return links
}

func (c *Cell) inForce(progress int64, succeeded bool) (changes, dropped []*change) {
	missing := set{}
	for _, made := range c.changes {
		if made.step > progress && made.isNew() {
			missing[made.definition] = true
		}
	}
	needsMissing := func(made *change) bool {
		return slices.ContainsFunc(slices.Collect(maps.Keys(made.mentions)), func(d *definition) bool { return missing[d] })
	}
	for before := 0; before != len(missing); {
		before = len(missing)
		for _, made := range c.changes {
			// A new method is already part of its type.
			if made.body != nil && (!made.isNew() || !isMethod(made.syntax)) && needsMissing(made) {
				missing[made.definition] = true
			}
		}
	}
	for _, made := range c.changes {
		if made.step > progress || missing[made.definition] || c.program && !succeeded {
			dropped = append(dropped, made)
		} else {
			changes = append(changes, made)
		}
	}
	return changes, dropped
}

// define puts changes into the notebook.
func (c *Cell) define(changes []*change) {
	book := &c.session.notebook
	for _, made := range changes {
		d := made.definition
		if d.isNew() || d.isVariable() || d.text != made.text || made.body != nil && !maps.Equal(d.uses, made.mentions) {
			d.version++
		}
		if d.uses == nil || made.body != nil {
			d.uses = made.mentions
		}
		if f, ok := d.object.(*types.Func); ok && d.imported == nil {
			if d.current != f {
				c.spend(d.current)
			}
			d.current = cmp.Or(made.body, f)
		}
		d.cell, d.text = c.name, made.text
		if d.imported == nil {
			book.objects[d.object] = d
		}
		if !isNamed(d.object) {
			continue
		}
		if old := book.names[made.name.Name]; old != nil && old != d {
			c.spend(old.current)
			if old.retired = true; old.isVariable() {
				book.unnamed[old] = true
			}
		}
		book.names[made.name.Name] = d
	}
	meanings := map[ast.Node]map[string]*definition{}
	for _, made := range changes {
		if decl, ok := made.syntax.(*ast.GenDecl); ok && !c.program && made.meanings == nil {
			if meanings[decl] == nil {
				meanings[decl] = c.meanings(decl)
			}
			made.meanings = meanings[decl]
		}
		if f, ok := made.object.(*types.Func); ok && receiverType(f) != nil {
			if owner := book.objects[receiverType(f).Obj()]; owner != nil && owner.uses != nil {
				owner.uses[made.definition] = true
			}
		}
	}
}

func (c *Cell) spend(f *types.Func) {
	if f != nil && c.session.shelf == nil {
		c.left.Functions = append(c.left.Functions, c.session.SSA.FuncValue(f))
	}
}

// meanings gives the definition of each name that a declaration of types or constants takes from outside, or nil for one of Go's own.
func (c *Cell) meanings(decl *ast.GenDecl) map[string]*definition {
	meanings := map[string]*definition{}
	for _, root := range c.outline(decl) {
		for node := range ast.Preorder(root) {
			id, _ := node.(*ast.Ident)
			object := c.info.Uses[id]
			if object == nil {
				continue
			}
			_, isPackage := object.(*types.PkgName)
			if d := c.session.notebook.names[id.Name]; isPackage || object.Parent() == types.Universe || d != nil && d.object == object {
				meanings[id.Name] = d
			}
		}
	}
	return meanings
}

func (c *Cell) recordRun(changes []*change, reached set) {
	run := lastRun{map[*definition]int{}, set{}}
	for d := range reached {
		if d.cell != c.name && !d.retired && !d.isNew() {
			run.versions[d] = d.version
		}
	}
	for _, made := range changes {
		for d := range made.uses {
			if !d.retired && !c.program {
				run.code[d] = true
			}
		}
	}
	c.session.notebook.runs[c.name] = run
}
