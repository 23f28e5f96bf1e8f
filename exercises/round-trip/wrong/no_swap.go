//go:build ignore

// cause: Every step starts from the original signal. The result of one step must be the input of the next.
//
// want 0 "starts from the original"
package main

import "stride/runtime/par"

func Smooth(signal []float64, steps int) {
	n := len(signal)
	now, next := par.NewView1[float64]("now", n), par.NewView1[float64]("next", n)
	mirror := now.MirrorView()
	for i, value := range signal {
		mirror.Set(i, value)
	}
	par.DeepCopy(now, mirror)
	for range steps {
		step(next, now)
	}
	par.DeepCopy(mirror, next)
	for i := range signal {
		signal[i] = mirror.At(i)
	}
}

func step(next, now par.View1[float64]) {
	n := now.Extent(0)
	par.For("smooth", n, func(i int) {
		if i == 0 || i == n-1 {
			next.Set(i, now.At(i))
		} else {
			next.Set(i, (now.At(i-1)+2*now.At(i)+now.At(i+1))/4)
		}
	})
}
