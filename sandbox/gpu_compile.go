package sandbox

import (
	"context"

	"stride/runtime/protocol"
)

// CompileCells has a runner for cuda or hip compile the kernels of a notebook's cells, which needs no GPU and runs nothing.
// The result is that of the first cell to fail, or else of the last, whose Device names the compiler.
// It is Unavailable where there is no compiler.
func (s *Sandbox) CompileCells(ctx context.Context, limits Limits, space protocol.Space, cells []protocol.File) (result protocol.Result) {
	child, err := s.take(s.specFor(limits, card{space: space}))
	if err != nil {
		return failure(protocol.Internal, err.Error())
	}
	defer child.close()
	runner := &Runner{box: s, limits: limits, space: space, life: s.life}
	for _, cell := range cells {
		job := protocol.Job{Kind: protocol.CompileCell, File: cell, Space: space}
		if result, _ = runner.supervise(ctx, child, job, func(protocol.Report) {}); result.Verdict != protocol.OK {
			break
		}
	}
	return result
}
