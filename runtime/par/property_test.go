package par_test

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"stride/runtime/internal/core"
	"stride/runtime/par"
	"stride/runtime/protocol"
)

// check tries a property on the same cases every time, unless -rapid.seed chooses others.
func check(t *testing.T, property func(*rapid.T)) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		if err := seed.Value.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	configure(t, core.Config{})
	rapid.Check(t, func(t *rapid.T) {
		core.Configure(core.Config{Space: rapid.SampledFrom(protocol.CPUSpaces()).Draw(t, "space")})
		property(t)
	})
}

func eachIndex(extents [3]int, visit func(i, j, k int)) {
	for n := range extents[0] * extents[1] * extents[2] {
		visit(n/extents[2]/extents[1], n/extents[2]%extents[1], n%extents[2])
	}
}

// drawExtents now and then gives a View large enough for its copies to be shared among workers.
func drawExtents(t *rapid.T) (extents [3]int) {
	if rapid.IntRange(0, 9).Draw(t, "size") == 5 {
		return [3]int(rapid.Permutation([]int{4101, 2, 5}).Draw(t, "extents"))
	}
	return [3]int(rapid.SliceOfN(rapid.IntRange(0, 5), 3, 3).Draw(t, "extents"))
}

// A window is a View over a slice, and says independently where each element is in it.
type window[T any] struct {
	par.View3[T]
	place func(i, j, k int) int
}

// drawWindow is a block of a View that has any layout, and gaps if it has LayoutStride.
func drawWindow[T any](t *rapid.T, memory []T, extents [3]int) window[T] {
	layout := rapid.SampledFrom([]par.Layout{par.LayoutLeft, par.LayoutRight, par.LayoutStride}).Draw(t, "layout")
	order, slack := []int{0, 1, 2}, rapid.IntRange(0, rapid.IntRange(0, 1).Draw(t, "slack"))
	switch layout {
	case par.LayoutRight:
		slices.Reverse(order)
	case par.LayoutStride:
		order = rapid.Permutation(order).Draw(t, "order")
	}
	var begin, parent, stride [3]int
	step := 1
	for _, d := range order {
		begin[d] = slack.Draw(t, "before")
		parent[d] = begin[d] + extents[d] + slack.Draw(t, "after")
		if layout == par.LayoutStride {
			step += slack.Draw(t, "gap")
		}
		stride[d], step = step, step*parent[d]
	}
	option, first := par.Option(layout), rapid.IntRange(0, 3).Draw(t, "first")
	if layout == par.LayoutStride {
		option = par.Strides(stride[:]...)
	}
	pair := func(d int) par.Interval { return par.Pair(begin[d], begin[d]+extents[d]) }
	return window[T]{
		par.NewUnmanaged3(memory[first:], parent[0], parent[1], parent[2], option).Subview3(pair(0), pair(1), pair(2)),
		func(i, j, k int) int {
			return first + (begin[0]+i)*stride[0] + (begin[1]+j)*stride[1] + (begin[2]+k)*stride[2]
		},
	}
}

// numbered has room for any window of these extents.
func numbered[T any](extents [3]int, element func(n int) T) []T {
	memory := make([]T, 3+2*(extents[0]+3)*(extents[1]+3)*(extents[2]+3))
	for n := range memory {
		memory[n] = element(n)
	}
	return memory
}

func itself(n int) int { return n }

func TestASubviewHasTheElementsThatItSelects(t *testing.T) {
	check(t, func(t *rapid.T) {
		extents := drawExtents(t)
		parent := drawWindow(t, numbered(extents, itself), extents)
		var s [3]par.Selector
		var begin, count [3]int
		var kept []int
		for d, extent := range extents {
			switch kind := rapid.IntRange(0, 2).Draw(t, "kind"); {
			case kind == 0 && extent > 0:
				begin[d], count[d] = rapid.IntRange(0, extent-1).Draw(t, "index"), 1
				s[d] = begin[d]
				continue
			case kind == 1:
				begin[d] = rapid.IntRange(0, extent).Draw(t, "begin")
				count[d] = rapid.IntRange(0, extent-begin[d]).Draw(t, "count")
				s[d] = par.Pair(begin[d], begin[d]+count[d])
			default:
				s[d], count[d] = par.All, extent
			}
			kept = append(kept, d)
		}
		sub, at := subviewOf(parent.View3, len(kept), s)
		var places []int
		eachIndex(count, func(i, j, k int) {
			var index [3]int
			for r, d := range kept {
				index[r] = [3]int{i, j, k}[d]
			}
			places = append(places, parent.place(begin[0]+i, begin[1]+j, begin[2]+k))
			if got, want := at(index), places[len(places)-1]; got != want {
				t.Fatalf("%v at %v is element %d, want %d", sub, index, got, want)
			}
		})
		span := 0
		if len(places) > 0 {
			span = slices.Max(places) - slices.Min(places) + 1
		}
		if sub.Size() != len(places) || sub.Span() != span || sub.IsContiguous() != (span == len(places)) {
			t.Fatalf("%v has size %d, span %d and contiguity %v, but its elements are %v", sub, sub.Size(), sub.Span(), sub.IsContiguous(), places)
		}
		// Compiled kernels rely on this.
		if dense, has := map[par.Layout]int{par.LayoutLeft: 0, par.LayoutRight: len(kept) - 1}[sub.Layout()]; has && len(kept) > 0 && sub.Stride(dense) != 1 {
			t.Fatalf("%v has the stride %d along dimension %d", sub, sub.Stride(dense), dense)
		}
	})
}

