package interp

import "golang.org/x/tools/go/ssa"

// yaegi takes some tens of nanoseconds for a line, and ten times that to call the host. So a function is
// lowered to a second form too, in which arithmetic and jumps are steps like the rest, and takes to it once it is
// warm. Both forms use the same registers, so a call can change over at a loop's header. The library's
// functions are warm from the start, which spares every run the time that yaegi takes to read them.

// warmAfter is the number of calls and loop turns after which a function leaves yaegi.
const warmAfter = 200

// A strand is a run of steps, and the way on from there.
type strand struct {
	header *header // set if a loop begins with it
	steps  []step
	// test chooses between onward and otherwise, if there is a choice. A nil strand returns.
	test              func(*frame) bool
	onward, otherwise *strand
}

// warms counts a call or a turn, and reports whether yaegi has had enough of them.
func (b *body) warms() bool {
	b.uses++
	return b.isWarm()
}

func (b *body) isWarm() bool { return b.instantiate == nil || b.uses > warmAfter }

// follow runs strands until the function returns or panics.
func (f *frame) follow(s *strand) {
	m := f.body.machine
	defer func() {
		if s != nil {
			f.thrown = m.catch(recover())
		}
	}()
	for s != nil {
		if s.header != nil {
			if exit := s.header.turn(f); exit != nil {
				s = exit
				continue
			}
		}
		m.work += len(s.steps) + 1
		for _, step := range s.steps {
			f.pos = step.pos
			step.run(f)
		}
		if s.test == nil || s.test(f) {
			s = s.onward
		} else {
			s = s.otherwise
		}
	}
}

// host adds a step to both forms.
func (l *lowering) host(run func(f *frame)) {
	l.whileCold(run)
	l.onceWarm(run)
}

func (l *lowering) whileCold(run func(f *frame)) { l.pending = append(l.pending, step{l.pos, run}) }

func (l *lowering) onceWarm(run func(f *frame)) {
	l.strand.steps = append(l.strand.steps, step{l.pos, run})
}

// branch lowers an If. Its edges have strands of their own, for their phis.
func (l *lowering) branch(instr *ssa.If) {
	from, block := l.strand, instr.Block()
	if cond := l.reg(instr.Cond); from.test == nil {
		from.test = func(f *frame) bool { return *reg[bool](f, cond) }
	}
	edge := func(to *ssa.BasicBlock) *strand {
		l.strand = new(strand)
		if l.edge(block, to); len(l.strand.steps) == 0 {
			return l.strand.onward
		}
		return l.strand
	}
	l.statement("if %s {", l.scalar(instr.Cond))
	from.onward = edge(block.Succs[0])
	l.statement("}")
	from.otherwise = edge(block.Succs[1])
}
