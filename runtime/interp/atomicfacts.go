package interp

import (
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// The simulated GPU runs iterations in turn, so only the code shows what a program means by its atomic operations.

// fateOf says whether a call's result is used by the caller itself, and whether its fate is that of the caller's own result.
func fateOf(call *ssa.Call) (used, returned bool) {
	if caller := libraryName(call.Parent()); strings.HasPrefix(caller, "Atomic") || caller == "replaceIf" {
		return false, true
	}
	for _, u := range usesOf(call) {
		if _, isReturn := u.Instruction.(*ssa.Return); isReturn {
			returned = true
		} else {
			used = true
		}
	}
	return used, returned
}

// isAtomic reports whether a value comes from a function of par, or from the like method of an atomic View.
func isAtomic(value ssa.Value, function, method string) bool {
	call, ok := value.(*ssa.Call)
	if !ok {
		return false
	}
	name := libraryName(call.Call.StaticCallee())
	return name == function || strings.HasPrefix(name, "AtomicView") && strings.HasSuffix(name, "."+method)
}

func isAtomicLoad(value ssa.Value) bool { return isAtomic(value, "AtomicLoad", "At") }

// isStoreOfLoad recognises an atomic store of arithmetic on an atomic load, or of a value that has just been ranked against one.
func isStoreOfLoad(call *ssa.Call) bool {
	if !isAtomic(call, "AtomicStore", "Set") {
		return false
	}
	switch value := call.Call.Args[len(call.Call.Args)-1].(type) {
	case *ssa.Const:
		return false
	case *ssa.BinOp:
		if isAtomicLoad(value.X) || isAtomicLoad(value.Y) {
			return true
		}
	case *ssa.Call:
		if isComparison(value) && slices.ContainsFunc(value.Call.Args, isAtomicLoad) {
			return true
		}
	}
	return followsRanking(call.Block())
}

func followsRanking(block *ssa.BasicBlock) bool {
	if len(block.Preds) != 1 {
		return false
	}
	before := block.Preds[0].Instrs
	branch, ok := before[len(before)-1].(*ssa.If)
	if !ok {
		return false
	}
	test, ok := branch.Cond.(*ssa.BinOp)
	return ok && test.Op != token.EQL && test.Op != token.NEQ && (isAtomicLoad(test.X) || isAtomicLoad(test.Y))
}
