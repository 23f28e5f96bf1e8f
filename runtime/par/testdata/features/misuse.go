// Each misuse on the host, with its message.
package main

import (
	"fmt"

	"stride/runtime/par"
)

func fails(want string, misuse func()) {
	fmt.Println(want)
	failsOnThisSpace(want, misuse)
}

// failsOnThisSpace is for a message that differs between spaces, and prints nothing if it is right.
func failsOnThisSpace(want string, misuse func()) {
	defer func() {
		if got := fmt.Sprint(recover()); got != want {
			fmt.Printf("WRONG: got %s\nwant %s\n", got, want)
		}
	}()
	misuse()
}

func main() {
	layout := par.LayoutRight
	if par.StringParam("layout", "right") == "left" {
		layout = par.LayoutLeft
	}
	grid := par.NewView2[float64]("grid", 8, 64, layout, par.HostSpace)
	allocations()
	accesses(grid)
	copies(grid)
	policies()
	teams()
	reductions()
	if !par.DeviceSpace.AccessibleFromHost() {
		acrossSpaces(layout)
	}
}

func acrossSpaces(layout par.Layout) {
	device, host := par.NewView2[int]("device", 4, 4, layout), par.NewView2[int]("host", 4, 4, layout, par.HostSpace)
	const unreachable = `view "device" is in DeviceSpace, which host code cannot reach; make a mirror with MirrorView, and DeepCopy to it first`
	if par.Space() != "sim" { // where it is a finding, which ends the run
		failsOnThisSpace(unreachable, func() { device.At(0, 0) })
		failsOnThisSpace(unreachable, func() { device.Subview1(1, par.All).Set(0, 1) })
	}
	const rule = ` from view "device" to view "host": no processor reaches both DeviceSpace and HostSpace, ` +
		`so the Views must be contiguous, with one type and layout; first copy one to a new View in its own space, or to a mirror of the other`
	failsOnThisSpace("par.DeepCopy"+rule, func() { par.DeepCopy(host.Subview1(0, par.All), device.Subview1(par.All, 0)) })
	failsOnThisSpace("par.ConvertCopy"+rule, func() { par.ConvertCopy(par.NewView2[int8]("host", 4, 4, layout, par.HostSpace), device) })
}

func allocations() {
	fails(`view "v": dimension 1 has the negative extent -2`, func() { par.NewView2[int]("v", 1, -2) })
	fails(`view "v": it cannot have both LayoutLeft and LayoutRight`, func() { par.NewView1[int]("v", 1, par.LayoutLeft, par.LayoutRight) })
	fails(`view "v": it cannot have both HostSpace and DeviceSpace`, func() { par.NewView1[int]("v", 1, par.HostSpace, par.DeviceSpace) })
	fails(`view "v": there is no Layout(7)`, func() { par.NewView1[int]("v", 1, par.Layout(7)) })
	fails(`view "v": it cannot have 2 fixed extents, since its rank is 1`, func() { par.NewView1[int]("v", 1, par.FixedExtents(2)) })
	const strides = `view "v": LayoutStride needs par.Strides with 2 numbers that are not negative, and was given `
	fails(strides+"[]", func() { par.NewView2[int]("v", 2, 2, par.LayoutStride) })
	fails(strides+"[2 -1]", func() { par.NewView2[int]("v", 2, 2, par.Strides(2, -1)) })
	const pointers = `: elements must be numbers, booleans, or arrays or structs of those, since a GPU could not follow a pointer`
	fails(`view "v"`+pointers, func() { par.NewView1[struct{ name string }]("v", 1) })
	fails(`view "v"`+pointers, func() { par.NewView1[par.View1[int]]("v", 1) })
	fails(`view "v"`+pointers, func() { par.NewView1[any]("v", 1) })
	fails(`view "unmanaged"`+pointers, func() { par.NewUnmanaged1([]*int{nil}, 1) })
	fails(`view ""`+pointers, func() { new(par.View1[*int]).Resize(1) })
	slice := make([]int, 5, 100)
	fails(`an unmanaged View of 2 x 3 needs 6 elements, but the slice has 5`, func() { par.NewUnmanaged2(slice, 2, 3) })
	fails(`an unmanaged View of 2 needs 6 elements, but the slice has 5`, func() { par.NewUnmanaged1(slice, 2, par.Strides(5)) })
	fails(`an unmanaged View of one element needs 1 elements, but the slice has 0`, func() { par.NewUnmanaged0(slice[:0]) })
	fails(`a slice is in HostSpace, so an unmanaged View of it cannot be in DeviceSpace`, func() { par.NewUnmanaged1(slice, 5, par.DeviceSpace) })

	unmanaged, strided := par.NewUnmanaged1(slice, 5), par.NewView1[int]("strided", 2, par.Strides(3))
	points := par.NewView2[int]("points", 4, 3, par.FixedExtents(1))
	fails(`an unmanaged View of 5 cannot become 9, since its memory is a slice's`, func() { unmanaged.Resize(9) })
	fails(`view "strided" cannot change its extents, since it has LayoutStride`, func() { strided.Realloc(9) })
	fails(`view "points" is 4 x 3 and its last 1 extents are fixed, so it cannot become 4 x 2`, func() { points.Resize(4, 2) })
	fails(`view "points": dimension 0 has the negative extent -1`, func() { points.Resize(-1, 3) })
}

