package iter

type Seq[V any] func(yield func(V) bool)

type Seq2[K, V any] func(yield func(K, V) bool)

func pull(run func(pause func() bool)) (resume func() bool, stop func())

func Pull[V any](seq Seq[V]) (next func() (V, bool), stop func()) {
	var current, none V
	resume, stop := pull(func(pause func() bool) {
		seq(func(v V) bool {
			current = v
			return pause()
		})
	})
	return func() (V, bool) {
		if !resume() {
			return none, false
		}
		return current, true
	}, stop
}

func Pull2[K, V any](seq Seq2[K, V]) (next func() (K, V, bool), stop func()) {
	type pair struct {
		key   K
		value V
	}
	nextPair, stop := Pull(func(yield func(pair) bool) {
		seq(func(k K, v V) bool { return yield(pair{k, v}) })
	})
	return func() (K, V, bool) {
		p, ok := nextPair()
		return p.key, p.value, ok
	}, stop
}
