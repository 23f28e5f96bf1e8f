package main

import (
	"container/heap"
	"fmt"
	"math"
	"math/rand"
	"sort"
)

type task struct {
	priority int
	name     string
}

type queue []task

var calls int

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { calls++; return q[i].priority < q[j].priority }
func (q queue) Swap(i, j int)      { calls += 1000; q[i], q[j] = q[j], q[i] }
func (q *queue) Push(x any)        { *q = append(*q, x.(task)) }

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

func tasks(n int) (q queue) {
	random := rand.New(rand.NewSource(int64(n)))
	for i := range n {
		q = append(q, task{random.Intn(5), fmt.Sprint("t", i)})
	}
	return q
}

func main() {
	for _, order := range []func(queue){
		func(q queue) { sort.Sort(q) },
		func(q queue) { sort.Stable(sort.Reverse(q)) },
		func(q queue) { sort.Slice(q, q.Less) },
		func(q queue) { sort.SliceStable([]task(q), q.Less) },
	} {
		q := tasks(55)
		order(q)
		fmt.Println(q, sort.IsSorted(q), sort.SliceIsSorted(q, q.Less), calls)
	}
	q := tasks(20)
	heap.Init(&q)
	heap.Push(&q, task{2, "new"})
	q[7].priority = -1
	heap.Fix(&q, 7)
	fmt.Println(heap.Remove(&q, 3), heap.Remove(&q, q.Len()-1), q)
	for q.Len() > 0 {
		fmt.Print(heap.Pop(&q))
	}
	fmt.Println(calls)

	ints, floats, words := []int{3, 1, 2}, sort.Float64Slice{2, math.NaN(), 1}, sort.StringSlice{"b", "c", "a"}
	sort.Sort(sort.Reverse(sort.IntSlice(ints)))
	sort.Sort(floats)
	words.Sort()
	fmt.Printf("%v %v %#v %d\n", ints, floats, words, words.Search("b"))
	sort.Ints(ints)
	fmt.Println(sort.SearchInts(ints, 3), sort.Search(100, func(i int) bool { return i*i > 50 }))
	fmt.Println(sort.Find(3, func(i int) int { return 2 - ints[i] }))
	things := []any{task{2, "b"}, task{1, "a"}}
	sort.Slice(things, func(i, j int) bool { return things[i].(task).priority < things[j].(task).priority })
	fmt.Println(things)

	defer func() { fmt.Println(recover()) }()
	sort.Slice(ints, func(i, j int) bool { panic(task{i, "in less"}) })
}
