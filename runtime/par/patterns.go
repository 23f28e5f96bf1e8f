package par

import "stride/runtime/internal/core"

// For calls body once for each iteration of a policy, in parallel. The label names the kernel to tools.
// It may return before the kernel has ended.
func For[I any, P int | Policy[I]](label string, policy P, body func(i I)) {
	var p core.Policy
	prepare[I](&p, label, policy)
	core.Launch(core.For, label, p.Work, func(worker, begin, end int) { run(&p, worker, begin, end, body) })
}

// Reduce calls body once for each iteration, in parallel, and returns the sum of
// what they add to *update. The order of the additions is not fixed.
func Reduce[I any, T Number, P int | Policy[I]](label string, policy P, body func(i I, update *T)) T {
	return addUp(accumulate(label, policy, make([]T, core.Concurrency()), body))
}

func addUp[T Number](partials []T) (sum T) {
	for _, partial := range partials {
		sum += partial
	}
	return sum
}

// accumulate gives each worker a running value, which begins and ends in partials.
func accumulate[I, T any, P int | Policy[I]](label string, policy P, partials []T, body func(I, *T)) []T {
	var p core.Policy
	prepare[I](&p, label, policy)
	core.Launch(core.Reduce, label, p.Work, func(worker, begin, end int) {
		update := partials[worker]
		run(&p, worker, begin, end, func(i I) { body(i, &update) })
		partials[worker] = update
	})
	return partials
}

// ReduceWith is Reduce with any reducer. Body must combine its contribution into *update as the reducer would.
func ReduceWith[I, T any, P int | Policy[I]](label string, policy P, reducer Reducer[T], body func(i I, update *T)) T {
	reducer.check(label)
	return reducer.finish(accumulate(label, policy, reducer.identities(core.Concurrency()), body))
}

// ReduceInto is ReduceWith that overwrites a View with the result, so it may return before the kernel has ended.
func ReduceInto[I, T any, P int | Policy[I]](label string, policy P, reducer Reducer[T], result View0[T], body func(i I, update *T)) {
	result.Set(ReduceWith(label, policy, reducer, body))
}

type both[A, B any] struct {
	a A
	b B
}

func combine[A, B any](label string, first Reducer[A], second Reducer[B]) Reducer[both[A, B]] {
	first.check(label)
	second.check(label)
	return Reducer[both[A, B]]{
		Identity: both[A, B]{first.Identity, second.Identity},
		Join:     func(x, y both[A, B]) both[A, B] { return both[A, B]{first.Join(x.a, y.a), second.Join(x.b, y.b)} },
		Final:    func(x both[A, B]) both[A, B] { return both[A, B]{first.final(x.a), second.final(x.b)} },
	}
}

// Reduce2 makes two reductions in one launch.
func Reduce2[I, A, B any, P int | Policy[I]](label string, policy P, first Reducer[A], second Reducer[B], body func(i I, a *A, b *B)) (A, B) {
	result := ReduceWith(label, policy, combine(label, first, second), func(i I, update *both[A, B]) { body(i, &update.a, &update.b) })
	return result.a, result.b
}

// Reduce3 makes three reductions in one launch. For more, reduce a struct.
func Reduce3[I, A, B, C any, P int | Policy[I]](label string, policy P, first Reducer[A], second Reducer[B], third Reducer[C],
	body func(i I, a *A, b *B, c *C),
) (A, B, C) {
	a, rest := Reduce2(label, policy, first, combine(label, second, third), func(i I, a *A, rest *both[B, C]) { body(i, a, &rest.a, &rest.b) })
	return a, rest.a, rest.b
}

// ReduceArray makes count reductions in one launch. Body combines its contributions into the elements of update.
func ReduceArray[I, T any, P int | Policy[I]](label string, policy P, reducer Reducer[T], count int, body func(i I, update View1[T])) []T {
	const cacheLine = 64
	if reducer.check(label); count < 0 {
		core.Fail("kernel %q cannot make %d reductions", label, count)
	}
	var p core.Policy
	prepare[I](&p, label, policy)
	workers := core.Concurrency()
	partials := NewView2[T](label+" partials", workers, count, Strides(count+cacheLine/max(1, sizeOf[T]())+1, 1))
	Fill(partials, reducer.Identity)
	core.Launch(core.Reduce, label, p.Work, func(worker, begin, end int) {
		update := partials.Subview1(worker, All)
		run(&p, worker, begin, end, func(i I) { body(i, update) })
	})
	results := make([]T, count)
	for k := range results {
		total := reducer.Identity
		for worker := range workers {
			total = reducer.Join(total, partials.At(worker, k))
		}
		results[k] = reducer.final(total)
	}
	return results
}

// Scan is a running sum, in parallel, and returns the total. Body adds its contribution to *update, which
// holds those of all earlier iterations when final is true. That is so in exactly one call for each iteration,
// and only that call may write results. Writing before adding gives an exclusive scan, and after it an inclusive one.
func Scan[T Number, P int | Policy[int]](label string, policy P, body func(i int, update *T, final bool)) T {
	return ScanWith(label, policy, Sum[T](), body)
}

// ScanWith is Scan with any reducer.
func ScanWith[T any, P int | Policy[int]](label string, policy P, reducer Reducer[T], body func(i int, update *T, final bool)) T {
	reducer.check(label)
	var p core.Policy
	prepare[int](&p, label, policy)
	work := p.Work
	begin, count := work.Begin, work.End-work.Begin
	if work.End < work.Begin || count < 0 {
		core.Fail("kernel %q: cannot run the iterations from %d up to %d", label, work.Begin, work.End)
	}
	// With one part more than there are workers, the first part needs no dry run and the last one none either.
	workers := core.Concurrency()
	partials := reducer.identities(workers)
	pass := func(pattern core.Pattern, shift int) {
		each := core.Work{End: workers, Iterations: count, Instance: work.Instance}
		if count == 0 {
			each.End = 0
		}
		core.Launch(pattern, label, each, func(worker, _, _ int) {
			edge := func(part int) int { return begin + count/(workers+1)*part + min(part, count%(workers+1)) }
			first, limit, update := edge(worker+shift), edge(worker+shift+1), partials[worker]
			if worker == 0 || shift > 0 {
				for i := first; i < limit; i++ {
					body(i, &update, true)
				}
			} else {
				for i := first; i < limit; i++ {
					body(i, &update, false)
				}
			}
			partials[worker] = update
		})
	}
	pass(core.Pass, 0)
	for worker := 1; worker < workers; worker++ {
		partials[worker] = reducer.Join(partials[worker-1], partials[worker])
	}
	pass(core.Scan, 1)
	return reducer.final(partials[workers-1])
}
