package interp

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/internal/intrinsic"
)

// go/ssa puts every variable whose address is taken on the heap. Those of a launch would be a kilobyte of garbage each
// time, which pushes a small kernel's data out of the caches. So what par makes only for a launch stays in the frame.

// endsWithCall reports whether a variable of par's is sure to be dead once its function has returned.
func endsWithCall(v ssa.Value) bool {
	if intrinsic.Package(v.Parent()) != intrinsic.ParPath {
		return false
	}
	return !slices.ContainsFunc(*v.Referrers(), func(user ssa.Instruction) bool { return mayKeep(user, v) })
}

func mayKeep(user ssa.Instruction, v ssa.Value) bool {
	switch user := user.(type) {
	case *ssa.UnOp, *ssa.DebugRef:
		return false
	case *ssa.Store:
		return user.Val == v
	case *ssa.FieldAddr, *ssa.Convert:
		return !endsWithCall(user.(ssa.Value))
	case *ssa.MakeClosure: // a kernel can keep nothing
		return !isOnlyLaunched(user)
	case *ssa.Call:
		callee := user.Call.StaticCallee()
		if callee == nil || user.Call.Value == v {
			return true
		}
		switch intrinsic.Of(callee) {
		case intrinsic.Launch, intrinsic.Prepare:
			return false
		}
		for i, arg := range user.Call.Args {
			// Only functions that do no more than pass it on are followed, so the search ends.
			if arg == v && (len(callee.Blocks) != 1 || !endsWithCall(callee.Params[i])) {
				return true
			}
		}
		return false
	}
	return true
}

func isOnlyLaunched(closure *ssa.MakeClosure) bool {
	return !slices.ContainsFunc(*closure.Referrers(), func(user ssa.Instruction) bool {
		call, ok := user.(*ssa.Call)
		return !ok || call.Call.StaticCallee() == nil || intrinsic.Of(call.Call.StaticCallee()) != intrinsic.Launch
	})
}
