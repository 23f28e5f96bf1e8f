//go:build stride_gpu

package par

// The kernel emitter implements these itself. A launch is blocks of threads, and a thread has lanes.

const onlyCompiled = "only a kernel on a GPU can ask that"

func block() int     { panic(onlyCompiled) }
func blocks() int    { panic(onlyCompiled) }
func thread() int    { panic(onlyCompiled) }
func threads() int   { panic(onlyCompiled) }
func lane() int      { panic(onlyCompiled) }
func lanes() int     { panic(onlyCompiled) }
func warpLanes() int { panic(onlyCompiled) }

// oneTurn is a constant, and true if no block and no thread has more than one tile, team or iteration to run.
func oneTurn() bool { panic(onlyCompiled) }

// axes are the numbers of this block and this thread in a core.Axes.
func axes() (ofBlock, ofThread [3]int) { panic(onlyCompiled) }

// reached says how far on in the launch this lane is. Failures and printed text are put in that order,
// which until it is called is that of the blocks and threads.
func reached(iteration int) { panic(onlyCompiled) }

// syncBlock waits for the block, and syncLanes for the aligned run of so many lanes that this one is in.
func syncBlock()          { panic(onlyCompiled) }
func syncLanes(width int) { panic(onlyCompiled) }

// shuffle gives the value that one of a run of lanes has. All of the run must call it.
func shuffle[T any](value T, from, width int) T { panic(onlyCompiled) }

// lastToFinish reports whether all other blocks have called it already. It then sees what they wrote. All of the block must call it.
func lastToFinish() bool { panic(onlyCompiled) }

// sharedCells is the first of a constant count of values in the block's shared memory. All calls give the same memory.
func sharedCells[T any](count int) View0[T] { panic(onlyCompiled) }

// gridCells is the first of so many values for each block, a constant. They last until the instance's next launch has ended.
func gridCells[T any](countEach int) View0[T] { panic(onlyCompiled) }

// scratchAt is the block's scratch at a constant level.
func scratchAt(level int) View0[uint64] { panic(onlyCompiled) }

// mailbox is what core.Receive gives the host, once posted has been called or the kernel has ended.
func mailbox[T any]() View0[T] { panic(onlyCompiled) }
func posted()                  { panic(onlyCompiled) }