func accesses(grid par.View2[float64]) {
	fails(`view "grid": index 64 is outside dimension 1 (extent 64)`, func() { grid.At(0, 64) })
	fails(`view "grid": index -1 is outside dimension 0 (extent 8)`, func() { grid.Set(-1, 0, 1) })
	fails(`view "grid": index 8 is outside dimension 0 (extent 8)`, func() { grid.Const().At(8, 0) })
	fails(`view "grid": index 8 is outside dimension 0 (extent 8)`, func() { par.NewAtomicView2(grid).Add(8, 0, 1) })
	fails(`view "grid": index 2 is outside dimension 0 (extent 2)`, func() { grid.Subview1(0, par.Pair(3, 5)).Element(2) })
	fails(`view "grid" has no stride along dimension 2, since its rank is 2`, func() { grid.Stride(2) })
	const unallocated = `the View has no memory: it was declared but never made with NewView`
	fails(unallocated, func() { par.View1[int]{}.At(0) })
	fails(unallocated, func() { par.View0[int]{}.Set(1) })
	fails(unallocated, func() { par.AtomicAdd(par.View0[int]{}, 1) })
	fails(`par.Fill: `+unallocated, func() { par.Fill(par.View0[int]{}, 1) })

	fails(`subview of view "grid": index 8 is outside dimension 0 (extent 8)`, func() { grid.Subview1(8, par.All) })
	for _, pair := range [][2]int{{-1, 2}, {3, 2}, {0, 65}} {
		fails(fmt.Sprintf(`subview of view "grid": the pair (%d, %d) is not within dimension 1 (extent 64)`, pair[0], pair[1]),
			func() { grid.Subview1(0, par.Pair(pair[0], pair[1])) })
	}
	fails(`subview of view "grid": dimension 1 needs an int, a par.Pair or par.All`, func() { grid.Subview1(par.All, 1.5) })
	fails(`subview of view "grid": 2 dimensions were kept, but Subview1 must keep 1`, func() { grid.Subview1(par.All, par.All) })
}

func copies(grid par.View2[float64]) {
	fails(`par.DeepCopy: view "grid" is 8 x 64 but view "v" is 64 x 8`, func() { par.DeepCopy(grid, par.NewView2[float64]("v", 64, 8)) })
	fails(`par.ConvertCopy: view "v" is 8 x 63 but view "grid" is 8 x 64`, func() { par.ConvertCopy(par.NewView2[int]("v", 8, 63), grid) })
	fails(`par.DeepCopy from view "grid" to a View that was never allocated: both must first be made with NewView`,
		func() { par.DeepCopy(par.View2[float64]{}, grid) })
	fails(`view "grid": it cannot have both HostSpace and PinnedSpace`, func() { grid.Mirror(par.HostSpace, par.PinnedSpace) })
	fails(`par.PartitionSpace: weight 1 is 0, but each must be above 0`, func() { par.PartitionSpace(1, 0) })
}

