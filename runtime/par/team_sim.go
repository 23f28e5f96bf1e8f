//go:build stride_sim

package par

// The interpreter hands member's methods, and the functions whose names begin with simulate, to the simulated GPU,
// which knows what thread is running. Their bodies are a team of one, for the check that a kernel is portable.
type member struct{}

func (member) rank() int                   { return 0 }
func (member) size() int                   { return 1 }
func (member) barrier()                    {}
func (member) single(_ group, body func()) { body() }

func broadcast[T any](_ member, among group, body func() T) T { return simulateBroadcast(among, body) }

func nestedFor(r NestedRange, body func(int)) { simulateNestedFor(r, body) }

func nestedReduce[T any](r NestedRange, reducer Reducer[T], body func(int, *T)) T {
	return reducer.final(simulateNestedReduce(r, reducer, body))
}

func nestedScan[T any](r NestedRange, reducer Reducer[T], body func(int, *T, bool)) T {
	return reducer.final(simulateNestedScan(r, reducer, body))
}

func simulateBroadcast[T any](_ group, body func() T) T { return body() }

func simulateNestedFor(r NestedRange, body func(int)) {
	for i := r.begin; i < r.end; i++ {
		body(i)
	}
}

func simulateNestedReduce[T any](r NestedRange, reducer Reducer[T], body func(int, *T)) T {
	update := reducer.Identity
	simulateNestedFor(r, func(i int) { body(i, &update) })
	return update
}

func simulateNestedScan[T any](r NestedRange, reducer Reducer[T], body func(int, *T, bool)) T {
	return simulateNestedReduce(r, reducer, func(i int, update *T) { body(i, update, true) })
}

func rejoin() {}
