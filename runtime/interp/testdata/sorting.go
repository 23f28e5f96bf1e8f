package main

import (
	"math/rand/v2"
	"sort"
)

type body struct {
	name string
	mass float64
}

func main() {
	random := rand.New(rand.NewPCG(1, 2))
	var bodies []body
	for range 10_000 {
		bodies = append(bodies, body{"b", random.Float64()})
	}
	sort.Slice(bodies, func(i, j int) bool { return bodies[i].mass < bodies[j].mass })
	println(bodies[0].mass)
}
