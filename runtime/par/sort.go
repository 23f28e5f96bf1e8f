package par

import "stride/runtime/internal/core"

// Sort puts a View's elements in ascending order, in parallel. NaNs come first, and -0 before 0.
// It needs up to 16 bytes of working memory for each element.
func Sort[T Real](v View1[T]) { sortKeys(v) }

// SortByKey sorts keys, and moves each of values with its key. Those with equal keys keep their order, which Kokkos does not promise.
// It panics unless the extents are equal.
func SortByKey[K Real, V any](keys View1[K], values View1[V]) { sortPairs(keys, values) }

func sortOnHost[T Real](keys View1[T]) { core.Sort(keys.handle(), isFloat[T](), isSigned[T]()) }

func sortPairsOnHost[K Real, V any](keys View1[K], values View1[V]) {
	core.SortByKey(keys.handle(), isFloat[K](), isSigned[K](), values.handle())
}

func isSigned[T Real]() bool {
	var zero T
	return zero-1 < 0
}
