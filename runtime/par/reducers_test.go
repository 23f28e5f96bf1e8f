package par_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"stride/runtime/par"
)

// fold reduces or scans by the reducer's own Join, so that it tests the identity and the joining of workers' shares.
func fold[T comparable](t *rapid.T, name string, policy par.Policy[int], reducer par.Reducer[T], contribution func(i int) T, want T) {
	body := func(i int, update *T) { *update = reducer.Join(*update, contribution(i)) }
	reduced := par.ReduceWith(name, policy, reducer, body)
	scanned := par.ScanWith(name, policy, reducer, func(i int, update *T, _ bool) { body(i, update) })
	array := par.ReduceArray(name, policy, reducer, 2, func(i int, update par.View1[T]) { update.Set(1, reducer.Join(update.At(1), contribution(i))) })
	if reduced != want || scanned != want || array[0] != reducer.Identity || array[1] != want {
		t.Fatalf("%s gave %v, %v by a scan and %v in an array, want %v", name, reduced, scanned, array, want)
	}
}

func TestReducersAgreeWithALoop(t *testing.T) {
	type found = par.ValLoc[int8]
	check(t, func(t *rapid.T) {
		xs := rapid.SliceOfN(rapid.OneOf(rapid.Int8Range(-2, 2), rapid.Int8()), 1, 40).Draw(t, "xs")
		policy := par.Range(0, len(xs))
		if chunk := rapid.IntRange(0, 5).Draw(t, "chunk"); chunk > 0 {
			policy = policy.Schedule(par.Dynamic).ChunkSize(chunk)
		}
		sum, product, and, or := int8(0), int8(1), int8(-1), int8(0)
		least, greatest, lastGreatest := slices.Min(xs), slices.Max(xs), 0
		for i, x := range xs {
			if sum, product, and, or = sum+x, product*x, and&x, or|x; x == greatest {
				lastGreatest = i
			}
		}
		lowest, highest := found{least, slices.Index(xs, least)}, found{greatest, slices.Index(xs, greatest)}
		value := func(i int) int8 { return xs[i] }
		located := func(i int) found { return found{xs[i], i} }
		twice := func(i int) par.Extremes[found] { return par.Extremes[found]{located(i), located(i)} }
		positive := func(i int) bool { return xs[i] > 0 }
		fold(t, "Sum", policy, par.Sum[int8](), value, sum)
		fold(t, "Prod", policy, par.Prod[int8](), value, product)
		fold(t, "Min", policy, par.Min[int8](), value, least)
		fold(t, "Max", policy, par.Max[int8](), value, greatest)
		fold(t, "BAnd", policy, par.BAnd[int8](), value, and)
		fold(t, "BOr", policy, par.BOr[int8](), value, or)
		fold(t, "LAnd", policy, par.LAnd(), positive, least > 0)
		fold(t, "LOr", policy, par.LOr(), positive, greatest > 0)
		fold(t, "FirstLoc", policy, par.FirstLoc(), itself, 0)
		fold(t, "LastLoc", policy, par.LastLoc(), itself, len(xs)-1)
		fold(t, "MinLoc", policy, par.MinLoc[int8](), located, lowest)
		fold(t, "MaxLoc", policy, par.MaxLoc[int8](), located, highest)
		fold(t, "MinMax", policy, par.MinMax[int8](), func(i int) par.Extremes[int8] { return par.Extremes[int8]{xs[i], xs[i]} }, par.Extremes[int8]{least, greatest})
		fold(t, "MinMaxLoc", policy, par.MinMaxLoc[int8](), twice, par.Extremes[found]{lowest, highest})
		fold(t, "MinMaxFirstLastLoc", policy, par.MinMaxFirstLastLoc[int8](), twice, par.Extremes[found]{lowest, found{greatest, lastGreatest}})
	})
}

func TestIdentitiesAreTheTypesFiniteExtremes(t *testing.T) {
	got := fmt.Sprint(par.MinMax[float64]().Identity, par.MinMax[float32]().Identity, par.MinMax[int]().Identity, par.MinMax[uint16]().Identity)
	want := fmt.Sprintf("{%v %v} {%v %v} {%d %d} {65535 0}",
		math.MaxFloat64, -math.MaxFloat64, float32(math.MaxFloat32), float32(-math.MaxFloat32), math.MaxInt, math.MinInt)
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAnMDRangeVisitsEachIndexOnce(t *testing.T) {
	check(t, func(t *rapid.T) {
		draw := func(name string, low, high int) [3]int {
			return [3]int(rapid.SliceOfN(rapid.IntRange(low, high), 3, 3).Draw(t, name))
		}
		begin, extents, tile, orders := draw("begin", -3, 3), draw("extents", 0, 7), draw("tile", 1, 8), draw("orders", 0, 1)
		policy := par.MDRange(begin, [3]int{begin[0] + extents[0], begin[1] + extents[1], begin[2] + extents[2]}).
			Tiles(tile[:]...).Order(par.Iterate(orders[0]), par.Iterate(orders[1])).Schedule(par.Schedule(orders[2]))
		visits := par.NewView3[int]("visits", extents[0], extents[1], extents[2])
		par.For("visit", policy, func(x [3]int) { par.AtomicAdd(visits.Element(x[0]-begin[0], x[1]-begin[1], x[2]-begin[2]), 1) })
		eachIndex(extents, func(i, j, k int) {
			if count := visits.At(i, j, k); count != 1 {
				t.Fatalf("%d, %d, %d had %d visits", i, j, k, count)
			}
		})
	})
}
