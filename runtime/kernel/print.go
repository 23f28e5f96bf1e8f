package kernel

import (
	"fmt"
	"go/token"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"stride/runtime/internal/layout"
)

// A printer writes a graph as the body of a C function.
type printer struct {
	*builder
	routine      *Routine
	code         strings.Builder
	declarations strings.Builder
	scalars      [ptr + 1][]string
	names        int
	labels       map[*block]int
	siteNumbers  map[*Site]int
	polls        map[*block]*Site
	// resumes names, for the header of a loop that has two copies, the flag that says it has another stretch to run.
	resumes         map[*block]string
	inUncheckedCopy bool
	// widen makes 64 bits of a position, in the present block.
	widen string
}

func (b *builder) print() *Routine {
	routine := &Routine{Words: b.outputWords, Needs: b.needs, hasTeams: b.hasTeams}
	p := newPrinter(b, routine)
	if b.region == nil {
		p.liftShapes()
	}
	routine.body = p.body()
	b.printProcedures(routine)
	return routine
}

func newPrinter(b *builder, routine *Routine) *printer {
	return &printer{
		builder: b, routine: routine,
		labels: map[*block]int{}, siteNumbers: map[*Site]int{}, polls: map[*block]*Site{}, resumes: map[*block]string{},
	}
}

func (p *printer) body() string {
	var printed []*block
	for _, block := range p.graph.Order {
		if !p.isPassage(block) {
			p.labels[block] = len(printed)
			printed = append(printed, block)
		}
	}
	// A dynamic schedule calls a kernel for chunk after chunk, and each may be too short to poll.
	if first := slices.IndexFunc(printed, p.graph.ClosesCycle); p.region == nil && first >= 0 {
		p.line("%s", p.poll(printed[first]))
	}
	for _, block := range printed {
		p.block(block)
	}
	for k, names := range p.scalars {
		for line := range slices.Chunk(names, 16) {
			fmt.Fprintf(&p.declarations, "\t%v %s;\n", kind(k), strings.Join(line, ", "))
		}
	}
	return p.declarations.String() + p.code.String()
}

// isPassage reports whether a block only leads to the next, so that it need not be written.
func (p *printer) isPassage(b *block) bool {
	return len(b.preds) == 1 && len(b.succs) == 1 && len(b.values) == 0
}

func (p *printer) line(format string, args ...any) { fmt.Fprintf(&p.code, "\t"+format+"\n", args...) }

func (p *printer) newName(prefix string) string {
	p.names++
	return fmt.Sprint(prefix, p.names)
}

func (p *printer) newScalar(k kind, prefix string) string {
	name := p.newName(prefix)
	p.scalars[k] = append(p.scalars[k], name)
	return name
}

// ref is a C expression for a value, which binds as tightly as a name.
func (p *printer) ref(v *value) string {
	switch v = v.checked(); v.op {
	case opConstant:
		return literal(v)
	case opParameter:
		return v.text
	case opOffset:
		return fmt.Sprintf("(%s + %d)", p.ref(v.args[0]), v.bits)
	case opElement:
		if v.inView && p.onGPU() && !p.inUncheckedCopy { // where a pointer that steps along is quicker still
			return fmt.Sprintf("(%s + %s(%s) * %d)", p.ref(v.args[0]), p.widen, p.position(v.args[1], 0), v.bits)
		}
		return fmt.Sprintf("(%s + %s * %d)", p.ref(v.args[0]), p.ref(v.args[1]), v.bits)
	}
	if v.name == "" && v.op == opVariable {
		v.name = p.declare(v.variable)
	} else if v.name == "" {
		v.name = p.newScalar(v.kind, "v")
	}
	return v.name
}

func literal(v *value) string {
	switch v.kind {
	case f32:
		return fmt.Sprintf("(%xf)", math.Float32frombits(uint32(v.bits)))
	case f64:
		return fmt.Sprintf("(%x)", math.Float64frombits(v.bits))
	case i64:
		if n := int64(v.bits); n != math.MinInt64 {
			return fmt.Sprintf("(%dL)", n)
		}
	}
	return fmt.Sprintf("((%v)%#xUL)", v.kind, v.bits)
}

