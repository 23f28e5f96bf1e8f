package backend

import (
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"stride/runtime/kernel"
)

// The number of iterations after which a loop is compiled. Counts, unlike times, make every run alike.
const (
	// hotAfter is about what can be interpreted in the time that compiling takes.
	hotAfter = 30_000
	// timedHotAfter keeps the interpreter's share of a measured time under a millisecond.
	timedHotAfter = 1000
)

// maxVariants bounds the compiling done for a loop that calls ever new func values.
const maxVariants = 16

// Loop is a natural loop of host code.
type Loop struct {
	host       *Host
	header     *ssa.BasicBlock
	iterations int
	planned    bool
	variants   variants
	translated int
}

// Loop returns the loop that begins at header.
func (h *Host) Loop(header *ssa.BasicBlock) *Loop {
	if h.loops[header] == nil {
		h.loops[header] = &Loop{host: h, header: header}
	}
	return h.loops[header]
}

// Hot counts an iteration, and reports whether it is time to Run.
func (l *Loop) Hot() bool {
	l.iterations++
	return l.planned || l.iterations > hotAfter || l.host.timed && l.iterations > timedHotAfter
}

// Run runs the loop from its header, compiled, until it ends or comes to code that only the interpreter
// can run. It returns the block to go on from, with its phis set, or nil if it has done nothing.
func (l *Loop) Run(memory kernel.Memory) *ssa.BasicBlock {
	h := l.host
	r := l.variants.find(memory)
	if r == nil && h.compiles() && l.translated < maxVariants {
		l.translated++
		r, _ = l.variants.add(h.translator.Loop(l.header, memory))
	}
	if r == nil || r.Refusal != nil || !h.ready(r) {
		return nil
	}
	h.begin(r, memory)
	site := r.code().call(h.frames[0], 0, 0, 0)
	if site.Exit == nil {
		raise(site, h.frames[0])
	}
	for _, output := range site.Outputs {
		memory.SetRegister(output.Value, unsafe.Pointer(&r.arguments[output.Word]))
	}
	return site.Exit
}
