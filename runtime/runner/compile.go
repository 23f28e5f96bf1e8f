package runner

import (
	"go/constant"
	"go/token"
	"math"
	"slices"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/ssa/ssautil"

	"stride/runtime/backend/gpu"
	"stride/runtime/front"
	"stride/runtime/kernel"
	"stride/runtime/protocol"
)

// compileCell gives a cell's kernels to a GPU's compiler, and defines its names for later cells as if it had run.
// Like a run, it leaves until the launch a kernel or a source that is known only then.
func (r *runner) compileCell(job *protocol.Job) protocol.Result {
	compiler, err := gpu.OpenCompiler(job.Space)
	if err != nil {
		return unavailable(err)
	}
	unit, err := r.session.Cell(job.File)
	if err != nil {
		return failed(err)
	}
	defer unit.Cell.Commit(math.MaxInt, true)

	translator := kernel.NewTranslator()
	translator.ForGPU = true
	var rejection front.Rejection
	for _, variant := range translator.Plan(unit.Packages, unit.Entries).Kernels {
		if refusal := variant.Refusal; refusal != nil {
			rejection = append(rejection, r.diagnostic(refusal.Message, refusal.Trace))
		} else if err := compiler.TryKernel(variant.Routine); err != nil {
			return failed(err)
		}
	}
	for source, at := range nativeSources(r.session.SSA, unit.Packages) {
		if err := compiler.TryNative(source); err != nil {
			rejection = append(rejection, r.diagnostic(err.Error(), []token.Pos{at}))
		}
	}
	if rejection != nil {
		return failed(rejection)
	}
	return protocol.Result{Verdict: protocol.OK, Device: &protocol.Device{Compiler: compiler.String()}}
}

// nativeSources gives each constant par.Native that the packages use, with a place that uses it.
func nativeSources(program *ssa.Program, packages []*ssa.Package) map[string]token.Pos {
	places := map[string]token.Pos{}
	for function := range ssautil.AllFunctions(program) {
		if !slices.Contains(packages, function.Pkg) {
			continue
		}
		for _, block := range function.Blocks {
			for _, instruction := range block.Instrs {
				for _, operand := range instruction.Operands(nil) {
					if text, ok := (*operand).(*ssa.Const); ok && text.Type().String() == "stride/runtime/par.Native" {
						places[constant.StringVal(text.Value)] = instruction.Pos()
					}
				}
			}
		}
	}
	return places
}
