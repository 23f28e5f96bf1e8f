package backend

import (
	"fmt"

	"github.com/ebitengine/purego"

	"stride/runtime/internal/core"
	"stride/runtime/kernel"
	"stride/runtime/protocol"
)

// CompilerError is the panic for C text that would not compile or load, which is Stride's fault.
type CompilerError struct{ error }

// A unit is one C file on its way to being a loaded library.
type unit struct {
	pending  <-chan protocol.Library
	routines []*routine
}

func (h *Host) submit(routines []*routine) {
	if len(routines) == 0 || !h.compiles() {
		return
	}
	u := &unit{routines: routines}
	texts := make([]*kernel.Routine, len(routines))
	for i, r := range routines {
		texts[i], r.unit = r.Routine, u
	}
	u.pending = h.compile(kernel.File(texts))
	if h.firstUnit == nil {
		h.firstUnit = u
	}
}

// ready compiles r if that has not begun, waits for it, and reports whether it can be called.
func (h *Host) ready(r *routine) bool {
	if r.entry == 0 && h.compiles() {
		if r.unit == nil {
			h.submit([]*routine{r})
		}
		h.await(r.unit)
	}
	h.interpreted = h.interpreted || r.entry == 0
	return r.entry != 0 && h.compiles()
}

func (h *Host) await(u *unit) {
	for u.pending != nil {
		if h.interrupted.Load() {
			panic(Interrupted{})
		}
		core.OffTheClock(func() {
			select {
			case library := <-u.pending:
				u.pending = nil
				h.load(u, library)
			case <-h.wake:
			}
		})
	}
}

func (h *Host) load(u *unit, library protocol.Library) {
	routines := u.routines
	u.routines = nil
	for _, r := range routines {
		r.unit = nil // so that a failure is tried again
	}
	switch {
	case library.NoCompiler:
		h.noCompiler = true
		return
	case library.Failure != "":
		panic(CompilerError{fmt.Errorf("compiling: %s", library.Failure)})
	}
	handle, err := open(library.Object)
	if err != nil {
		panic(CompilerError{fmt.Errorf("loading compiled code: %w", err)})
	}
	for i, r := range routines {
		if r.entry, err = purego.Dlsym(handle, kernel.Symbol(i)); err != nil {
			panic(CompilerError{fmt.Errorf("loading compiled code: %w", err)})
		}
	}
}