// declare gives a variable room on the stack, or among the arguments.
func (p *printer) declare(v *variable) string {
	if v.place == nil {
		name := p.newName("local")
		fmt.Fprintf(&p.declarations, "\tLOCAL(%s, %d);\n", name, max(1, layout.Size(v.typ)))
		return name
	}
	name, input := p.newName("input"), Input{Place: v.place, Word: p.routine.Words}
	v.word = input.Word
	if input.Copied = p.region == nil; input.Copied {
		input.Size = layout.Size(v.typ)
		p.routine.Words += wordsFor(input.Size)
		fmt.Fprintf(&p.declarations, "\tptr %s = (ptr)&arguments[%d];\n", name, input.Word)
	} else {
		p.routine.Words++
		fmt.Fprintf(&p.declarations, "\tptr %s = (ptr)arguments[%d];\n", name, input.Word)
	}
	p.routine.Inputs = append(p.routine.Inputs, input)
	if p.onGPU() {
		p.routine.noteViews(v.typ, input.Word*layout.Word)
	}
	return name
}

// wrapping is integer arithmetic that wraps around. NVRTC has no -fwrapv, so a GPU does it unsigned.
func (p *printer) wrapping(k kind, x string, operator token.Token, y string) string {
	if !p.onGPU() {
		return fmt.Sprintf("(%s %v %s)", x, operator, y)
	}
	unsigned := u32
	if k.size() == 8 {
		unsigned = u64
	}
	return fmt.Sprintf("(%v)((%v)%s %v (%[2]v)%[5]s)", k, unsigned, x, operator, y)
}

func (p *printer) expand(v *value) string {
	if p.onGPU() && v.op == opExpression && v.kind.isInteger() && slices.Contains([]token.Token{token.ADD, token.SUB, token.MUL}, v.operator) {
		return p.wrapping(v.kind, p.ref(v.args[0]), v.operator, p.ref(v.args[1]))
	}
	if p.onGPU() && v.kind.isFloat() && v.operator == token.QUO && (v.args[1].op != opConstant || v.args[1].bits == 0) {
		return fmt.Sprintf("divide(%s, %s)", p.ref(v.args[0]), p.ref(v.args[1]))
	}
	return os.Expand(v.text, func(digit string) string {
		i, _ := strconv.Atoi(digit) // the texts are ours
		return p.ref(v.args[i])
	})
}

func (p *printer) siteNumber(site *Site, at where) int {
	if p.siteNumbers[site] == 0 {
		site.Trace = at.trace()
		p.routine.Sites = append(p.routine.Sites, *site)
		p.siteNumbers[site] = len(p.routine.Sites)
	}
	return p.siteNumbers[site]
}

// report is the statements that leave a value's arguments in the frame.
func (p *printer) report(v *value) string {
	var text strings.Builder
	p.routine.operands = max(p.routine.operands, len(v.args))
	for i, arg := range v.args {
		form := "OPERAND(%d, %s); "
		if arg.kind.isFloat() {
			form = "OPERAND(%d, f64_bits(%s)); "
		}
		fmt.Fprintf(&text, form, i, p.ref(arg))
	}
	return text.String()
}

