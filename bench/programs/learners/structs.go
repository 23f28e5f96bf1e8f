//go:build ignore

// Planets as structs with methods, shapes behind an interface, and a search tree.
package main

import (
	"fmt"
	"math"
)

type vector struct{ x, y, z float64 }

func (a vector) plus(b vector) vector   { return vector{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a vector) times(s float64) vector { return vector{a.x * s, a.y * s, a.z * s} }
func (a vector) length() float64        { return math.Sqrt(a.x*a.x + a.y*a.y + a.z*a.z) }

type planet struct {
	name      string
	at, speed vector
}

func (p *planet) fallTowards(other *planet) {
	apart := other.at.plus(p.at.times(-1))
	distance := apart.length() + 0.1
	p.speed = p.speed.plus(apart.times(0.001 / (distance * distance * distance)))
}

type shape interface{ area() float64 }

type (
	circle    struct{ radius float64 }
	rectangle struct{ width, height float64 }
)

func (c circle) area() float64    { return math.Pi * c.radius * c.radius }
func (r rectangle) area() float64 { return r.width * r.height }

type node struct {
	key         int
	left, right *node
}

func (n *node) insert(key int) *node {
	switch {
	case n == nil:
		return &node{key: key}
	case key < n.key:
		n.left = n.left.insert(key)
	default:
		n.right = n.right.insert(key)
	}
	return n
}

func (n *node) height() int {
	if n == nil {
		return 0
	}
	return 1 + max(n.left.height(), n.right.height())
}

func main() {
	var planets []*planet
	var shapes []shape
	for i := range 200 {
		x := float64(i)
		planets = append(planets, &planet{name: fmt.Sprint("planet ", i), at: vector{x, float64(i % 7), float64(i % 3)}})
		shapes = append(shapes, circle{x}, rectangle{x, 2})
	}
	for range 200 {
		for _, p := range planets {
			for _, other := range planets {
				if p != other {
					p.fallTowards(other)
				}
			}
		}
		for _, p := range planets {
			p.at = p.at.plus(p.speed)
		}
	}
	fmt.Printf("%s %.3f\n", planets[0].name, planets[0].at.length())

	total := 0.0
	for range 2500 {
		for _, s := range shapes {
			total += s.area()
		}
	}
	var tree *node
	for i := range 100_000 {
		tree = tree.insert(i * i % 1_000_003 * 7919 % 1_000_003)
	}
	fmt.Printf("%.6g %d\n", total, tree.height())
}
