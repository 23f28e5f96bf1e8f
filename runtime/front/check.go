package front

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"
	"time"

	"stride/runtime/protocol"
)

// checked is a learner's syntax with its types.
type checked struct {
	file *ast.File
	pkg  *types.Package
	info *types.Info
}

func sizes() types.Sizes { return types.SizesFor("gc", "amd64") }

func newConfig(importer types.Importer) *types.Config {
	return &types.Config{GoVersion: "go1.26", Importer: importer, Sizes: sizes()}
}

func newInfo() *types.Info {
	return &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Instances:    map[*ast.Ident]types.Instance{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		Scopes:       map[ast.Node]*types.Scope{},
		FileVersions: map[*ast.File]string{},
	}
}

// makeRoom spares the largest maps their growing.
func makeRoom(info *types.Info, files []*ast.File) {
	const bytesPerExpression, bytesPerUse = 7, 11
	size := 0
	for _, file := range files {
		for _, decl := range file.Decls {
			size += int(decl.End() - decl.Pos())
		}
	}
	info.Types = make(map[ast.Expr]types.TypeAndValue, size/bytesPerExpression)
	info.Uses = make(map[*ast.Ident]types.Object, size/bytesPerUse)
}

func newPackage() *types.Package { return types.NewPackage("main", "main") }

// checkFile takes a whole file through every step but the last.
func (s *Session) checkFile(file protocol.File) (*checked, error) {
	src, faults := s.read(file)
	if faults != nil {
		return nil, faults
	}
	syntax, faults := s.parse(src, "", src.text, "")
	if faults != nil {
		return nil, faults
	}
	if err := s.checkLimits(syntax); err != nil {
		return nil, err
	}
	if err := s.refuse(syntax).err(); err != nil {
		return nil, err
	}
	c := &checked{syntax, newPackage(), newInfo()}
	faults, err := s.check(c, checkOptions{})
	if err != nil {
		return nil, err
	}
	if faults != nil {
		return nil, faults.err()
	}
	return c, s.checkBulk(c.info, syntax).err()
}

// checkOptions relax Go's rules for a cell.
type checkOptions struct {
	signaturesOnly, unusedImports bool
	excused                       func(types.Error) bool
}

// imported is an importer of packages that are already built.
type imported map[string]*types.Package

func (i imported) Import(path string) (*types.Package, error) {
	if i[path] == nil {
		return nil, fmt.Errorf("package %q is not available", path)
	}
	return i[path], nil
}

// check fills in c's package and info, and returns the type errors that
// are not excused. After an error, c must not be used.
func (s *Session) check(c *checked, options checkOptions) (Rejection, error) {
	imports := imported{}
	for _, spec := range c.file.Imports {
		if path := importPath(spec); importable(path) {
			pkg, err := s.Import(path)
			if err != nil {
				return nil, err
			}
			imports[path] = pkg
		}
	}
	var errs []types.Error
	config := newConfig(imports)
	config.IgnoreFuncBodies, config.DisableUnusedImportCheck = options.signaturesOnly, options.unusedImports
	config.Error = func(err error) { errs = append(errs, err.(types.Error)) }
	err := s.patiently(c.file, func() {
		_ = types.NewChecker(config, s.fset, c.pkg, c.info).Files([]*ast.File{c.file}) // config.Error hears of it
	})
	if err != nil {
		return nil, err
	}

	var faults Rejection
	continues := false
	for _, e := range errs {
		if detail, ok := strings.CutPrefix(e.Msg, "\t"); ok {
			if place, known := s.Position(e.Pos); known && continues {
				faults[len(faults)-1].Message += fmt.Sprintf("\n\t%v: %s", place, detail)
			}
		} else if continues = len(faults) < 10*maxDiagnostics && (options.excused == nil || !options.excused(e)); continues {
			faults = append(faults, s.diagnose(e.Pos, "%s", c.explain(e)))
		}
	}
	return faults, nil
}

// patiently runs the type checker, and abandons it after hundreds of times
// what ordinary source of that size needs. It is the net under checkGrowth,
// since go/types cannot be interrupted and some inference is exponential.
func (s *Session) patiently(file *ast.File, check func()) error {
	done := make(chan error, 1)
	go func() {
		defer func() {
			if failure := recover(); failure != nil {
				done <- fmt.Errorf("type checking: %v", failure)
			}
			close(done)
		}()
		check()
	}()
	// Ticks are counted, so that time in which the whole process stood still is not.
	ticker := time.NewTicker(10 * time.Millisecond)
	defer ticker.Stop()
	for range 300 + (file.FileEnd-file.FileStart)/1000 {
		select {
		case err := <-done:
			return err
		case <-ticker.C:
		}
	}
	return Rejection{s.diagnose(file.FileStart, "the types in this source are too complex to check; use fewer levels of generic types")}
}
