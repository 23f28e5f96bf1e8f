package par

import "stride/runtime/internal/core"

// Instance is a queue of launches and copies. Those of one instance run in order, and those of different
// instances in any. The zero Instance is the default one. On a CPU each ends before its call returns.
type Instance struct{ id int }

const everyInstance = core.EveryInstance

var instances int

// PartitionSpace returns a new instance for each weight. The weights are hints of how to share the hardware.
func PartitionSpace(weights ...float64) []Instance {
	parts := make([]Instance, len(weights))
	for i, weight := range weights {
		if !(weight > 0) {
			core.Fail("par.PartitionSpace: weight %d is %v, but each must be above 0", i, weight)
		}
		instances++
		parts[i].id = instances
	}
	return parts
}

// Fence waits until the instance's launches and copies have ended.
func (i Instance) Fence() { core.Fence(i.id) }

// Fence waits until every launch and copy, of every instance, has ended.
func Fence() { core.Fence(everyInstance) }

// Concurrency is the number of iterations that the execution space runs at one time.
func Concurrency() int { return core.Concurrency() }

// Space names the execution space of this run, such as "threads".
func Space() string { return core.Space() }

// Compiled reports whether kernels run as machine code. If not, they are
// hundreds of times slower, and their times say nothing of the hardware.
func Compiled() bool { return core.Compiled() }
