package par

import "stride/runtime/internal/core"

// For calls body once for each iteration of a policy, in parallel. The label names the kernel to tools.
// It may return before the kernel has ended.
func For[I any, P int | Policy[I]](label string, policy P, body func(i I)) {
	launchFor(label, policy, body)
}

// Reduce calls body once for each iteration, in parallel, and returns the sum of
// what they add to *update. The order of the additions is not fixed.
func Reduce[I any, T Number, P int | Policy[I]](label string, policy P, body func(i I, update *T)) T {
	return launchSum(label, policy, body)
}

// ReduceWith is Reduce with any reducer. Body must combine its contribution into *update as the reducer would.
func ReduceWith[I, T any, P int | Policy[I]](label string, policy P, reducer Reducer[T], body func(i I, update *T)) T {
	reducer.check(label)
	return launchReduce(label, policy, reducer, body)
}

// ReduceInto is ReduceWith that overwrites a View with the result, so it may return before the kernel has ended.
func ReduceInto[I, T any, P int | Policy[I]](label string, policy P, reducer Reducer[T], result View0[T], body func(i I, update *T)) {
	reducer.check(label)
	launchReduceInto(label, policy, reducer, result, body)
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
	if reducer.check(label); count < 0 {
		core.Fail("kernel %q cannot make %d reductions", label, count)
	}
	return launchReduceArray(label, policy, reducer, count, body)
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
	return launchScan(label, policy, reducer, body)
}
