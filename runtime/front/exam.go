package front

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/library"
	"stride/runtime/protocol"
)

// Exam builds a learner's file, which needs no main, with an exercise's driver.
// The learner must define each function that the driver declares without a body.
func (s *Session) Exam(file, driver protocol.File) (*Unit, error) {
	pkg, syntax, err := s.buildTrusted("driver", []library.File{{Name: driver.Name, Source: string(driver.Source)}})
	if err != nil {
		return nil, err
	}
	examiner := s.SSA.Package(pkg)
	drive := examiner.Func("Drive")
	if drive == nil || drive.Blocks == nil || drive.Signature.Params().Len() > 0 {
		return nil, fmt.Errorf("the driver %s has no func Drive()", driver.Name)
	}
	var wanted []*ssa.Function
	for _, decl := range syntax[0].Decls {
		if f, ok := decl.(*ast.FuncDecl); ok && f.Body == nil {
			if f.Recv != nil || examiner.Func(f.Name.Name) == nil {
				return nil, fmt.Errorf("the driver %s gives %s no body, but an answer can only supply functions", driver.Name, f.Name.Name)
			}
			wanted = append(wanted, examiner.Func(f.Name.Name))
		}
	}

	c, err := s.checkFile(file)
	if err != nil {
		return nil, err
	}
	var faults Rejection
	for _, want := range wanted {
		faults = append(faults, s.checkAnswer(c, want.Object())...)
	}
	if faults != nil {
		return nil, faults
	}
	answer, err := s.build(c)
	if err != nil {
		return nil, err
	}
	unit := &Unit{
		Entries: []*ssa.Function{answer.Func("init"), examiner.Func("init"), drive},
		Links:   map[*ssa.Function]*ssa.Function{},
	}
	for _, want := range wanted {
		unit.Links[want] = answer.Func(want.Name())
	}
	return unit, nil
}

func (s *Session) checkAnswer(c *checked, want types.Object) Rejection {
	scope := c.pkg.Scope()
	given := scope.Lookup(want.Name())
	if given == nil {
		for _, name := range scope.Names() {
			if strings.EqualFold(name, want.Name()) {
				return Rejection{s.diagnose(scope.Lookup(name).Pos(), "%s must be spelt %s: the exercise needs %s", name, want.Name(), Describe(want))}
			}
		}
		return Rejection{s.diagnose(c.file.Package, "function %s is missing: the exercise needs %s", want.Name(), Describe(want))}
	}
	if _, isFunc := given.(*types.Func); !isFunc || !types.Identical(given.Type(), want.Type()) {
		return Rejection{s.diagnose(given.Pos(), "%s has the wrong signature\n\thave %s\n\twant %s", want.Name(), Describe(given), Describe(want))}
	}
	return nil
}

// Describe writes an object as a learner would declare it.
func Describe(object types.Object) string { return types.ObjectString(object, qualifier) }

func qualifier(pkg *types.Package) string {
	if pkg.Path() == "main" || pkg.Path() == "driver" {
		return ""
	}
	return pkg.Name()
}
