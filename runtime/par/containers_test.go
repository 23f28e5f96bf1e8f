package par_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"stride/runtime/internal/core"
	"stride/runtime/par"
	"stride/runtime/protocol"
)

func messageOf(misuse func()) (message string) {
	defer func() { message = fmt.Sprint(recover()) }()
	misuse()
	return ""
}

func TestContainerMisuse(t *testing.T) {
	configure(t, core.Config{Params: protocol.Params{"half": "2.5", "word": "big", "huge": "1e30", "empty": "", "nan": "NaN"}})
	grid, row := par.NewView2[int]("grid", 2, 3), par.NewView1[int]("row", 4)
	dual := func() *par.DualView[par.View2[int]] { d := par.NewDualView(grid); return &d }
	scatter := func(op par.ScatterOp) par.ScatterAccess[int, [2]int] { return par.NewScatterView(grid, op).Access() }
	table := func() par.UnorderedMap[int, int] { return par.NewUnorderedMap[int, int]("ids", 10) }
	pool := func() par.MemoryPool[int] { return par.NewMemoryPool[int]("pool", 1, 8) }
	inKernel := func(body func()) func() { return func() { par.For("k", 1, func(int) { body() }) } }
	workers := par.Concurrency()
	for _, test := range []struct {
		want   string
		misuse func()
	}{
		{`parameter "half" is set to "2.5", but must be a whole number, such as 4096 or 1e6`, func() { par.IntParam("half", 0) }},
		{`parameter "empty" is set to "", but must be a whole number`, func() { par.IntParam("empty", 0) }},
		{`parameter "nan" is set to "NaN", but must be a whole number`, func() { par.IntParam("nan", 0) }},
		{`parameter "huge" is set to "1e30", which is too large`, func() { par.IntParam("huge", 0) }},
		{`parameter "word" is set to "big", but must be a finite number`, func() { par.FloatParam("word", 0) }},
		{`parameter "nan" is set to "NaN", but must be a finite number`, func() { par.FloatParam("nan", 0) }},

		{`DualView of view "grid": ModifyHost after ModifyDevice would mark both sides, and a sync would lose one's changes; call SyncHost between them`,
			func() { d := dual(); d.ModifyDevice(); d.ModifyHost() }},
		{`DualView of view "grid": ModifyDevice after ModifyHost`, func() { d := dual(); d.ModifyHost(); d.SyncHost(); d.ModifyDevice() }},
		{`DualView of view "grid": it has rank 2, but was given the extents [5]`, func() { dual().Resize(5) }},
		{`the DualView was declared but never made`, func() { par.DualView[par.View1[int]]{}.SyncHost() }},
		{`a kernel cannot call a DualView's methods, but for Device and Host`, inKernel(dual().ModifyDevice)},

		{`par.NewScatterView: the target is a View that was never allocated`, func() { par.NewScatterView(par.View1[int]{}, par.ScatterSum) }},
		{`ScatterView of view "grid": the operation is 9`, func() { scatter(9) }},
		{`ScatterView of view "grid": it has rank 2, but Element was given 1 indices`, func() { scatter(par.ScatterSum).Element(0) }},
		{`ScatterView of view "grid": index 3 is outside dimension 1 (extent 3)`, func() { scatter(par.ScatterSum).Element(0, 3) }},
		{`ScatterView of view "grid": it was made with par.ScatterSum, so its only update is Add`, func() { scatter(par.ScatterSum).Element(0, 0).Max(1) }},
		{`ScatterView of view "grid": it was made with par.ScatterProd, so its only update is Mul`, func() { scatter(par.ScatterProd).Element(0, 0).Add(1) }},
		{`ScatterView of view "grid": it was made with par.ScatterMin, so its only update is Min`, func() { scatter(par.ScatterMin).Element(0, 0).Mul(1) }},
		{`ScatterView of view "grid": it was made with par.ScatterMax, so its only update is Max`, func() { scatter(par.ScatterMax).Element(0, 0).Min(1) }},
		{`ScatterView.Contribute: view "short" is 3 but view "row" is 4`, func() { par.NewScatterView(row, par.ScatterSum).Contribute(par.NewView1[int]("short", 3)) }},

		{`map "ids": cannot make room for -1 entries`, func() { par.NewUnorderedMap[int, int]("ids", -1) }},
		{`the map was declared but never made`, func() { par.UnorderedMap[int, int]{}.Insert(1, 1) }},
		{`map of view "ids": there is no entry at index 5 (the capacity is 128)`, func() { table().KeyAt(5) }},
		{`map of view "ids": there is no entry at index -1 (the capacity is 128)`, func() { table().ValueAt(-1) }},
		{`map of view "ids": Erase is allowed only between BeginErase and EndErase`, func() { table().Erase(1) }},
		{`map of view "ids": cannot insert between BeginErase and EndErase`, func() { m := table(); m.BeginErase(); m.Insert(1, 1) }},

		{`par.NewMemoryPool: the count is 0, but must be at least 1, or par.Auto`, func() { par.NewMemoryPool[int]("pool", 0, 1) }},
		{`memory pool "pool": a block cannot be -1 elements of 8 bytes`, func() { par.NewMemoryPool[int]("pool", 1, -1) }},
		{`memory pool of view "pool": cannot allocate 9 elements, since a block holds 8`, func() { pool().Allocate(9) }},
		{`memory pool of view "pool": all 1 blocks are in use`, func() { p := pool(); p.MustAllocate(1); p.MustAllocate(1) }},
		{`memory pool of view "pool": block 0 is not in use`, func() { p := pool(); b := p.MustAllocate(1); p.Deallocate(b); p.Deallocate(b) }},
		{`memory pool of view "pool": view "row" is not a block that Allocate gave`, func() { pool().Deallocate(row) }},
		{`memory pool of view "pool": view "pool" is not a block`, func() { p := pool(); p.Deallocate(p.MustAllocate(4).Subview1(par.Pair(1, 2))) }},
		{`the pool or token was declared but never made`, func() { par.MemoryPool[int]{}.Allocate(0) }},

		{`the pool or token was declared but never made`, func() { par.UniqueToken{}.Acquire() }},
		{`par.UniqueToken: cannot release id 1, which is not held (the size is 3)`, func() { par.NewUniqueToken(3).Release(1) }},
		{fmt.Sprintf("par.UniqueToken: all %d ids are held", workers), func() {
			token := par.NewUniqueToken(par.Auto)
			par.For("leak", workers+1, func(int) { token.Acquire() })
		}},

		{fmt.Sprintf("par.RandomPool: all %d states are in use", workers), func() {
			p := par.NewRandomPool(1, par.Auto)
			par.For("leak", workers+1, func(int) { p.GetState() })
		}},
		{`par.RandomPool: there is no state 4, since the pool has 4`, func() { par.NewRandomPool(1, 4).GetStateAt(4) }},
		{`par.RandomPool: state 2 is in use`, func() { p := par.NewRandomPool(1, 4); p.GetStateAt(2); p.GetStateAt(2) }},
		{`par.RandomPool: FreeState was given a generator that is not on loan`, func() { p := par.NewRandomPool(1, 4); g := p.GetState(); p.FreeState(g); p.FreeState(g) }},
		{`par.RandomPool: FreeState was given a generator that is not on loan`, func() { par.NewRandomPool(1, 4).FreeState(par.NewXorShift64(1)) }},
		{`cannot draw a random number from 0 up to 0`, func() { new(par.XorShift64).IntN(0) }},
		{`cannot draw a random number from 0 up to +Inf`, func() { new(par.XorShift64).Float64Range(0, math.Inf(1)) }},
		{`cannot draw a random number from 3 up to 1`, func() { par.FillRandom(row, par.NewRandomPool(1, 1), 3, 1) }},
		{`par.FillRandom: cannot fill a View that was never allocated`, func() { par.FillRandom(par.View1[int]{}, par.NewRandomPool(1, 1), 0, 1) }},

		{`par.SortByKey: view "row" is 4 but view "v" is 5`, func() { par.SortByKey(row, par.NewView1[bool]("v", 5)) }},
		{`par.Sort: the View has no memory`, func() { par.Sort(par.View1[int]{}) }},
		{`a kernel cannot call par.Sort`, inKernel(func() { par.Sort(row) })},
		{`par.PopRegion: no region is open`, par.PopRegion},
		{`a kernel cannot call par.PushRegion`, inKernel(func() { par.PushRegion("r") })},
	} {
		if got := messageOf(test.misuse); !strings.HasPrefix(got, test.want) {
			t.Errorf("got %s\nwant %s", got, test.want)
		}
	}
}

