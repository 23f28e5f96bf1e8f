package lessons

import (
	"cmp"
	"context"
	"strings"

	"stride/runtime/protocol"
	"stride/sandbox"
)

// compileForGPU stands in for running a cell whose GPU is missing. It says what was done, and gives the first failure.
func (b *Body) compileForGPU(ctx context.Context, box *sandbox.Sandbox, limits sandbox.Limits, cell *Cell) (string, protocol.Result) {
	files := append(b.filesAbove(cell), cell.Job(cell.Source, "").File)
	var compilers []string
	for _, space := range cell.spaces() {
		switch result := box.CompileCells(ctx, limits, space, files); result.Verdict {
		case protocol.OK:
			compilers = append(compilers, result.Device.Compiler)
		case protocol.Unavailable:
		default:
			return "", result
		}
	}
	if compilers == nil {
		return "type-checked only, since no GPU compiler is here", b.typeCheck(ctx, box, limits, cell)
	}
	return "compiled with " + strings.Join(compilers, " and "), protocol.Result{Verdict: protocol.OK}
}

// spaces are those on which a cell may be tried, in order.
func (c *Cell) spaces() []protocol.Space {
	if c.GPU && c.Space == "" {
		return []protocol.Space{protocol.CUDA, protocol.HIP}
	}
	return []protocol.Space{cmp.Or(c.Space, protocol.Threads)}
}
