package flow

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// reaches is the definition that the analysis must agree with: a search that avoids one node.
func reaches(edges [][]int, from, to, avoid int) bool {
	seen := map[int]bool{avoid: true}
	var search func(int) bool
	search = func(node int) bool {
		if seen[node] {
			return false
		}
		seen[node] = true
		return node == to || slices.ContainsFunc(edges[node], search)
	}
	return search(from)
}

func TestRandomGraphs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		edges := make([][]int, 2+random.IntN(8))
		for node := range edges {
			for range random.IntN(3) {
				edges[node] = append(edges[node], 1+random.IntN(len(edges)-1))
			}
		}
		g := NewGraph(0, func(node int) []int { return edges[node] })
		for _, a := range g.Order {
			for _, b := range g.Order {
				if want := !reaches(edges, 0, b, a); g.Dominates(a, b) != want {
					t.Fatalf("%v: Dominates(%d, %d) is not %v", edges, a, b, want)
				}
			}
		}
		for _, loop := range g.Loops {
			for _, node := range g.Order {
				want := node == loop.Header ||
					slices.ContainsFunc(loop.Latches, func(latch int) bool { return reaches(edges, node, latch, loop.Header) })
				if loop.Contains(node) != want || slices.Contains(loop.Nodes, node) != want {
					t.Fatalf("%v: the loop at %d is %v", edges, loop.Header, loop.Nodes)
				}
			}
		}
	}
}
