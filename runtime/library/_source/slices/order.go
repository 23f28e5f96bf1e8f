package slices

import (
	"cmp"
	"iter"
)

// The native sorts do the work, so that equal elements end where Go puts them.

func sortInts(x []int)
func sortFloats(x []float64)
func sortStrings(x []string)
func sortSlice(x any, less func(i, j int) bool)
func sortSliceStable(x any, less func(i, j int) bool)

func Sort[S ~[]E, E cmp.Ordered](x S) {
	switch plain := any([]E(x)).(type) {
	case []int:
		sortInts(plain)
	case []float64:
		sortFloats(plain)
	case []string:
		sortStrings(plain)
	default:
		sortSlice(x, func(i, j int) bool { return cmp.Less(x[i], x[j]) })
	}
}

func SortFunc[S ~[]E, E any](x S, cmp func(a, b E) int) {
	sortSlice(x, func(i, j int) bool { return cmp(x[i], x[j]) < 0 })
}

func SortStableFunc[S ~[]E, E any](x S, cmp func(a, b E) int) {
	sortSliceStable(x, func(i, j int) bool { return cmp(x[i], x[j]) < 0 })
}

func IsSorted[S ~[]E, E cmp.Ordered](x S) bool { return IsSortedFunc(x, cmp.Compare[E]) }

func IsSortedFunc[S ~[]E, E any](x S, cmp func(a, b E) int) bool {
	last := len(x) - 1
	for last > 0 && cmp(x[last], x[last-1]) >= 0 {
		last--
	}
	return last <= 0
}

func Sorted[E cmp.Ordered](seq iter.Seq[E]) []E {
	all := Collect(seq)
	Sort(all)
	return all
}

func SortedFunc[E any](seq iter.Seq[E], cmp func(E, E) int) []E {
	all := Collect(seq)
	SortFunc(all, cmp)
	return all
}

func SortedStableFunc[E any](seq iter.Seq[E], cmp func(E, E) int) []E {
	all := Collect(seq)
	SortStableFunc(all, cmp)
	return all
}

func Reverse[S ~[]E, E any](s S) {
	for front := range len(s) / 2 {
		back := len(s) - 1 - front
		s[front], s[back] = s[back], s[front]
	}
}