func (p *printer) statement(v *value) {
	if p.onGPU() {
		p.guard(v)
	}
	switch v.op {
	case opExpression, opAtomic, opExchange, opSync, opNote:
		if v.kind == void {
			p.line("%s;", p.expand(v))
		} else {
			p.line("%s = %s;", p.ref(v), p.expand(v))
		}
	case opLoad:
		stored := v.kind
		if stored == boolean { // recycled scratch may hold any byte, and C trusts a bool to be 0 or 1
			stored = u8
		}
		p.line("%s = *(%v *)%s;", p.ref(v), stored, p.ref(v.args[0]))
	case opStore:
		p.line("*(%v *)%s = %s;", v.leaf.kind, p.ref(v.args[0]), p.ref(v.args[1]))
	case opZero:
		p.line("ZERO(%s, 0, %s);", p.ref(v.args[0]), p.ref(v.args[1]))
	case opCopy:
		if v.bits == 0 {
			p.line("MOVE(%s, %s, %s);", p.ref(v.args[0]), p.ref(v.args[1]), p.ref(v.args[2]))
		} else {
			p.line("COPY(u%d, %s, %s, %s);", 8*v.bits, p.ref(v.args[0]), p.ref(v.args[1]), p.ref(v.args[2]))
		}
	case opCheck:
		p.line("if (RARELY(%s)) { %sreturn %d; }", p.expand(v), p.report(v), p.siteNumber(v.site, v.where))
	case opCall:
		p.callStatement(v)
	case opPrint:
		p.line("%sPRINT(%d, %d);", p.report(v), p.siteNumber(v.site, v.where), len(v.args))
	}
}

func (p *printer) block(b *block) {
	fmt.Fprintf(&p.code, "B%d:\n", p.labels[b])
	if p.onGPU() {
		p.widen = p.widening(b)
	}
	if p.graph.ClosesCycle(b) {
		var counted *countedLoop
		if loop := p.graph.LoopOf(b); loop != nil && loop.Header == b {
			counted = p.analyseLoop(loop)
		}
		if counted == nil || !counted.isBrief() {
			if counted != nil && counted.gains() {
				p.uncheckedCopy(counted)
			} else {
				p.line("%s", p.poll(b))
			}
		}
	}
	p.statements(b.values)
	p.terminator(b, nil)
}

func (p *printer) poll(header *block) string {
	if p.polls[header] == nil {
		p.polls[header] = new(Site)
	}
	return fmt.Sprintf("POLL(%d);", p.siteNumber(p.polls[header], header.where))
}

// terminator ends a block. Jumps inside the unchecked loop, if there is one, stay in its unchecked copy.
func (p *printer) terminator(b *block, unchecked *countedLoop) {
	switch {
	case b.stop != nil:
		p.line("return %d;", p.siteNumber(b.stop, b.stoppedAt))
	case len(b.succs) == 0:
		p.line("return 0;")
	case b.cond == nil:
		p.line("%s", p.jump(b, b.succs[0], unchecked))
	default:
		p.line("if (%s) { %s }", p.ref(b.cond), p.jump(b, b.succs[0], unchecked))
		p.line("%s", p.jump(b, b.succs[1], unchecked))
	}
}

// jump is the statements that set the phis of a block, all at once, and go there.
func (p *printer) jump(from, to *block, unchecked *countedLoop) string {
	for p.isPassage(to) {
		from, to = to, to.succs[0]
	}
	var saves, moves strings.Builder
	edge := slices.Index(to.preds, from)
	for _, phi := range to.phis {
		arg := phi.args[edge].checked()
		if arg == phi {
			continue
		}
		source := p.ref(arg)
		if arg.op == opPhi || arg.op == opOffset || arg.op == opElement {
			saved := p.newScalar(phi.kind, "t")
			fmt.Fprintf(&saves, "%s = %s; ", saved, source)
			source = saved
		}
		fmt.Fprintf(&moves, "%s = %s; ", p.ref(phi), source)
	}
	transfer := fmt.Sprintf("goto B%d;", p.labels[to])
	if unchecked != nil && unchecked.Contains(to) {
		transfer = fmt.Sprintf("goto U%d;", p.labels[to])
	} else if more := p.resumes[to]; more != "" && p.graph.Dominates(to, from) {
		transfer = fmt.Sprintf("%s if (%s) %s goto C%d;", p.poll(to), more, transfer, p.labels[to])
	}
	return saves.String() + moves.String() + transfer
}
