package core

import (
	"math/bits"
	"slices"
	"syscall"
	"testing"
)

func allowedCPUs() (cpus []int) {
	var mask cpuMask
	_ = affinityCall(syscall.SYS_SCHED_GETAFFINITY, &mask) // an empty list fails the test
	for word, set := range mask {
		for ; set != 0; set &= set - 1 {
			cpus = append(cpus, 64*word+bits.TrailingZeros64(set))
		}
	}
	return cpus
}

func TestBindKeepsEachWorkerToItsCPUsUntilReleased(t *testing.T) {
	all := allowedCPUs()
	check := func(want [][]int) {
		t.Helper()
		got := make([][]int, len(want))
		if pool.each(len(want), func(worker int) { got[worker] = allowedCPUs() }); !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("the workers may use %v, want %v", got, want)
		}
	}
	affinity := [][]int{all[len(all)-1:], all[:1], all[len(all)-1:]}
	release, err := Bind(affinity)
	if err != nil {
		t.Fatal(err)
	}
	check(affinity)
	release()
	check([][]int{all, all, all})

	if _, err := Bind([][]int{all[:1], {8000}}); err == nil {
		t.Error("a thread was bound to a CPU that does not exist")
	}
	check([][]int{all, all})
}
