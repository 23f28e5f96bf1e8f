//go:build stride_gpu

package par

import "stride/runtime/internal/core"

func sortKeys[T Real](keys View1[T]) {
	if keys.Space() != DeviceSpace || !keys.IsAllocated() {
		sortOnHost(keys)
		return
	}
	mergeSort("par.Sort", keys, NewView1[struct{}]("par.Sort", keys.Size()))
}

func sortPairs[K Real, V any](keys View1[K], values View1[V]) {
	if keys.Space() != DeviceSpace && values.Space() != DeviceSpace {
		sortPairsOnHost(keys, values)
		return
	}
	core.CheckCopy("par.SortByKey", keys.handle(), values.handle(), false)
	mergeSort("par.SortByKey", keys, values)
}

// sortsBefore puts NaNs first, and -0 before 0.
func sortsBefore[T Real](a, b T) bool {
	if !isFloat[T]() {
		return a < b
	}
	negative := func(x float64) bool { return 1/x < 0 }
	isNaN := func(x T) bool { return !(x <= 0 || x > 0) }
	return a < b || isNaN(a) && !isNaN(b) || a == b && negative(float64(a)) && !negative(float64(b))
}

// mergeSort is stable. In each pass, an iteration finds where a few neighbours of the output come from, and merges those.
func mergeSort[K Real, V any](label string, keys View1[K], values View1[V]) {
	const few = 8
	count := keys.Size()
	from, fromValues := keys, values
	to, toValues := NewView1[K](label, count, WithoutInitializing), NewView1[V](label+" values", count, WithoutInitializing)
	for run := 1; run < count; run *= 2 {
		each := min(few, 2*run)
		For(label, (count+each-1)/each, func(part int) {
			first := part * each
			left := first &^ (2*run - 1)
			right, end := min(count, left+run), min(count, left+2*run)
			// So many of the outputs before the first come from the left run.
			low, high := max(0, first-left-(end-right)), min(first, right)-left
			for low < high {
				if middle := (low + high) / 2; sortsBefore(from.At(right+first-left-middle-1), from.At(left+middle)) {
					high = middle
				} else {
					low = middle + 1
				}
			}
			i, j := left+low, right+first-left-low
			for k := first; k < min(count, first+each); k++ {
				next := i
				if i == right || j < end && sortsBefore(from.At(j), from.At(i)) {
					next, j = j, j+1
				} else {
					i++
				}
				to.Set(k, from.At(next))
				toValues.Set(k, fromValues.At(next))
			}
		})
		from, fromValues, to, toValues = to, toValues, from, fromValues
	}
	DeepCopy(keys, from)
	DeepCopy(values, fromValues)
}
