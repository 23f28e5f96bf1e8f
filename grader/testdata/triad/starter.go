//go:build ignore

package main

import "stride/runtime/par"

func Triad(a, b, c par.View1[float64], s float64) {}
