package core

import (
	"math/bits"
	"slices"
)

// A sortEntry is a key, and perhaps the index that it came from.
type sortEntry interface{ [1]uint64 | [2]uint64 }

const (
	// digitBitsMax keeps the places that one pass writes to within the cache.
	digitBitsMax = 11
	// insertionUpTo is the length up to which a pass costs more than it saves.
	insertionUpTo = 32
	// shareFrom is the length from which a pass is worth sharing among workers.
	shareFrom = 16 << 10
)

// radixSort sorts entries stably, leaving the result in spare if toSpare is set. It deals them into
// buckets by the highest bits in which their keys differ, and then sorts each bucket, which soon fits in the cache.
func radixSort[E sortEntry](entries, spare []E, toSpare bool, workers int) {
	result := entries
	if toSpare {
		result = spare
	}
	if len(entries) <= insertionUpTo {
		insertionSort(result, entries)
		return
	}
	if workers = min(workers, len(entries)); len(entries) < shareFrom {
		workers = 1
	}
	edges := scatter(entries, spare, workers)
	if edges == nil {
		copy(result, entries)
		return
	}

	// A bucket that would keep one worker busy for too long is shared by all.
	isLarge := func(bucket int) bool {
		return workers > 1 && edges[bucket+1]-edges[bucket] > max(shareFrom, len(entries)/workers/4)
	}
	sortBuckets := func(begin, end int, large bool, workers int) {
		for bucket := begin; bucket < end; bucket++ {
			if from, to := edges[bucket], edges[bucket+1]; from < to && isLarge(bucket) == large {
				radixSort(spare[from:to], entries[from:to], !toSpare, workers)
			}
		}
	}
	buckets := len(edges) - 1
	if workers == 1 {
		sortBuckets(0, buckets, false, 1)
		return
	}
	deal(Work{End: buckets, Chunk: 1}, true, func(_, begin, end int) { sortBuckets(begin, end, false, 1) })
	sortBuckets(0, buckets, true, workers)
}

// scatter deals entries into buckets, and returns their edges. If all keys are equal it does nothing, and returns nil.
func scatter[E sortEntry](entries, buckets []E, workers int) (edges []int) {
	inParts := func(work func(worker int, part []E)) {
		if workers == 1 {
			work(0, entries)
			return
		}
		divide(0, len(entries), true, func(worker, begin, end int) { work(worker, entries[begin:end]) })
	}
	bounds := make([]uint64, 2*workers)
	inParts(func(worker int, part []E) {
		low, high := part[0][0], part[0][0]
		for _, entry := range part {
			low, high = min(low, entry[0]), max(high, entry[0])
		}
		bounds[2*worker], bounds[2*worker+1] = low, high
	})
	low, width := slices.Min(bounds), slices.Max(bounds)-slices.Min(bounds)
	if width == 0 {
		return nil
	}
	shift := uint(max(0, bits.Len64(width)-min(digitBitsMax, bits.Len(uint(len(entries)))-1)))
	digits := int(width>>shift) + 1

	places := make([][]int, workers)
	inParts(func(worker int, part []E) {
		counts := make([]int, digits)
		for _, entry := range part {
			counts[(entry[0]-low)>>(shift&63)]++
		}
		places[worker] = counts
	})
	edges = make([]int, digits+1)
	for digit := range digits {
		next := edges[digit]
		for _, counts := range places {
			counts[digit], next = next, next+counts[digit]
		}
		edges[digit+1] = next
	}
	inParts(func(worker int, part []E) {
		next := places[worker]
		for _, entry := range part {
			digit := (entry[0] - low) >> (shift & 63)
			buckets[next[digit]] = entry
			next[digit]++
		}
	})
	return edges
}

// insertionSort leaves entries sorted in result, which may be the same slice.
func insertionSort[E sortEntry](result, entries []E) {
	for i, entry := range entries {
		for ; i > 0 && result[i-1][0] > entry[0]; i-- {
			result[i] = result[i-1]
		}
		result[i] = entry
	}
}