func TestParamsFromTheCommandLine(t *testing.T) {
	defer func(args []string) { os.Args = args }(os.Args)
	os.Args = []string{"prog", "--set", "n=1", "--set=n=2.5e6", "--set", "dt = 1e-3", "--set", "name=a=b", "--set", "k=010"}
	configure(t, core.Config{})
	got := fmt.Sprintln(par.IntParam("n", 0), par.FloatParam("dt", 0), par.StringParam("name", ""), par.IntParam("k", 0), par.IntParam("m", 7))
	if want := "2500000 0.001 a=b 10 7\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}

	os.Args = []string{"prog", "--set"}
	configure(t, core.Config{})
	if got := messageOf(func() { par.IntParam("n", 0) }); got != `--set "": want a name and a value, such as n=4096` {
		t.Errorf("a --set with nothing after it gave %s", got)
	}
}

func TestRegionsAreEvents(t *testing.T) {
	var heard []string
	configure(t, core.Config{Hooks: []func(protocol.Event){func(e protocol.Event) { heard = append(heard, string(e.Kind)+" "+e.Label) }}})
	par.PushRegion("outer")
	par.PushRegion("inner")
	par.For("k", 1, func(int) {})
	par.PopRegion()
	par.PopRegion()
	if want := []string{"push-region outer", "push-region inner", "parallel-for k", "pop-region inner", "pop-region outer"}; !slices.Equal(heard, want) {
		t.Errorf("heard %q", heard)
	}
}

