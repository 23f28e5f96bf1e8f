package flow

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// Function is the control flow of an SSA function, with the values that are live in it.
type Function struct {
	*Graph[*ssa.BasicBlock]
	liveIn [][]ssa.Value
}

// Analyse analyses a function that has a body.
func Analyse(fn *ssa.Function) *Function {
	f := &Function{
		Graph:  NewGraph(fn.Blocks[0], func(b *ssa.BasicBlock) []*ssa.BasicBlock { return b.Succs }),
		liveIn: make([][]ssa.Value, len(fn.Blocks)),
	}
	for _, v := range fn.Params {
		f.trace(v, nil)
	}
	for _, v := range fn.FreeVars {
		f.trace(v, nil)
	}
	for _, block := range fn.Blocks {
		for _, instr := range block.Instrs {
			if v, ok := instr.(ssa.Value); ok {
				f.trace(v, block)
			}
		}
	}
	return f
}

// LiveIn lists the values that may still be used once a block's phis have been set.
func (f *Function) LiveIn(block *ssa.BasicBlock) []ssa.Value { return f.liveIn[block.Index] }

// LiveOut lists the values that are live at the end of a block, some of them more than once.
func (f *Function) LiveOut(block *ssa.BasicBlock) []ssa.Value {
	var live []ssa.Value
	for _, next := range block.Succs {
		_, incoming := Phis(block, next)
		live = append(live, incoming...)
		for _, v := range f.LiveIn(next) {
			if phi, ok := v.(*ssa.Phi); !ok || phi.Block() != next {
				live = append(live, v)
			}
		}
	}
	return live
}

// LiveAfter lists the values that are needed once a call has returned, other than its own.
func (f *Function) LiveAfter(call *ssa.Call) []ssa.Value {
	instrs := call.Block().Instrs
	needed, seen := f.LiveOut(call.Block()), map[ssa.Value]bool{nil: true}
	for _, instr := range instrs[slices.Index(instrs, ssa.Instruction(call)):] {
		if v, ok := instr.(ssa.Value); ok {
			seen[v] = true
		}
		for _, operand := range instr.Operands(nil) {
			if instr != call {
				needed = append(needed, *operand)
			}
		}
	}
	return slices.DeleteFunc(needed, func(v ssa.Value) bool {
		defer func() { seen[v] = true }()
		return seen[v]
	})
}

// trace walks back from each use of v to home, the block that defines it.
func (f *Function) trace(v ssa.Value, home *ssa.BasicBlock) {
	if v.Referrers() == nil {
		return
	}
	var pending []*ssa.BasicBlock
	for _, user := range *v.Referrers() {
		phi, isPhi := user.(*ssa.Phi)
		if !isPhi {
			pending = append(pending, user.Block())
			continue
		}
		for i, edge := range phi.Edges {
			if edge == v {
				pending = append(pending, phi.Block().Preds[i])
			}
		}
	}
	_, isPhi := v.(*ssa.Phi)
	for len(pending) > 0 {
		block := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		live := f.liveIn[block.Index]
		if block == home && !isPhi || len(live) > 0 && live[len(live)-1] == v {
			continue
		}
		f.liveIn[block.Index] = append(live, v)
		if block != home {
			pending = append(pending, block.Preds...)
		}
	}
}

// Phis returns a block's phis, and the values that they take when it is entered from pred.
func Phis(pred, block *ssa.BasicBlock) (phis []*ssa.Phi, incoming []ssa.Value) {
	edge := 0
	for block.Preds[edge] != pred {
		edge++
	}
	for _, instr := range block.Instrs {
		phi, ok := instr.(*ssa.Phi)
		if !ok {
			break
		}
		phis, incoming = append(phis, phi), append(incoming, phi.Edges[edge])
	}
	return phis, incoming
}

// Pos is a position in a block, for reports that have no better one: that of its first instruction that has any.
func Pos(block *ssa.BasicBlock) token.Pos {
	for range 3 {
		for _, instr := range block.Instrs {
			if _, isPhi := instr.(*ssa.Phi); !isPhi && instr.Pos().IsValid() {
				return instr.Pos()
			}
		}
		if len(block.Succs) > 0 {
			block = block.Succs[0]
		}
	}
	return emptyLoopPos(block.Parent())
}

// emptyLoopPos finds a loop such as "for {}", which leaves no position in the SSA.
func emptyLoopPos(fn *ssa.Function) token.Pos {
	pos := fn.Pos()
	if fn.Syntax() != nil {
		for node := range ast.Preorder(fn.Syntax()) {
			if loop, ok := node.(*ast.ForStmt); ok {
				if pos = loop.For; loop.Cond == nil {
					break
				}
			}
		}
	}
	return pos
}

// StatementPos is the position of the for statement that a loop was made from, or else one in its header.
func StatementPos(loop *Loop[*ssa.BasicBlock]) token.Pos {
	pos := Pos(loop.Header)
	first, last := pos, pos
	for _, block := range loop.Nodes {
		for _, instr := range block.Instrs {
			if _, isPhi := instr.(*ssa.Phi); !isPhi && instr.Pos().IsValid() {
				first, last = min(first, instr.Pos()), max(last, instr.Pos())
			}
		}
	}
	// Loops that hold nothing but another have the same extent, and are told apart by their depth.
	var around []token.Pos
	if syntax := loop.Header.Parent().Syntax(); syntax != nil {
		for node := range ast.Preorder(syntax) {
			switch node.(type) {
			case *ast.ForStmt, *ast.RangeStmt:
				if node.Pos() <= first && last < node.End() {
					around = append(around, node.Pos())
				}
			}
		}
	}
	depth := 0
	for outer := loop.Parent; outer != nil; outer = outer.Parent {
		depth++
	}
	if around == nil {
		return pos
	}
	return around[min(depth, len(around)-1)]
}

// Appended gives the value in append(slice, value), for which go/ssa makes an array, fills it and slices it in the
// AppendLength-1 instructions before the call. It is nil for any other instruction.
func Appended(instr ssa.Instruction) ssa.Value {
	call, ok := instr.(*ssa.Call)
	if !ok {
		return nil
	}
	if builtin, ok := call.Call.Value.(*ssa.Builtin); !ok || builtin.Name() != "append" {
		return nil
	}
	instrs := call.Block().Instrs
	at := slices.Index(instrs, instr) + 1 - AppendLength
	if at < 0 {
		return nil
	}
	array, isArray := instrs[at].(*ssa.Alloc)
	store, isStore := instrs[at+2].(*ssa.Store)
	slice, isSlice := instrs[at+3].(*ssa.Slice)
	if !isArray || !isStore || !isSlice || array.Comment != "varargs" || slice.X != array || call.Call.Args[1] != slice {
		return nil
	}
	return store.Val
}

// AppendLength is the number of instructions that Appended looks at.
const AppendLength = 5
