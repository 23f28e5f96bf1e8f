package main

import "math"

type vector struct{ x, y, z float64 }

func (a vector) add(b vector) vector    { return vector{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a vector) scale(k float64) vector { return vector{k * a.x, k * a.y, k * a.z} }
func (a vector) norm() float64          { return math.Sqrt(a.x*a.x + a.y*a.y + a.z*a.z) }

type normed interface{ norm() float64 }

type tree struct {
	key         int
	left, right *tree
}

func (t *tree) insert(key int) *tree {
	switch {
	case t == nil:
		return &tree{key: key}
	case key < t.key:
		t.left = t.left.insert(key)
	default:
		t.right = t.right.insert(key)
	}
	return t
}

func main() {
	position, sum := vector{}, 0.0
	for range 30_000 {
		position = position.add(vector{1, 2, 3}.scale(0.5))
		var n normed = position
		sum += n.norm()
	}
	var root *tree
	for i := range 5000 {
		root = root.insert(i * 7919 % 5003)
	}
	println(sum, root.key)
}
