//go:build stride_sim

package par

import (
	"unsafe"

	"stride/runtime/internal/core"
)

// These are the simulated GPU's. The interpreter hands it the functions whose names begin with simulate.
const (
	onGPU       = true
	teamSizeMax = core.GPUTeamSizeMax
	scratchMax0 = core.GPUScratchMax0
)

// vetted prepares a launch, and has its kernel checked as on every space. This core.Launch runs nothing.
func vetted[I any, P int | Policy[I]](label string, policy P, body func(I)) *core.Policy {
	var p core.Policy
	prepare[I](&p, label, policy)
	core.Launch(core.Pass, label, p.Work, func(_, i, _ int) {
		switch each := any(body).(type) {
		case func(int):
			each(i)
		case func(Team):
			level := (*View2[uint64])(unsafe.Pointer(&p.Teams.Arena)).elementAt(0)
			scratch := scratchState{levels: [2]View0[uint64]{level, level}, first: p.Teams.First, bytes: p.Teams.Bytes}
			each(Team{leagueRank: i, leagueSize: p.Work.End, scratch: &scratch})
		default:
			body(*(*I)(unsafe.Pointer(&p.Box.Begin)))
		}
	})
	return &p
}

func vettedReduction[I, T any, P int | Policy[I]](label string, policy P, running T, body func(I, *T)) *core.Policy {
	return vetted(label, policy, func(i I) {
		update := running
		body(i, &update)
	})
}

func launchFor[I any, P int | Policy[I]](label string, policy P, body func(I)) {
	simulateFor(label, vetted(label, policy, body), body)
}

func launchSum[I any, T Number, P int | Policy[I]](label string, policy P, body func(I, *T)) T {
	return launchReduce(label, policy, Sum[T](), body)
}

func launchReduce[I, T any, P int | Policy[I]](label string, policy P, reducer Reducer[T], body func(I, *T)) (result T) {
	simulateReduce(label, vettedReduction(label, policy, reducer.Identity, body), reducer, body, false, func(total T) { result = total })
	return reducer.final(result)
}

func launchReduceInto[I, T any, P int | Policy[I]](label string, policy P, reducer Reducer[T], result View0[T], body func(I, *T)) {
	if !result.Space().AccessibleFromKernels() {
		result.Set(launchReduce(label, policy, reducer, body))
		return
	}
	simulateReduce(label, vettedReduction(label, policy, reducer.Identity, body), reducer, body, true, func(total T) { result.Set(reducer.final(total)) })
}

func launchReduceArray[I, T any, P int | Policy[I]](label string, policy P, reducer Reducer[T], count int, body func(I, View1[T])) []T {
	var update View1[T]
	results := make([]T, count)
	simulateReduceArray(label, vetted(label, policy, func(i I) { body(i, update) }), reducer, body, results)
	for k := range results {
		results[k] = reducer.final(results[k])
	}
	return results
}

func launchScan[T any, P int | Policy[int]](label string, policy P, reducer Reducer[T], body func(int, *T, bool)) T {
	p := vettedReduction(label, policy, reducer.Identity, func(i int, update *T) { body(i, update, i&1 == 0) })
	return reducer.final(simulateScan(label, p, reducer, body))
}

func sortKeys[T Real](keys View1[T]) { sortOnHost(keys) }

func sortPairs[K Real, V any](keys View1[K], values View1[V]) { sortPairsOnHost(keys, values) }

func simulateFor[I any](string, *core.Policy, func(I)) {}

func simulateReduce[I, T any](_ string, _ *core.Policy, _ Reducer[T], _ func(I, *T), intoView bool, deliver func(T)) {
}

func simulateReduceArray[I, T any](_ string, _ *core.Policy, _ Reducer[T], _ func(I, View1[T]), totals []T) {
}

func simulateScan[T any](string, *core.Policy, Reducer[T], func(int, *T, bool)) (total T) {
	return total
}
