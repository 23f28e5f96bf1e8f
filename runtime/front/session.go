// Package front turns a learner's source into go/ssa functions, or refuses it.
//
// Source passes through five steps, and the first that objects ends the work:
// its text is cleaned and scanned; it is parsed; what lies outside Stride's
// language is refused; go/types checks it; and go/ssa builds it. Before each
// of the last three, a cheap measure turns away source on which that step
// would take very long.
//
// An objection is a [Rejection], with positions in the learner's text. Any other
// error is Stride's own.
package front

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/library"
	"stride/runtime/protocol"
)

// Session holds the packages that have been built so far. It is not safe for
// concurrent use, except for Position.
type Session struct {
	SSA *ssa.Program
	// Family chooses par's back end. It must not change once par has been imported.
	Family protocol.Family

	fset      *token.FileSet
	libraries map[string]*types.Package
	learners  fileSet
	generics  map[types.Object][]mention
	notebook  notebook
	// pruned has the source of the packages that Expect has cut down.
	pruned map[string][]library.File
	// shelf is set in a Session that serves an editor and builds no SSA. It keeps the library's packages for this one.
	shelf *Session
	// unread has the text of each trusted file, until an editor has needed the comments that go in docs.
	unread map[*token.File]string
	docs   map[token.Pos]string
}

// NewSession returns a Session with no packages. Those of the library are built when first imported.
func NewSession() *Session {
	fset := token.NewFileSet()
	return &Session{
		SSA:       ssa.NewProgram(fset, ssa.InstantiateGenerics),
		Family:    protocol.CPUFamily,
		fset:      fset,
		libraries: map[string]*types.Package{"unsafe": types.Unsafe},
		generics:  map[types.Object][]mention{},
		pruned:    map[string][]library.File{},
		notebook:  newNotebook(),
		unread:    map[*token.File]string{},
		docs:      map[token.Pos]string{},
	}
}

// Unit is accepted source, ready to run.
type Unit struct {
	// Packages have all their kernels checked, whether or not an entry reaches them.
	// An exam has none, so that a kernel which marking never launches costs no mark.
	Packages []*ssa.Package
	// Entries are to be called in order: initialisers, then main or Drive.
	Entries []*ssa.Function
	// Links redirect calls, such as from a driver's bodiless function to the learner's.
	Links map[*ssa.Function]*ssa.Function
	// Cell is nil unless the source is a notebook cell.
	Cell *Cell
}

// Program builds a whole program.
func (s *Session) Program(file protocol.File) (*Unit, error) {
	c, err := s.checkFile(file)
	if err != nil {
		return nil, err
	}
	if c.pkg.Scope().Lookup("main") == nil {
		return nil, Rejection{s.diagnose(c.file.Package, "function main is missing: a program begins at func main() { ... }")}
	}
	pkg, err := s.build(c)
	if err != nil {
		return nil, err
	}
	return &Unit{Packages: []*ssa.Package{pkg}, Entries: []*ssa.Function{pkg.Func("init"), pkg.Func("main")}}, nil
}

// build makes SSA of a package that has no errors.
func (s *Session) build(c *checked) (*ssa.Package, error) {
	amend(c.file, c.info)
	return s.buildFiles(c.pkg, []*ast.File{c.file}, c.info)
}

func (s *Session) buildFiles(pkg *types.Package, files []*ast.File, info *types.Info) (built *ssa.Package, err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("building SSA for %s: %v", pkg.Path(), failure)
		}
	}()
	if s.SSA.Package(types.Unsafe) == nil {
		s.SSA.CreatePackage(types.Unsafe, nil, newInfo(), true).Build()
	}
	built = s.SSA.CreatePackage(pkg, files, info, pkg.Path() != "main")
	built.Build()
	return built, nil
}

// Import returns a package of the library, whether or not a learner may import it.
func (s *Session) Import(path string) (*types.Package, error) {
	if s.shelf != nil {
		return s.shelf.Import(path)
	}
	if pkg := s.libraries[path]; pkg != nil {
		return pkg, nil
	}
	sources := s.pruned[path]
	if sources == nil {
		sources = library.FilesFor(path, s.Family)
	}
	if sources == nil {
		return nil, fmt.Errorf("the library has no package %q", path)
	}
	pkg, _, err := s.buildTrusted(path, sources)
	if err != nil {
		return nil, err
	}
	s.libraries[path] = pkg
	return pkg, nil
}

// buildTrusted builds the library's or a driver's source, in which nothing is refused.
func (s *Session) buildTrusted(path string, sources []library.File) (*types.Package, []*ast.File, error) {
	config := newConfig(s)
	config.DisableUnusedImportCheck = s.pruned[path] != nil
	var files []*ast.File
	for _, source := range sources {
		file, err := parser.ParseFile(s.fset, source.Name, source.Source, parser.SkipObjectResolution)
		if err != nil {
			return nil, nil, fmt.Errorf("parsing %s: %w", path, err)
		}
		files = append(files, file)
		s.unread[s.fset.File(file.FileStart)] = source.Source
	}
	info := newInfo()
	makeRoom(info, files)
	pkg, err := config.Check(path, s.fset, files, info)
	if err != nil {
		return nil, nil, fmt.Errorf("checking %s: %w", path, err)
	}
	defer hideGenericBodies(files, info)()
	_, err = s.buildFiles(pkg, files, info)
	return pkg, files, err
}
