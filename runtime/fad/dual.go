package fad

import (
	"unsafe"

	"stride/runtime/internal/core"
	"stride/runtime/par"
)

// Dual is a handle to a dual number whose count of partials was chosen at run time.
// Go's = makes another handle to the same number, and [Assign] copies the number.
type Dual struct{ slots par.View1[float64] }

// NewDual allocates a dual number that is zero. Its options are those of a View.
func NewDual(label string, partials int, options ...par.Option) Dual {
	return Dual{par.NewView1[float64](label, slotsFor(label, partials), arrange(partials, options)...)}
}

// Over treats a View as a dual number: its partials, and then its value.
func Over(storage par.View1[float64]) Dual {
	checkHidden(memoryOf(storage), storage.Extent(0))
	return Dual{storage}
}

// memoryOf is how a message in a kernel can name a View. Every View begins with a header.
func memoryOf[V any](view V) *core.Allocation { return (*core.Header)(unsafe.Pointer(&view)).Memory }

// Storage is the partials, and then the value.
func (d Dual) Storage() par.View1[float64] { return d.slots }

// Partials is the count of partials.
func (d Dual) Partials() int { return d.slots.Extent(0) - 1 }

// Value is the number without its partials.
func (d Dual) Value() float64 { return d.slots.At(d.Partials()) }

// SetValue changes the value, and not the partials.
func (d Dual) SetValue(value float64) { d.slots.Set(d.Partials(), value) }

// Partial is the derivative with respect to input k, counted from 0.
func (d Dual) Partial(k int) float64 { return d.slots.At(d.shape().checkPartial(k)) }

// SetPartial changes one partial.
func (d Dual) SetPartial(k int, partial float64) { d.slots.Set(d.shape().checkPartial(k), partial) }

// String gives the value and the partials, as in 9 [6 0].
func (d Dual) String() string { return describe(d, d.Partials()) }

func describe[E Expr](e E, partials int) string {
	text := core.Number(e.Value()) + " ["
	for k := range partials {
		if k > 0 {
			text += " "
		}
		text += core.Number(e.partial(k))
	}
	return text + "]"
}

func (d Dual) partial(k int) float64             { return d.slots.At(k) }
func (d Dual) setPartial(k int, partial float64) { d.slots.Set(k, partial) }
func (d Dual) constant() bool                    { return false }
func (d Dual) verify(to shape)                   { to.accept(d.shape()) }
func (d Dual) lanes() (par.Team, bool)           { return par.Team{}, false }
func (d Dual) shape() shape                      { return shape{partials: d.Partials(), memory: memoryOf(d.slots)} }

// Spread is a [Dual] that all the lanes of one thread of a team assign to together, each some of the partials.
// Only a target need be spread: the operands follow it.
type Spread struct {
	Dual
	team par.Team
}

// Spread shares out the partials among this thread's lanes. Use the result outside any ThreadVectorRange.
func (d Dual) Spread(team par.Team) Spread { return Spread{d, team} }

func (s Spread) lanes() (par.Team, bool) { return s.team, true }
