package backend

import (
	"fmt"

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

// submit starts to compile routines, in a file for each core if there are enough to be worth a compiler's start.
func (h *Host) submit(routines []*routine) {
	const worthAFile = 2 << 10
	left := 0
	for _, r := range routines {
		left += r.Routine.TextSize()
	}
	for files := max(1, min(h.cores, left/worthAFile)); len(routines) > 0 && h.compiles(); files-- {
		// A file takes routines while that brings it nearer to an even share of what is left.
		rest, count := left-left/files, 0
		for count == 0 || count < len(routines) && left-routines[count].Routine.TextSize()/2 > rest {
			left -= routines[count].Routine.TextSize()
			count++
		}
		h.send(routines[:count])
		routines = routines[count:]
	}
}

// send starts to compile one file.
func (h *Host) send(routines []*routine) {
	u := &unit{routines: routines}
	texts := make([]*kernel.Routine, len(routines))
	for i, r := range routines {
		r.unit, texts[i] = u, r.Routine
	}
	u.pending = h.compile(kernel.File(texts))
	h.compiling, h.asked = append(h.compiling, u), true
}

// awaitAll waits until no compiler is competing with the program for its cores.
func (h *Host) awaitAll() {
	for len(h.compiling) > 0 {
		h.await(h.compiling[0])
		h.compiling = h.compiling[1:]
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
		core.Drain() // or a GPU would work while the clock stands still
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
		if r.entry, err = findSymbol(handle, kernel.Symbol(i)); err != nil {
			panic(CompilerError{fmt.Errorf("loading compiled code: %w", err)})
		}
	}
}
