package core

import (
	"encoding/binary"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"
	"time"
	"unsafe"

	"stride/runtime/protocol"
)

// sitting is the case that an exercise's driver is working on.
var sitting struct {
	protocol.Case
	random     *rand.Rand
	inputBytes int64
	called     time.Time
}

// Numeric describes the type of a View's elements.
type Numeric struct{ Float, Signed bool }

// CaseCount is the number of cases of the exam being run.
func CaseCount() int { return len(config.Cases) }

// BeginCase starts a case and describes it. Its inputs do not depend on which cases ran before.
func BeginCase(index int) (shape []int, layout Layout, variant string) {
	sitting.Case, sitting.inputBytes = config.Cases[index], 0
	sitting.random = stream(sitting.Name)
	record(protocol.Record{Kind: protocol.CaseBegun})
	layout = DefaultLayout(Default)
	for _, named := range []Layout{Right, Left} {
		if named.String() == sitting.Layout {
			layout = named
		}
	}
	return slices.Clone(sitting.Shape), layout, sitting.Variant
}

// EndCase says that the case has recorded all that it has to.
func EndCase() { record(protocol.Record{Kind: protocol.CaseEnded}) }

// NameView tells the grader by which name its checks know a View.
func NameView(name string, h Handle) {
	if memory := h.Header().Memory; memory != nil {
		record(protocol.Record{Kind: protocol.Named, Name: name, View: memory.id})
	}
}

// BeginCall starts the clock of a call of the answer.
func BeginCall() {
	if sitting.ExactPeak {
		// An answer that makes more Views than this has them counted as if all were alive.
		collectionsLeft := 32
		config.BeforeAllocation = func(string, int64) {
			if collectionsLeft--; collectionsLeft >= 0 {
				Collect()
			}
		}
	}
	record(protocol.Record{Kind: protocol.Called, InputBytes: sitting.inputBytes, Interpreted: sitting.Timed && !Compiled()})
	sitting.called = time.Now()
}

// EndCall stops it. Unlike a Timer's, this clock never stands still, so no work can hide in a pause.
func EndCall() {
	seconds := time.Since(sitting.called).Seconds()
	if sitting.ExactPeak {
		config.BeforeAllocation = nil
	}
	record(protocol.Record{Kind: protocol.Returned, Seconds: seconds})
}

func record(r protocol.Record) {
	r.Case = sitting.Name
	Report(protocol.Report{Record: &r}, r.Case+": "+string(r.Kind)+" "+r.Name)
}

// stream is cryptographic, so that an answer cannot work out the seed, or the next inputs, from those that it is given.
func stream(name string) *rand.Rand {
	hash := fnv.New128a()
	hash.Write([]byte(name))
	return rand.New(rand.NewChaCha8([32]byte(hash.Sum(binary.LittleEndian.AppendUint64(make([]byte, 8), config.Seed)))))
}

// DrawReal returns the case's next number in [low, high).
func DrawReal(low, high float64) float64 { return low + (high-low)*sitting.random.Float64() }

// Draw fills a View of the host's with the case's next numbers. Integers are rounded down.
func Draw(h Handle, number Numeric, low, high float64) {
	sitting.inputBytes += int64(h.Size() * h.ElementSize)
	eachAddress(h, func(at unsafe.Pointer) {
		switch value := DrawReal(low, high); {
		case number.Float && h.ElementSize == 4:
			*(*float32)(at) = float32(value)
		case number.Float:
			*(*float64)(at) = value
		default:
			var word [8]byte
			binary.LittleEndian.PutUint64(word[:], uint64(int64(math.Floor(value))))
			copy(unsafe.Slice((*byte)(at), h.ElementSize), word[:])
		}
	})
}

// Junk is what outputs hold before the call.
func Junk(number Numeric) float64 {
	if number.Float {
		return protocol.JunkReal
	}
	return protocol.JunkInteger
}

// RecordView hands the grader the elements of a View of the host's: an output, or else an input that must be as it was.
func RecordView(name string, h Handle, number Numeric, output bool) {
	r := protocol.Record{Kind: protocol.Kept, Name: name, Element: protocol.Integer, Shape: slices.Clone(h.Extents())}
	if output {
		r.Kind = protocol.Produced
	}
	if number.Float {
		r.Element = map[int]protocol.Element{4: protocol.Single, 8: protocol.Double}[h.ElementSize]
	}
	if h.Size() > protocol.MaxRecordElements {
		r.Block = 1 + h.Size()/digestWords
		r.Words = digest(h, number, r.Block, stream(sitting.Name+"/"+name))
	} else {
		r.Words = make([]byte, 0, 8*h.Size())
		eachAddress(h, func(at unsafe.Pointer) {
			r.Words = binary.LittleEndian.AppendUint64(r.Words, word(at, h.ElementSize, number))
		})
	}
	record(r)
}

// RecordNumber is RecordView for a lone output.
func RecordNumber(name string, at unsafe.Pointer, size int, number Numeric) {
	RecordView(name, Handle{View: unsafe.Pointer(&Header{Data: at}), ElementSize: size}, number, true)
}

const digestWords = 8192

// digest has weights that the answer cannot know, so that errors cannot be made to cancel.
func digest(h Handle, number Numeric, block int, weights *rand.Rand) (words []byte) {
	sums, seen := make([]uint64, (h.Size()+block-1)/block), 0
	eachAddress(h, func(at unsafe.Pointer) {
		sum, value := &sums[seen/block], word(at, h.ElementSize, number)
		if seen++; number.Float {
			*sum = math.Float64bits(math.Float64frombits(*sum) + math.Float64frombits(value)*(0.5+weights.Float64()))
		} else {
			*sum += value * (weights.Uint64() | 1)
		}
	})
	for _, sum := range sums {
		words = binary.LittleEndian.AppendUint64(words, sum)
	}
	return words
}

// word widens an element to the bits of a float64 or an int64.
func word(at unsafe.Pointer, size int, number Numeric) uint64 {
	if number.Float && size == 4 {
		return math.Float64bits(float64(*(*float32)(at)))
	}
	var bytes [8]byte
	copy(bytes[:], unsafe.Slice((*byte)(at), size))
	bits, spare := binary.LittleEndian.Uint64(bytes[:]), 64-8*size
	if number.Signed {
		return uint64(int64(bits<<spare) >> spare)
	}
	return bits
}

// eachAddress visits the elements in LayoutRight's order, whatever their layout.
func eachAddress(h Handle, visit func(unsafe.Pointer)) {
	extents, strides := h.Extents(), h.Strides()
	var walk func(d, offset int)
	walk = func(d, offset int) {
		if d == h.Rank {
			visit(unsafe.Add(h.Header().Data, offset*h.ElementSize))
			return
		}
		for i := range extents[d] {
			walk(d+1, offset+i*strides[d])
		}
	}
	walk(0, 0)
}