func TestPoolBlocksHaveOneHolder(t *testing.T) {
	pool := par.NewMemoryPool[int]("pool", 2*par.Concurrency(), 1)
	clashes := par.Reduce("hold two", 200_000, func(i int, update *int) {
		a, b := pool.MustAllocate(1), pool.MustAllocate(1) // there is always just enough
		a.Set(0, i)
		b.Set(0, -i)
		if a.At(0) != i || b.At(0) != -i {
			*update++
		}
		pool.Deallocate(a)
		pool.Deallocate(b)
	})
	if clashes != 0 || pool.InUse() != 0 {
		t.Errorf("%d clashes, and %d blocks are left in use", clashes, pool.InUse())
	}
}

func TestMapAgreesWithGo(t *testing.T) {
	const keys = 3000
	random := rand.New(rand.NewPCG(1, 2))
	m, model := par.NewUnorderedMap[int, int]("m", keys), map[int]bool{}
	for round := range 40 {
		batch := make([]int, 2000)
		before, erasing := len(model), round%2 == 1
		for i := range batch {
			batch[i] = (random.IntN(keys) + round/10*keys/20) << 20
			if model[batch[i]] = true; erasing {
				delete(model, batch[i])
			}
		}
		if erasing {
			m.BeginErase()
		}
		changes := par.Reduce("change", 2*len(batch), func(i int, update *int) {
			if key := batch[i%len(batch)]; erasing && m.Erase(key) {
				*update--
			} else if !erasing && m.Insert(key, -key).Success() {
				*update++
			}
		})
		m.EndErase()
		if changes != len(model)-before || m.Size() != len(model) || m.FailedInsert() {
			t.Fatalf("round %d: %d changes left %d entries, want %d and %d", round, changes, m.Size(), len(model)-before, len(model))
		}
		for k := range 2 * keys {
			if index, found := m.Find(k << 20); found != model[k<<20] || found && m.ValueAt(index) != -k<<20 {
				t.Fatalf("round %d: key %d is wrong", round, k<<20)
			}
		}
	}
}

