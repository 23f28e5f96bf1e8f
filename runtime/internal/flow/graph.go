// Package flow analyses control flow: order, dominators and natural loops on any
// graph, and the liveness of go/ssa values.
package flow

import "slices"

// Graph is the part of a directed graph that its entry reaches.
type Graph[N comparable] struct {
	// Order is a reverse postorder: each node comes before its successors, back edges aside.
	Order []N
	// Loops are the natural loops, each after the loops that hold it.
	Loops []*Loop[N]
	// Reducible says that every cycle lies in one of Loops.
	Reducible bool

	number    map[N]int
	dominator []int
	preds     [][]int
	innermost []*Loop[N]
}

// Loop is a header and the nodes that return to it without leaving its dominance.
type Loop[N comparable] struct {
	Header   N
	Nodes    []N // in the graph's order, so the header is first
	Latches  []N // the nodes with an edge back to the header
	Parent   *Loop[N]
	Children []*Loop[N]
	graph    *Graph[N]
}

// NewGraph analyses the graph that begins at entry.
func NewGraph[N comparable](entry N, successors func(N) []N) *Graph[N] {
	g := &Graph[N]{number: map[N]int{}, Reducible: true}
	var visit func(N)
	visit = func(node N) {
		g.number[node] = 0
		for _, next := range slices.Backward(successors(node)) {
			if _, seen := g.number[next]; !seen {
				visit(next)
			}
		}
		g.Order = append(g.Order, node)
	}
	visit(entry)
	slices.Reverse(g.Order)
	for i, node := range g.Order {
		g.number[node] = i
	}
	g.preds = make([][]int, len(g.Order))
	for i, node := range g.Order {
		for _, next := range successors(node) {
			g.preds[g.number[next]] = append(g.preds[g.number[next]], i)
		}
	}
	g.findDominators()
	g.findLoops()
	return g
}

// findDominators is the iteration of Cooper, Harvey and Kennedy.
func (g *Graph[N]) findDominators() {
	g.dominator = slices.Repeat([]int{-1}, len(g.Order))
	g.dominator[0] = 0
	for changed := true; changed; {
		changed = false
		for node := 1; node < len(g.Order); node++ {
			best := -1
			for _, pred := range g.preds[node] {
				if g.dominator[pred] < 0 {
					continue
				}
				for best >= 0 && pred != best {
					pred, best = g.dominator[max(pred, best)], min(pred, best)
				}
				best = pred
			}
			changed = changed || best != g.dominator[node]
			g.dominator[node] = best
		}
	}
}

func (g *Graph[N]) findLoops() {
	g.innermost = make([]*Loop[N], len(g.Order))
	for header, node := range g.Order {
		loop := &Loop[N]{Header: node, Parent: g.innermost[header], graph: g}
		var pending []int
		for _, pred := range g.preds[header] {
			if g.dominates(header, pred) {
				pending = append(pending, pred)
				loop.Latches = append(loop.Latches, g.Order[pred])
			} else if pred > header {
				g.Reducible = false
			}
		}
		if len(pending) == 0 {
			continue
		}
		g.innermost[header] = loop
		members := []int{header}
		for len(pending) > 0 {
			last := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			if g.innermost[last] != loop {
				g.innermost[last] = loop
				members = append(members, last)
				pending = append(pending, g.preds[last]...)
			}
		}
		slices.Sort(members)
		for _, member := range members {
			loop.Nodes = append(loop.Nodes, g.Order[member])
		}
		if loop.Parent != nil {
			loop.Parent.Children = append(loop.Parent.Children, loop)
		}
		g.Loops = append(g.Loops, loop)
	}
}

func (g *Graph[N]) dominates(a, b int) bool {
	for b > a {
		b = g.dominator[b]
	}
	return a == b
}

// Dominates reports whether every path from the entry to b passes through a.
func (g *Graph[N]) Dominates(a, b N) bool { return g.dominates(g.number[a], g.number[b]) }

// ClosesCycle reports whether an edge from later in the order ends at node. Every cycle has such a node.
func (g *Graph[N]) ClosesCycle(node N) bool {
	at, ok := g.number[node]
	return ok && slices.ContainsFunc(g.preds[at], func(pred int) bool { return pred >= at })
}

// LoopOf returns the innermost loop that holds node, or nil.
func (g *Graph[N]) LoopOf(node N) *Loop[N] {
	if at, ok := g.number[node]; ok {
		return g.innermost[at]
	}
	return nil
}

// Contains reports whether node is in the loop, or in one nested in it.
func (l *Loop[N]) Contains(node N) bool {
	inner := l.graph.LoopOf(node)
	for inner != nil && inner != l {
		inner = inner.Parent
	}
	return inner == l
}