type shaped interface {
	Size() int
	Span() int
	Stride(d int) int
	IsContiguous() bool
	Layout() par.Layout
}

func subviewOf(v par.View3[int], rank int, s [3]par.Selector) (shaped, func([3]int) int) {
	switch rank {
	case 0:
		sub := v.Subview0(s[0], s[1], s[2])
		return sub, func([3]int) int { return sub.At() }
	case 1:
		sub := v.Subview1(s[0], s[1], s[2])
		return sub, func(x [3]int) int { return sub.At(x[0]) }
	case 2:
		sub := v.Subview2(s[0], s[1], s[2])
		return sub, func(x [3]int) int { return sub.At(x[0], x[1]) }
	}
	sub := v.Subview3(s[0], s[1], s[2])
	return sub, func(x [3]int) int { return sub.At(x[0], x[1], x[2]) }
}

// These are all the selectors (Int, Pair or All) for which a subview of rank 4 keeps its layout in Kokkos 4.6.
func TestSubviewsHaveKokkossLayouts(t *testing.T) {
	for layout, keeping := range map[par.Layout]string{
		par.LayoutLeft:  "IIII PIII PIIP PIIA PIPI PIAI PPII PAII PAPI PAAI PAAP PAAA AIII AIIP AIIA AIPI AIAI APII AAII AAPI AAAI AAAP AAAA",
		par.LayoutRight: "IIII IIIP IIIA IIPP IIPA IIAP IIAA IPIP IPIA IPAA IAIP IAIA IAAA PIIP PIIA PAAA AIIP AIIA AAAA",
	} {
		v := par.NewView4[int]("v", 2, 2, 2, 2, layout)
		for n := range 81 {
			kinds, s := "", [4]par.Selector{}
			for d, power := range []int{27, 9, 3, 1} {
				kind := n / power % 3
				kinds, s[d] = kinds+"IPA"[kind:kind+1], []par.Selector{1, par.Pair(0, 2), par.All}[kind]
			}
			got := []func() shaped{
				func() shaped { return v.Subview4(s[0], s[1], s[2], s[3]) },
				func() shaped { return v.Subview3(s[0], s[1], s[2], s[3]) },
				func() shaped { return v.Subview2(s[0], s[1], s[2], s[3]) },
				func() shaped { return v.Subview1(s[0], s[1], s[2], s[3]) },
				func() shaped { return v.Subview0(s[0], s[1], s[2], s[3]) },
			}[strings.Count(kinds, "I")]().Layout()
			want := par.LayoutStride
			if strings.Contains(keeping, kinds) {
				want = layout
			}
			if got != want {
				t.Errorf("%s of %v has %v, want %v", kinds, layout, got, want)
			}
		}
	}
}

func TestACopyChangesItsDestinationAlone(t *testing.T) {
	t.Run("words", func(t *testing.T) { testCopies(t, itself) })
	t.Run("odd sizes", func(t *testing.T) {
		testCopies(t, func(n int) [5]uint8 { return [5]uint8{uint8(n), uint8(n >> 8), uint8(n >> 16), 1, uint8(n)} })
	})
}

func testCopies[T comparable](t *testing.T, element func(n int) T) {
	check(t, func(t *rapid.T) {
		extents := drawExtents(t)
		to := numbered(extents, element)
		from := to
		if !rapid.Bool().Draw(t, "one memory") {
			from = numbered(extents, func(n int) T { return element(^n) })
		}
		dst, src := drawWindow(t, to, extents), drawWindow(t, from, extents)
		want := slices.Clone(to)
		eachIndex(extents, func(i, j, k int) { want[dst.place(i, j, k)] = from[src.place(i, j, k)] })
		if par.DeepCopy(dst, src); !slices.Equal(to, want) {
			t.Fatalf("copying %v to %v went wrong", src, dst)
		}
		eachIndex(extents, func(i, j, k int) { want[dst.place(i, j, k)] = element(-7) })
		if par.Fill(dst, element(-7)); !slices.Equal(to, want) {
			t.Fatalf("filling %v went wrong", dst)
		}
	})
}

func TestConvertCopyConvertsEachElement(t *testing.T) {
	check(t, func(t *rapid.T) {
		extents := drawExtents(t)
		to := numbered(extents, func(int) float32 { return -1 })
		dst, src := drawWindow(t, to, extents), drawWindow(t, numbered(extents, itself), extents)
		want := slices.Clone(to)
		eachIndex(extents, func(i, j, k int) { want[dst.place(i, j, k)] = float32(src.place(i, j, k)) })
		if par.ConvertCopy(dst, src); !slices.Equal(to, want) {
			t.Fatalf("converting %v to %v went wrong", src, dst)
		}
	})
}

func TestResizeKeepsTheCommonBlock(t *testing.T) {
	check(t, func(t *rapid.T) {
		before, after := drawExtents(t), drawExtents(t)
		v := par.NewView3[int]("v", before[0], before[1], before[2], rapid.SampledFrom([]par.Layout{par.LayoutLeft, par.LayoutRight}).Draw(t, "layout"))
		eachIndex(before, func(i, j, k int) { v.Set(i, j, k, 1+i+j<<16+k<<32) })
		v.Resize(after[0], after[1], after[2])
		eachIndex(after, func(i, j, k int) {
			want := 0
			if i < before[0] && j < before[1] && k < before[2] {
				want = 1 + i + j<<16 + k<<32
			}
			if got := v.At(i, j, k); got != want {
				t.Fatalf("%v at %d, %d, %d is %d, want %d", v, i, j, k, got, want)
			}
		})
	})
}
