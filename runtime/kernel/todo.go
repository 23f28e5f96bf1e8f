package kernel

import "golang.org/x/tools/go/ssa"

type Translator struct{}
type Plan struct {
	Kernels []*Variant
	Loops   func(func(*ssa.BasicBlock, *Variant) bool)
	Timed   bool
}

func NewTranslator() *Translator                    { return nil }
func (t *Translator) Link(from, to *ssa.Function)   {}
func (t *Translator) Kernel(memory Memory) *Variant { return &Variant{Routine: &Routine{}} }
func (t *Translator) Loop(header *ssa.BasicBlock, memory Memory) *Variant {
	return &Variant{Refusal: &Refusal{}}
}
func (t *Translator) Plan(packages []*ssa.Package, entries []*ssa.Function) Plan { return Plan{} }
func File(routines []*Routine) string                                            { return "void r0(){}" }
func Symbol(i int) string                                                        { return "r0" }
