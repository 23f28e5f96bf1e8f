//go:build !stride_gpu && !stride_sim

package par

import "stride/runtime/internal/core"

// Each family of spaces has files of its own, which define the same few functions. These are the CPU's, and go run's.
const (
	onGPU       = false
	teamSizeMax = core.CPUTeamSizeMax
	scratchMax0 = core.CPUScratchMax0
)

// run is one worker's share of a launch.
func run[I any](p *core.Policy, worker, begin, end int, body func(I)) {
	switch each := any(body).(type) {
	case func(int):
		for i := begin; i < end; i++ {
			each(i)
		}
	case func(Team):
		runTeams(p, worker, begin, end, each)
	default:
		runTiles(&p.Box, begin, end, body)
	}
}

func launchFor[I any, P int | Policy[I]](label string, policy P, body func(I)) {
	var p core.Policy
	prepare[I](&p, label, policy)
	core.Launch(core.For, label, p.Work, func(worker, begin, end int) { run(&p, worker, begin, end, body) })
}

func launchSum[I any, T Number, P int | Policy[I]](label string, policy P, body func(I, *T)) T {
	return addUp(accumulate(label, policy, make([]T, core.Concurrency()), body))
}

func addUp[T Number](partials []T) (sum T) {
	for _, partial := range partials {
		sum += partial
	}
	return sum
}

// byWorker has a value for each worker. It is the one slice of the host's that the compiler lets a kernel use.
type byWorker[T any] []T

// inAnyOrder tells the compiler that what is added to a pattern's running value may be added in any order.
func inAnyOrder[T any](*T) {}

// accumulate gives each worker a running value, which begins and ends in partials.
func accumulate[I, T any, P int | Policy[I]](label string, policy P, partials byWorker[T], body func(I, *T)) []T {
	var p core.Policy
	prepare[I](&p, label, policy)
	core.Launch(core.Reduce, label, p.Work, func(worker, begin, end int) {
		update := partials[worker]
		inAnyOrder(&update)
		run(&p, worker, begin, end, func(i I) { body(i, &update) })
		partials[worker] = update
	})
	return partials
}

func (r Reducer[T]) identities(count int) []T {
	values := make([]T, count)
	for i := range values {
		values[i] = r.Identity
	}
	return values
}

func launchReduce[I, T any, P int | Policy[I]](label string, policy P, reducer Reducer[T], body func(I, *T)) T {
	partials := accumulate(label, policy, reducer.identities(core.Concurrency()), body)
	result := partials[0]
	for _, partial := range partials[1:] {
		result = reducer.Join(result, partial)
	}
	return reducer.final(result)
}

func launchReduceInto[I, T any, P int | Policy[I]](label string, policy P, reducer Reducer[T], result View0[T], body func(I, *T)) {
	result.Set(launchReduce(label, policy, reducer, body))
}

func launchReduceArray[I, T any, P int | Policy[I]](label string, policy P, reducer Reducer[T], count int, body func(I, View1[T])) []T {
	var p core.Policy
	prepare[I](&p, label, policy)
	workers := core.Concurrency()
	partials := NewView2[T](label+" partials", workers, count, Strides(count+cacheLineBytes/max(1, sizeOf[T]())+1, 1))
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

func launchScan[T any, P int | Policy[int]](label string, policy P, reducer Reducer[T], body func(int, *T, bool)) T {
	var p core.Policy
	prepare[int](&p, label, policy)
	work := p.Work
	begin, count := work.Begin, work.End-work.Begin
	// With one part more than there are workers, the first part needs no dry run and the last one none either.
	workers := core.Concurrency()
	partials := byWorker[T](reducer.identities(workers))
	pass := func(pattern core.Pattern, shift int) {
		each := core.Work{End: workers, Iterations: count, Instance: work.Instance}
		if count == 0 {
			each.End = 0
		}
		core.Launch(pattern, label, each, func(worker, _, _ int) {
			edge := func(part int) int { return begin + count/(workers+1)*part + min(part, count%(workers+1)) }
			first, limit, update := edge(worker+shift), edge(worker+shift+1), partials[worker]
			inAnyOrder(&update)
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

func sortKeys[T Real](keys View1[T]) { sortOnHost(keys) }

func sortPairs[K Real, V any](keys View1[K], values View1[V]) { sortPairsOnHost(keys, values) }
