package kernel

import (
	"fmt"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// kind is the type of a scalar. Its String is its name in C.
type kind uint8

const (
	void kind = iota
	boolean
	i8
	i16
	i32
	i64
	u8
	u16
	u32
	u64
	f32
	f64
	ptr
)

func (k kind) String() string {
	return [...]string{"void", "bool", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "f32", "f64", "ptr"}[k]
}

func (k kind) size() int       { return [...]int{0, 1, 1, 2, 4, 8, 1, 2, 4, 8, 4, 8, 8}[k] }
func (k kind) isSigned() bool  { return i8 <= k && k <= i64 }
func (k kind) isInteger() bool { return i8 <= k && k <= u64 }
func (k kind) isFloat() bool   { return k == f32 || k == f64 }

type op uint8

const (
	// These belong to no block, and are written out where they are used.
	opConstant  op = iota // bits
	opParameter           // text, a parameter of the C function
	opVariable            // the address of a variable
	opOffset              // args[0] + bits
	opElement             // args[0] + args[1]*bits
	opStatic              // a func or interface value that exists only during translation

	opPhi
	opExpression // text, with $0 for args[0] and so on; it cannot fail
	opLoad       // of the leaf at args[0]
	opExchange   // text, which lanes of a GPU must all come to

	// These are kept even if nothing uses them.
	opStore  // of args[1], to the leaf at args[0]
	opZero   // of args[1] bytes at args[0]
	opCopy   // of args[2] bytes, from args[1] to args[0]; of a whole value, aligned to bits, unless that is 0
	opCheck  // fails at its site if text is true. It passes args[0] on, so nothing that needs it can move above it.
	opAtomic // text, which reads or writes the View element at args[0]
	opSync   // text, an opExchange that has effects, after which memory may have changed
	opCall   // of the procedure numbered bits, which leaves its results at args[0] and may write any number in memory
	opNote   // text, a statement that changes nothing that the routine reads
	opPrint  // of args, at its site
	opAssume // that the func value args[0] is the one that was inlined
)

// A value is one operation, and its result.
type value struct {
	op   op
	kind kind
	args []*value
	bits uint64
	text string
	// operator is set on the expressions that the analysis of loops understands, and on checks:
	// token.LSS for an index, and token.NOT for a pointer.
	operator token.Token
	leaf     leaf // of a load or a store
	inView   bool // of an opElement
	// isPartial marks a phi that is the running value of a pattern's reduction, whose order is not fixed.
	isPartial bool
	variable  *variable // of an opVariable
	static    *static   // of an opStatic
	assumed   identity  // of an opAssume
	site      *Site     // of a check or a print

	block *block
	where where
	// guess is, for a load from a variable, the value last stored there in the order of building.
	guess *value
	// replacement stands for the value from now on.
	replacement *value
	live        bool
	name        string
}

// resolved is the value that v has become.
func (v *value) resolved() *value {
	for v.replacement != nil {
		if v.replacement.replacement != nil {
			v.replacement = v.replacement.replacement
		}
		v = v.replacement
	}
	return v
}

// checked is the value that v is once its checks have passed.
func (v *value) checked() *value {
	for v = v.resolved(); v.op == opCheck; {
		v = v.args[0].resolved()
	}
	return v
}

// split separates an address into a base and a constant offset, looking at each value through see.
func (v *value) split(see func(*value) *value) (base *value, offset int) {
	for v = see(v); ; v = see(v.args[0]) {
		switch {
		case v.op == opOffset:
			offset += int(v.bits)
		case v.op == opElement && !v.inView && see(v.args[1]).op == opConstant:
			offset += int(v.bits * see(v.args[1]).bits)
		default:
			return v, offset
		}
	}
}

// root is what an address is computed from, and whether an index is on the way.
func (v *value) root() (base *value, isElement bool) {
	for base = v.checked(); base.op == opOffset || base.op == opElement; base = base.args[0].checked() {
		isElement = isElement || base.op == opElement
	}
	return base, isElement
}

// isAddress reports whether a pointer is computed here, from one that is not nil.
func (v *value) isAddress() bool { return v.op == opVariable || v.op == opOffset || v.op == opElement }

// A variable is memory at a known address: the routine's own, or a Place.
type variable struct {
	address *value
	typ     types.Type
	name    string
	place   *Place
	word    int // at which a place is among the arguments
	// home is where a local variable is made. In a loop, each iteration has its own.
	home  *block
	where where
	// carried marks a loop's own variable, each iteration of which begins as a copy of the last.
	carried bool
	// inAnyOrder marks the running value of a pattern's reduction.
	inAnyOrder bool
	// guesses hold the value last stored at each offset.
	guesses map[int]*value
}

// static is a function with its bindings, or the dynamic type and value of an interface.
type static struct {
	function *ssa.Function
	bindings []operand
	slot     Slot // in which the interpreter left the function, unless the routine made it
	dynamic  types.Type
	contents operand
}

// A block runs its values in order. Then it stops at a site, or goes to succs[0], or to succs[1] if cond is false.
type block struct {
	phis, values     []*value
	cond             *value
	succs, preds     []*block
	stop             *Site // with no succs either, the share is done
	where, stoppedAt where
}

// where places an operation in the source.
type where struct {
	pos   token.Pos
	scope *scope
	block *ssa.BasicBlock // of the scope's function
}

func (w where) trace() []token.Pos {
	var trace []token.Pos
	for ; w.scope != nil; w = w.scope.calledAt {
		trace = append(trace, w.pos)
	}
	return trace
}

func (w where) refuse(format string, args ...any) { panic(w.refusal(format, args...)) }

func (w where) refusal(format string, args ...any) *Refusal {
	return &Refusal{Message: fmt.Sprintf(format, args...), Trace: w.trace(), where: w, format: format}
}

func constant(k kind, bits uint64) *value {
	if unused := 64 - 8*k.size(); k.isSigned() {
		bits = uint64(int64(bits<<unused) >> unused)
	} else {
		bits = bits << unused >> unused
	}
	return &value{op: opConstant, kind: k, bits: bits}
}

func integer(n int) *value { return constant(i64, uint64(n)) }

func truth(holds bool) *value {
	if holds {
		return constant(boolean, 1)
	}
	return constant(boolean, 0)
}

func offset(address *value, bytes int) *value {
	if bytes == 0 {
		return address
	}
	return &value{op: opOffset, kind: ptr, args: []*value{address}, bits: uint64(bytes)}
}
