package front

import (
	"go/ast"
	"go/token"
)

const (
	// maxDepth also bounds chains such as a+b+c and else if, each link of which is a level.
	maxDepth = 2500
	// maxBranches bounds a declaration, since go/ssa takes time that grows as their square.
	maxBranches = 4000

	tooDeep = "the source is nested too deeply; split this into several statements"
)

// checkLimits refuses syntax that go/types or go/ssa could not handle in good time.
func (s *Session) checkLimits(files ...*ast.File) error {
	whole := &ast.File{Name: files[0].Name}
	for _, file := range files {
		whole.Decls = append(whole.Decls, file.Decls...)
	}
	for _, decl := range whole.Decls {
		if faults := s.checkShape(decl); faults != nil {
			return faults
		}
	}
	return s.checkGrowth(whole).err()
}

func (s *Session) checkShape(decl ast.Decl) (faults Rejection) {
	branches := 0
	ast.PreorderStack(decl, nil, func(node ast.Node, stack []ast.Node) bool {
		branches += branchesOf(node)
		switch {
		case faults != nil:
		case len(stack) > maxDepth:
			faults = Rejection{s.diagnose(node.Pos(), tooDeep)}
		case branches > maxBranches:
			faults = Rejection{s.diagnose(node.Pos(), "this function is too large: the limit is %d branches; split it into several", maxBranches)}
		}
		return faults == nil
	})
	return faults
}

func branchesOf(node ast.Node) int {
	switch node := node.(type) {
	case *ast.IfStmt, *ast.ForStmt, *ast.RangeStmt, *ast.LabeledStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt:
		return 1
	case *ast.CaseClause:
		return len(node.List)
	case *ast.BinaryExpr:
		if node.Op == token.LAND || node.Op == token.LOR {
			return 1
		}
	}
	return 0
}