func policies() {
	each, box := func(int) {}, par.MDRange([2]int{}, [2]int{2, 2})
	fails(`kernel "k": cannot run the iterations from 0 up to -1`, func() { par.For("k", -1, each) })
	fails(`kernel "k": cannot run the iterations from 5 up to 4`, func() { par.For("k", par.Range(5, 4).Schedule(par.Dynamic), each) })
	fails(`kernel "k": cannot run the iterations from -9223372036854775808 up to 1`, func() { par.For("k", par.Range(-1<<63, 1), each) })
	fails(`kernel "k": cannot run the iterations from 5 up to 4`, func() { par.Scan("k", par.Range(5, 4), func(int, *int, bool) {}) })
	fails(`the chunk size is 0, but must be at least 1`, func() { box.ChunkSize(0) })
	fails(`kernel "k": dimension 1 cannot run from 3 up to 2`, func() { par.For("k", par.MDRange([2]int{0, 3}, [2]int{2, 2}), func([2]int) {}) })
	fails(`kernel "k": the MDRange from [0 0] up to [4294967296 4294967296] has more than 4611686018427387904 iterations`,
		func() { par.For("k", par.MDRange([2]int{}, [2]int{1 << 32, 1 << 32}), func([2]int) {}) })
	fails(`Tiles was given 1 extents, for an MDRange of rank 2`, func() { box.Tiles(2) })
	fails(`the tile's extent along dimension 1 is 0, but must be at least 1`, func() { box.Tiles(2, 0) })
	fails(`only an MDRange has Tiles`, func() { par.Range(0, 1).Tiles(2) })
	fails(`only an MDRange has an Order`, func() { par.Range(0, 1).Order(par.IterateLeft, par.IterateLeft) })
	const count = `kernel "k" does not take an int, so it needs an MDRange or a TeamPolicy, and not a count`
	fails(count, func() { par.For("k", 4, func([2]int) {}) })
	fails(count, func() { par.For("k", 4, func(par.Team) {}) })
}

func teams() {
	each, policy := func(par.Team) {}, par.TeamPolicy(2, par.Auto)
	fails(`the team size is -1, but must be at least 1, or par.Auto`, func() { par.TeamPolicy(2, -1) })
	threads, bytes := par.TeamSizeMax(), par.ScratchSizeMax(0)
	failsOnThisSpace(fmt.Sprintf(`kernel "k" asks for teams of %d threads, but the limit on %s is %d; use par.Auto`, threads+1, par.Space(), threads),
		func() { par.For("k", par.TeamPolicy(2, threads+1), each) })
	fails(`kernel "k": cannot run the iterations from 0 up to -2`, func() { par.For("k", par.TeamPolicy(-2, 1), each) })
	fails(`the vector length is 2048, but must be from 1 to 1024, or par.Auto`, func() { policy.VectorLength(2048) })
	fails(`only a TeamPolicy has a VectorLength`, func() { par.Range(0, 1).VectorLength(4) })
	fails(`only a TeamPolicy has scratch`, func() { par.Range(0, 1).TeamScratch(0, 8) })
	fails(`the scratch level is 2, but must be 0 or 1`, func() { policy.ThreadScratch(2, 8) })
	fails(`a request for -8 bytes of scratch is negative`, func() { policy.TeamScratch(0, -8) })
	fails(`a scratch View cannot have -1 elements of 8 bytes`, func() { par.ScratchSize[int](-1) })
	fails(`a scratch View cannot have 2305843009213693952 elements of 8 bytes`, func() { par.ScratchSize[int](1 << 61) })
	failsOnThisSpace(fmt.Sprintf(`kernel "k" asks for %d bytes of level-0 scratch for each team and 8 for each thread, but the limit is %[1]d in all`, bytes),
		func() { par.For("k", policy.TeamScratch(0, bytes).ThreadScratch(0, 8), each) })
	fails(`kernel "k" asks for 20971521 bytes of level-1 scratch for each team and 0 for each thread, but the limit is 20971520 in all`,
		func() { par.For("k", policy.TeamScratch(1, 20<<20+1), each) })
}

func reductions() {
	fails(`kernel "k": its Reducer has no Join`, func() { par.ReduceWith("k", 4, par.Reducer[int]{}, func(int, *int) {}) })
	fails(`kernel "k": its Reducer has no Join`, func() { par.Reduce2("k", 4, par.LOr(), par.Reducer[int]{}, func(int, *bool, *int) {}) })
	fails(`kernel "k": its Reducer has no Join`, func() { par.ScanWith("k", 4, par.Reducer[int]{}, func(int, *int, bool) {}) })
	fails(`kernel "k" cannot make -1 reductions`, func() { par.ReduceArray("k", 4, par.Sum[int](), -1, func(int, par.View1[int]) {}) })
}
