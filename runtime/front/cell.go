package front

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"

	"stride/runtime/protocol"
)

// Cell is a notebook cell on its way through the front end.
//
// Its text is parsed three times, for imports, declarations and statements,
// with the other parts blanked out, so every position is the true one. It is
// then checked in three stages, each of which sees what came
// before: types, constants and signatures; the statements, as the body of a
// function; and the bodies of functions, which can thus use the variables that
// the statements declare. For go/ssa, those variables are then made global.
type Cell struct {
	// Progress is an int that says how far the statements have run. It is nil for a whole program.
	Progress *ssa.Global
	// Show, unless it is nil, returns a string for [Cell.Display] once the statements have run.
	Show *ssa.Function

	session *Session
	name    string
	src     *source
	faults  Rejection

	imports, declarations, statements *ast.File
	program                           bool // it is a whole program, and all in declarations
	isFile                            bool // it is no cell at all, but a file in an editor
	quiet                             bool // it ends with a semicolon

	info      *types.Info
	pkg       *types.Package // owns the variables and functions, for go/ssa
	stages    []types.Scope  // the package's, after each stage
	everyName bool           // put every earlier name in scope, and not just those mentioned
	mentioned map[string]bool
	methods   map[string][]*ast.FuncDecl // by receiver
	changes   []*change
	declared  map[string]*change
	standsFor map[types.Object]types.Object
	undo      []func()
	steps     int64 // the Progress of a cell that has run to its end
	values    []*types.Var
	last      ast.Expr
	left      Leftovers
	run       usage // of the statements
}

// Cell builds a notebook cell, which sees what earlier cells defined. After
// running it, call [Cell.Commit]. A cell that is rejected changes nothing.
func (s *Session) Cell(file protocol.File) (unit *Unit, err error) {
	c, err := s.parseCell(file, false)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			c.Abandon() // nothing has been linked yet
		}
	}()
	if c.screen(); c.faults == nil {
		if err := c.check(); err != nil {
			return nil, err
		}
	}
	if c.faults != nil {
		return nil, c.faults.err()
	}
	if err := s.checkBulk(c.info, c.files()...).err(); err != nil {
		return nil, err
	}
	return c.build()
}

// parseCell returns an error only if the cell cannot be checked at all. Other faults are in the Cell.
func (s *Session) parseCell(file protocol.File, isFile bool) (*Cell, error) {
	src, faults := s.read(file)
	if src == nil {
		return nil, faults
	}
	c := &Cell{
		session: s, name: file.Name, isFile: isFile, src: src, info: newInfo(), pkg: newPackage(),
		mentioned: map[string]bool{}, declared: map[string]*change{}, standsFor: map[types.Object]types.Object{},
	}
	parts, stray := Split(src.text)
	c.quiet = len(parts) > 0 && parts[len(parts)-1].Semicolon
	var syntaxFaults Rejection
	if stray >= 0 && !isFile {
		syntaxFaults = Rejection{s.diagnose(src.file.Pos(stray), "syntax error: this %c closes nothing", src.text[stray])}
	}
	parse := func(prefix string, text []byte, suffix string) *ast.File {
		file, faults := s.parse(src, prefix, text, suffix)
		syntaxFaults = append(syntaxFaults, faults...)
		return file
	}
	if c.program = isFile || isProgram(src.text, parts); c.program {
		c.declarations = parse("", src.text, "")
	} else {
		const clause = "package main\n"
		c.imports = parse(clause, only(Import, src.text, parts), "")
		c.declarations = parse(clause, only(Declaration, src.text, parts), "")
		c.statements = parse(clause+"func _() {\n", only(Statement, src.text, parts), "}")
		c.imports.Comments, c.statements.Comments = nil, nil // a directive is judged once
	}
	if faults == nil && syntaxFaults != nil {
		faults = syntaxFaults.first(1)
	}
	c.faults = faults
	return c, s.checkLimits(c.files()...)
}

// screen adds the refusals, unless there are worse faults.
func (c *Cell) screen() {
	if c.faults == nil {
		for _, file := range c.files() {
			c.faults = append(c.faults, c.session.refuse(file)...)
		}
	}
}

// isProgram reports whether a cell has a package clause and a main function, and no loose statement.
func isProgram(text []byte, parts []Part) bool {
	if len(parts) == 0 || parts[0].Kind != PackageClause {
		return false
	}
	hasMain := false
	for _, part := range parts {
		var first []string
		for l := range Lexemes(text[part.Begin:part.End]) {
			if first = append(first, l.Literal); len(first) == 2 {
				break
			}
		}
		if part.Kind == Statement && first[0] != "var" {
			return false
		}
		hasMain = hasMain || slices.Equal(first, []string{"func", "main"})
	}
	return hasMain
}

func (c *Cell) files() []*ast.File {
	if c.program {
		return []*ast.File{c.declarations}
	}
	return []*ast.File{c.imports, c.declarations, c.statements}
}

// body is the function that holds the statements, or nil if a syntax error left none.
func (c *Cell) body() *ast.FuncDecl {
	if c.program || len(c.statements.Decls) == 0 {
		return nil
	}
	if f, ok := c.statements.Decls[0].(*ast.FuncDecl); ok && f.Body != nil {
		return f
	}
	return nil
}

func (c *Cell) refuse(pos token.Pos, format string, args ...any) {
	c.faults = append(c.faults, c.session.diagnose(pos, format, args...))
}

func (c *Cell) text(node ast.Node) []byte {
	from, to := c.src.file.Offset(node.Pos()), c.src.file.Offset(node.End())
	return c.src.text[from:max(from, to)]
}

// build makes SSA of a cell that has no faults.
func (c *Cell) build() (*Unit, error) {
	s, file := c.session, c.declarations
	c.trace()
	var run, show *types.Func
	var progress *types.Var
	if !c.program {
		progress = types.NewVar(token.NoPos, c.pkg, "cell$progress", types.Typ[types.Int])
		run = c.adopt(c.body(), "cell$run")
		c.hoist(progress)
		decls := append(c.functions(), c.body(), c.globals(progress))
		if c.values != nil {
			decl, err := c.checkShow()
			if err != nil {
				return nil, err
			}
			show, decls = c.adopt(decl, "cell$show"), append(decls, decl)
		}
		file = &ast.File{Name: file.Name, Decls: decls}
	}
	c.rehome()
	c.resolve()
	s.SSA.MethodSets = typeutil.MethodSetCache{} // an earlier type may have gained a method
	pkg, err := s.build(&checked{file, c.pkg, c.info})
	if err != nil {
		return nil, err
	}

	unit := &Unit{Packages: []*ssa.Package{pkg}, Entries: []*ssa.Function{pkg.Func("init")}, Links: map[*ssa.Function]*ssa.Function{}, Cell: c}
	if !c.program {
		unit.Entries = append(unit.Entries, s.SSA.FuncValue(run))
		c.Progress = pkg.Var(progress.Name())
	}
	c.left.Functions = slices.Clone(unit.Entries)
	if show != nil {
		c.Show = s.SSA.FuncValue(show)
		c.spend(show)
	}
	for _, value := range c.values {
		c.left.Variables = append(c.left.Variables, pkg.Var(value.Name()))
	}
	if main := pkg.Func("main"); main != nil && (c.program || !mentions(c.body())["main"]) {
		unit.Entries = append(unit.Entries, main)
	}
	for _, change := range c.changes {
		if change.body != nil && change.body != change.object {
			unit.Links[s.SSA.FuncValue(change.object.(*types.Func))] = s.SSA.FuncValue(change.body)
		}
	}
	return unit, nil
}
