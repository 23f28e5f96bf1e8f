package par

import (
	"math"
	"math/bits"

	"stride/runtime/internal/core"
)

// XorShift64 is a generator of random numbers, for one iteration at a time. It is quick, and no use for secrets.
type XorShift64 struct {
	state uint64
	// loan is 1 more than its place in a pool, or 0 if it has none.
	loan int
}

// NewXorShift64 is a generator that belongs to no pool, and draws what Kokkos's does from the same state.
// Like states begin with like numbers, so give iterations theirs from a [RandomPool].
func NewXorShift64(state uint64) XorShift64 { return XorShift64{state: state} }

// Uint64 draws 64 bits.
func (g *XorShift64) Uint64() uint64 {
	x := g.state
	if x == 0 { // which would stay 0
		x = 1318319
	}
	x ^= x >> 12
	x ^= x << 25
	x ^= x >> 27
	g.state = x
	return x*2685821657736338717 - 1
}

// below draws evenly from 0 up to n, by the high half of a product. It draws again where that would favour some results.
func (g *XorShift64) below(n uint64) uint64 {
	for {
		if high, low := bits.Mul64(g.Uint64(), n); low >= n || low >= -n%n {
			return high
		}
	}
}

// IntN draws evenly from 0 up to, but not including, n.
func (g *XorShift64) IntN(n int) int { return g.IntRange(0, n) }

// IntRange draws evenly from low up to, but not including, high.
func (g *XorShift64) IntRange(low, high int) int { return uniform(g, low, high) }

// Float64 draws evenly from 0 up to, but not including, 1.
func (g *XorShift64) Float64() float64 { return float64(g.Uint64()>>11) * 0x1p-53 }

// Float32 is Float64 in single precision.
func (g *XorShift64) Float32() float32 { return float32(g.Uint64()>>40) * 0x1p-24 }

// Float64Range draws evenly from low up to, but not including, high.
func (g *XorShift64) Float64Range(low, high float64) float64 { return uniform(g, low, high) }

// Normal draws from a normal distribution, by the polar method.
func (g *XorShift64) Normal(mean, deviation float64) float64 {
	for {
		x, y := 2*g.Float64()-1, 2*g.Float64()-1
		if square := x*x + y*y; square < 1 && square > 0 {
			return mean + deviation*x*math.Sqrt(-2*math.Log(square)/square)
		}
	}
}

func isFloat[T Real]() bool { return T(1)/2 != 0 }

func checkRange[T Real](low, high T) {
	if ordered := low < high; !ordered || isFloat[T]() && float64(high)-float64(low) > math.MaxFloat64 {
		core.Fail("cannot draw a random number from %v up to %v: the range must be finite, and not empty", low, high)
	}
}

func uniform[T Real](g *XorShift64, low, high T) T {
	if checkRange(low, high); !isFloat[T]() {
		return low + T(g.below(uint64(high)-uint64(low)))
	}
	for {
		if x := T(float64(low) + g.Float64()*(float64(high)-float64(low))); x < high { // rounding may reach it
			return x
		}
	}
}

// scramble turns numbers that are alike into numbers that are not, as SplitMix64 does.
func scramble(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// RandomPool lends generators to iterations: get one, draw from it, and free it. Copying the handle shares the pool.
type RandomPool struct {
	seed uint64
	// states has 0 for a generator that is yet to be seeded.
	states View1[uint64]
	slots  slots
	fills  View0[uint64]
}

// NewRandomPool has so many generators. [Auto] is one for each iteration that can run at one time.
func NewRandomPool(seed uint64, states int) RandomPool {
	const label = "par.RandomPool"
	states = slotCount("par.NewRandomPool", states)
	return RandomPool{scramble(seed), newSpaced[uint64](label, states), newSlots(label, states), NewView0[uint64](label+" fills", HostSpace)}
}

// Size is the number of generators.
func (p RandomPool) Size() int { return p.slots.size() }

// GetState lends whichever generator is free, so with several threads a run may not be repeatable. An iteration may hold one at a time.
func (p RandomPool) GetState() XorShift64 {
	index, ok := p.slots.wait()
	if !ok {
		core.Fail("par.RandomPool: all %d states are in use; an iteration must call FreeState before it gets another or ends", p.Size())
	}
	return p.lend(index)
}

// GetStateAt lends the generator with an index. If each iteration uses its own, every run on every space draws the same numbers.
func (p RandomPool) GetStateAt(index int) XorShift64 {
	if uint(index) >= uint(p.Size()) {
		core.Fail("par.RandomPool: there is no state %d, since the pool has %d", index, p.Size())
	}
	if !p.slots.claim(index) {
		core.Fail("par.RandomPool: state %d is in use; give each iteration its own, and call FreeState", index)
	}
	return p.lend(index)
}

func (p RandomPool) lend(index int) XorShift64 {
	state := p.states.At(index)
	if state == 0 {
		state = scramble(p.seed + uint64(index))
	}
	return XorShift64{state, index + 1}
}

// FreeState gives a generator back, so that its next user goes on from where it is.
func (p RandomPool) FreeState(g XorShift64) {
	if index := g.loan - 1; uint(index) < uint(p.Size()) {
		if p.states.Set(index, g.state); p.slots.give(index) {
			return
		}
	}
	core.Fail("par.RandomPool: FreeState was given a generator that is not on loan; was it freed twice?")
}

// FillRandom sets every element to a number drawn evenly from low up to, but not including, high.
// The numbers depend on the pool's seed and on how many Views it has filled, and not on the space or the layout.
func FillRandom[T Real, I Index](v WritableView[T, I], pool RandomPool, low, high T) {
	to := v.writable()
	if !to.IsAllocated() {
		core.Fail("par.FillRandom: cannot fill %v", to.memory)
	}
	checkRange(low, high)
	pool.slots.check()
	pool.fills.Set(pool.fills.At() + 1)
	stream := scramble(scramble(pool.seed) + pool.fills.At())
	forWhereReached(to.Space().AccessibleFromKernels(), "par.FillRandom", to.Size(), func(k int) {
		g := NewXorShift64(scramble(stream + uint64(k)))
		to.nth(k).Set(uniform(&g, low, high))
	})
}
