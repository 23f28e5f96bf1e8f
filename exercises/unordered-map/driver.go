//go:build ignore

package driver

import (
	"stride/runtime/exam"
	"stride/runtime/par"
)

func Tally(ids par.View1[int]) par.UnorderedMap[int, int]

func Drive() {
	exam.Each(func(c exam.Case) {
		hits, different := c.Shape[0], c.Shape[1]
		known := exam.Random(par.NewView1[int]("known", different), 0, 1e12)
		ids := exam.Random(par.NewView1[int]("ids", hits), 0, float64(different))
		par.For("hits", hits, func(i int) { ids.Set(i, known.At(ids.At(i))) })

		var m par.UnorderedMap[int, int]
		exam.Call(func() { m = Tally(ids) })

		counts := par.NewView1[int]("counts", different)
		par.For("look up", different, func(k int) {
			if index, found := m.Find(known.At(k)); found {
				counts.Set(k, m.ValueAt(index))
			}
		})
		exam.Result("the number of entries", m.Size())
		exam.ResultView("the count of each id", counts)
		exam.Result("capacity over the limit", max(m.Capacity()-(5*m.Size()+512), 0))
		exam.Unchanged(ids)
	})
}
