package front

import (
	"cmp"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"stride/runtime/protocol"
)

// Analysis is as much as go/types makes of a file or a cell that may be incomplete.
type Analysis struct {
	// Faults are what running it would report, kernels' refusals and a missing main aside.
	Faults Rejection
	// Files hold the syntax. Those of a cell overlap, each with its own parts.
	Files []*ast.File
	Info  *types.Info

	session *Session
	src     *source
	stages  []types.Scope // of the package, each time that it was checked
}

// CheckSyntax returns a Rejection if a file or a cell cannot be read or parsed.
func CheckSyntax(file protocol.File, isCell bool) error {
	c, err := NewSession().parseCell(file, !isCell)
	if err != nil {
		return err
	}
	return c.faults.err()
}

// An Analyser checks source against a Session's library, and leaves that Session's cells alone.
// The Session must be given nothing until Close.
type Analyser struct {
	shelf *Session
	base  int // of the first file that is its own
}

// NewAnalyser returns an Analyser, which the caller must Close.
func (s *Session) NewAnalyser() Analyser { return Analyser{s, s.fset.Base()} }

// Close spends every Analysis.
func (a Analyser) Close() {
	for _, file := range slices.Collect(a.shelf.fset.Iterate) {
		if _, trusted := a.shelf.unread[file]; !trusted && file.Base() >= a.base {
			a.shelf.fset.RemoveFile(file)
		}
	}
}

// Analyse checks a file, or a cell that sees what the earlier ones declare,
// faulty or not. It builds nothing. It returns a Rejection only for source that is past a limit.
func (a Analyser) Analyse(file protocol.File, isCell bool, earlier []protocol.File) (*Analysis, error) {
	s := NewSession()
	s.shelf, s.fset = a.shelf, a.shelf.fset
	for _, file := range earlier {
		c, err := s.parseCell(file, false)
		if err == nil {
			err = c.check()
		}
		if err == nil {
			s.noteDocs(c.files()...)
			c.define(c.changes)
		} else if !errors.As(err, new(Rejection)) {
			return nil, err
		}
	}

	c, err := s.parseCell(file, !isCell)
	if err != nil {
		return nil, err
	}
	c.everyName = true
	c.screen()
	early := slices.Clone(c.faults)
	if err := c.check(); err != nil {
		return nil, err
	}
	if early != nil {
		c.faults = early
	} else if c.faults == nil {
		c.faults = s.checkBulk(c.info, c.files()...)
	}
	s.noteDocs(c.files()...)
	return &Analysis{Faults: c.faults.first(maxDiagnostics), Files: c.files(), Info: c.info, session: s, src: c.src, stages: c.stages}, nil
}

// Pos is the position of a byte offset in the cleaned text.
func (a *Analysis) Pos(offset int) token.Pos { return a.src.file.Pos(offset) }

// Scope is the innermost scope at pos.
func (a *Analysis) Scope(pos token.Pos) *types.Scope {
	pkg := a.Package().Scope()
	// The stage that holds pos is put back in place. Outside all code, the last one serves.
	for _, *pkg = range slices.Backward(a.stages) {
		for file := range pkg.Children() {
			for child := range file.Children() {
				if child.Contains(pos) {
					return child.Innermost(pos)
				}
			}
		}
	}
	if *pkg = a.stages[len(a.stages)-1]; pkg.NumChildren() > 0 {
		return pkg.Child(0)
	}
	return pkg
}

// Package is one from which the learner's unexported names can be seen.
func (a *Analysis) Package() *types.Package { return a.session.notebook.pkg }

// Import returns a package of the library.
func (a *Analysis) Import(path string) (*types.Package, error) { return a.session.Import(path) }

// Doc is the comment on an object's declaration.
func (a *Analysis) Doc(object types.Object) string {
	shelf := a.session.shelf
	if file := shelf.fset.File(object.Pos()); shelf.unread[file] != "" {
		// Parsed again at the same base, with its comments, it has the same positions.
		again := token.NewFileSet()
		again.AddFile("", file.Base()-1, 0)
		parsed, _ := parser.ParseFile(again, "", shelf.unread[file], parser.ParseComments|parser.SkipObjectResolution) // it has parsed before
		shelf.noteDocs(parsed)
		shelf.unread[file] = ""
	}
	return cmp.Or(a.session.docs[object.Pos()], shelf.docs[object.Pos()])
}

func (s *Session) noteDocs(files ...*ast.File) {
	note := func(names []*ast.Ident, comments ...*ast.CommentGroup) {
		if comment := cmp.Or(comments...); comment != nil {
			for _, name := range names {
				s.docs[name.Pos()] = strings.TrimSpace(comment.Text())
			}
		}
	}
	for _, file := range files {
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.FuncDecl:
				note(declaredBy(node), node.Doc)
			case *ast.GenDecl:
				note(declaredBy(node), node.Doc)
			case *ast.TypeSpec:
				note(declaredBy(node), node.Doc, node.Comment)
			case *ast.ValueSpec:
				note(node.Names, node.Doc, node.Comment)
			case *ast.Field:
				note(node.Names, node.Doc, node.Comment)
			}
		}
	}
}
