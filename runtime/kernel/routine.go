package kernel

import (
	"go/token"
	"unsafe"

	"golang.org/x/tools/go/ssa"
)

// Routine is a kernel or a region of host code as a C function, with what is needed to call it:
//
//	i64 routine(u64 *arguments, Frame *frame, i64 worker, i64 begin, i64 end)
//
// It returns 0 when a kernel's share is done, and otherwise the number of the Site at which it stopped.
type Routine struct {
	// Words is the size of the arguments, with room for the outputs of any exit.
	Words  int
	Inputs []Input
	// Sites are numbered from 1.
	Sites []Site

	// Needs is set for a kernel on a GPU.
	Needs DeviceNeeds

	body, procedures string
	hasTeams         bool
	// operands is the most that any site has.
	operands int
	// allViews are those among a GPU's arguments, whether or not it uses them.
	allViews []capturedView
	// views and shapeWords are a kernel's captured Views, and the words of them that facts can stand for.
	views      []capturedView
	shapeWords []shapeWord
	switches   []policySwitch
	// hidesViews says that a kernel reaches other Views than those.
	hidesViews bool
	// synchronises says that it may see others' writes, after a barrier or a lock. With restrict, a compiler would keep what it read before.
	synchronises bool
	facts        Facts
}

// TextSize is a measure of how long the routine takes to compile.
func (r *Routine) TextSize() int { return len(r.body) + len(r.procedures) }

// Recurses reports whether the routine needs its frame to name a stack.
func (r *Routine) Recurses() bool { return r.procedures != "" }

// Input is an argument: the address of a place, or a copy of its first Size bytes.
type Input struct {
	Place  *Place
	Word   int
	Copied bool
	Size   int
}

// Site is a point at which a routine returns or prints. One with only a Trace has seen its frame's stop word set.
type Site struct {
	// Trace is its position, and then the calls that lead there.
	Trace []token.Pos
	// Raise panics as Go would, given the frame's operands.
	Raise func(operands []uint64)
	// Guard marks an access by a GPU to a View that it cannot reach. Its operand is the address.
	Guard bool
	// Print formats the frame's operands, and says whether the text is for standard error.
	Print func(operands []uint64) (text string, stderr bool)
	// Exit is where the interpreter goes on.
	Exit *Exit
}

// MaxOperands is the number of words in which a site can describe itself.
const MaxOperands = 62

// Frame is one worker's link with a running routine. The header declares it too.
type Frame struct {
	Stop uint64
	// Print is a C function that takes the frame and a site's number.
	Print uintptr
	// Top and Floor are the ends of the stack for recursive calls, and Depth is how many may be in progress.
	Top, Floor uintptr
	Depth      int
	// Callers has the sites of so many Unwound calls, that were in progress when the routine stopped.
	Unwound int
	Callers [7]int
	// Parameters is room for those of a call, which would otherwise be allocated.
	Parameters [5]uintptr
	Operands   [MaxOperands]uint64
}

// Refusal says why code cannot be part of a kernel.
type Refusal struct {
	Message string
	// Trace is its position, and then the calls that lead there from the kernel.
	Trace []token.Pos

	where  where
	format string
	callee *ssa.Function // a native one that host code calls
}

func (r *Refusal) Error() string { return r.Message }

// Opaque stands for the function of a func value that native code made.
var Opaque = new(ssa.Function)

// Memory is the interpreter's state, as a launch or a loop sees it.
type Memory interface {
	// Share is the address of the func value that a launch runs, or that has been called.
	Share() unsafe.Pointer
	Register(ssa.Value) unsafe.Pointer
	Global(*ssa.Global) unsafe.Pointer
	// Function and Binding look into what a func value points to. Binding gives a free variable's address.
	Function(closure unsafe.Pointer) *ssa.Function
	Binding(closure unsafe.Pointer, i int) unsafe.Pointer
}