func TestMapHoldsWhatItWasMadeFor(t *testing.T) {
	for _, n := range []int{0, 1, 110, 329, 768, 98_304} {
		m := par.NewUnorderedMap[int64, bool]("m", n)
		par.For("insert", n, func(i int) { m.Insert(int64(i)*int64(m.Capacity()), true) })
		if m.FailedInsert() || m.Size() != n {
			t.Errorf("%d of %d entries fitted in %d", m.Size(), n, m.Capacity())
		}
	}
}

func TestRandomDistributions(t *testing.T) {
	const n = 100_000
	pool := par.NewRandomPool(0, n)
	for name, test := range map[string]struct {
		draw           func(*par.XorShift64) float64
		mean, variance float64
	}{
		"Float64":      {(*par.XorShift64).Float64, 0.5, 1.0 / 12},
		"Float32":      {func(g *par.XorShift64) float64 { return float64(g.Float32()) }, 0.5, 1.0 / 12},
		"Float64Range": {func(g *par.XorShift64) float64 { return g.Float64Range(-4, 2) }, -1, 3},
		"IntRange":     {func(g *par.XorShift64) float64 { return float64(g.IntRange(1, 7)) }, 3.5, 35.0 / 12},
		"all ints":     {func(g *par.XorShift64) float64 { return float64(g.IntRange(math.MinInt, math.MaxInt)) / 0x1p63 }, 0, 1.0 / 3},
		"Normal":       {func(g *par.XorShift64) float64 { return g.Normal(3, 2) }, 3, 4},
	} {
		sum, squares := par.Reduce2(name, n, par.Sum[float64](), par.Sum[float64](), func(i int, sum, squares *float64) {
			g := pool.GetStateAt(i)
			x := test.draw(&g) - test.mean
			*sum, *squares = *sum+x, *squares+x*x
			pool.FreeState(g)
		})
		if math.Abs(sum) > 5*math.Sqrt(n*test.variance) || math.Abs(squares/n/test.variance-1) > 0.025 {
			t.Errorf("%s has mean %v and variance %v", name, test.mean+sum/n, squares/n)
		}
	}
}

func checkSort[T par.Real](t *testing.T, draw func() T) {
	for _, n := range []int{0, 1, 2, 33, 1000, 70_000} {
		original, order, want := make([]T, n), make([]int, n), make([]int, n)
		table := par.NewView2[T]("table", n, 2)
		for i := range n {
			original[i], order[i], want[i] = draw(), i, i
			table.Set(i, 0, original[i])
			table.Set(i, 1, original[i])
		}
		slices.SortStableFunc(want, func(a, b int) int { return cmp.Compare(original[a], original[b]) })
		par.Sort(table.Subview1(par.All, 0))
		par.SortByKey(table.Subview1(par.All, 1), par.NewUnmanaged1(order, n))
		for i, from := range want {
			x := original[from]
			isNaN := math.IsNaN(float64(x)) // NaNs are ordered by their bits
			if cmp.Compare(table.At(i, 0), x) != 0 || cmp.Compare(table.At(i, 1), x) != 0 || order[i] != from && !isNaN {
				t.Fatalf("%d of %T: element %d is %v, and %v from %d; want %v from %d", n, x, i, table.At(i, 0), table.At(i, 1), order[i], x, from)
			}
		}
	}
}

func TestSortAgreesWithGo(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	awkward := func() float64 {
		if special := []float64{math.NaN(), -math.NaN(), math.Inf(1), math.Inf(-1), 0}; random.IntN(50) == 0 {
			return special[random.IntN(len(special))]
		}
		return random.NormFloat64()
	}
	checkSort(t, awkward)
	checkSort(t, func() float32 { return float32(awkward()) })
	checkSort(t, func() int8 { return int8(random.Uint64()) })
	checkSort(t, func() uint16 { return uint16(random.Uint64()) })
	checkSort(t, func() int32 { return random.Int32N(100) - 50 })
	checkSort(t, random.Uint64)
	checkSort(t, func() int { return int(random.Uint64()) >> random.IntN(64) })
	checkSort(t, func() int { return 7 })
}
