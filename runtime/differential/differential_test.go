package differential

import (
	"flag"
	"fmt"
	"go/format"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"stride/runtime/protocol"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the seed of the first random program")
	programs  = flag.Uint64("programs", 400, "the number of random programs")
	keep      = flag.String("keep", "", "a directory in which to leave each program that fails, as a file that go run accepts")
)

// batchSize programs share a file. More would bring the C compiler near its time limit on a busy machine.
const batchSize = 40

// A tally counts programs, by whether they are kernels.
type tally struct {
	sync.Mutex
	kernels, loops, compiledLoops, panics int
}

func TestRandomPrograms(t *testing.T) {
	stride := newEngine(t)
	var seeds []uint64
	for i := range *programs {
		seeds = append(seeds, *firstSeed+i)
	}
	var count tally
	t.Run("seeds", func(t *testing.T) {
		for batch := range slices.Chunk(seeds, batchSize) {
			t.Run(fmt.Sprint(batch[0]), func(t *testing.T) {
				t.Parallel()
				check(t, stride, batch, &count)
			})
		}
	})
	t.Logf("%d kernels and %d host loops agree; %d of the loops ran compiled, and %d ended in a panic",
		count.kernels, count.loops, count.compiledLoops, count.panics)
	// A loop may rightly be left to the interpreter, as when each iteration stores a pointer.
	if len(seeds) >= batchSize && count.compiledLoops*100 < count.loops*70 {
		t.Error("fewer than 70% of the host loops ran compiled")
	}
}

// The interpreter stands in for go run, to which the test above ties it, since a GPU's machine may have no Go.
func TestRandomKernelsOnAGPU(t *testing.T) {
	var seeds []uint64
	for i := range *programs {
		if IsKernel(*firstSeed + i) {
			seeds = append(seeds, *firstSeed+i)
		}
	}
	for _, space := range []protocol.Space{protocol.CUDA, protocol.HIP} {
		t.Run(string(space), func(t *testing.T) {
			stride := newEngine(t)
			if err := stride.Offers(space); err != nil {
				t.Skip(err)
			}
			for batch := range slices.Chunk(seeds, batchSize) {
				source := File(batch...)
				want, got := stride.run(t, source, protocol.Job{Repeatable: true}), stride.run(t, source, protocol.Job{Space: space})
				for _, seed := range batch {
					if name := fmt.Sprint(seed); got.programs[name].output != want.programs[name].output || want.programs[name].output == "" {
						t.Errorf("seed %d: got\n%s%s\nwant\n%s%s", seed, got.programs[name].output, got.failure, want.programs[name].output, want.failure)
					}
				}
			}
		})
	}
}

// check halves a batch that does not run to its end, until it finds the programs to blame.
func check(t *testing.T, stride engine, seeds []uint64, count *tally) {
	runs := stride.compare(t, File(seeds...))
	if half := len(seeds) / 2; !runs.ended() && half > 0 {
		t.Errorf("seeds %d to %d did not all end:\n%s", seeds[0], seeds[len(seeds)-1], runs.describe(""))
		check(t, stride, seeds[:half], count)
		check(t, stride, seeds[half:], count)
		return
	}
	count.Lock()
	defer count.Unlock()
	for _, seed := range seeds {
		name := fmt.Sprint(seed)
		switch got := runs.compiled.programs[name]; {
		case !runs.ended() || !runs.agree(name):
			fail(t, seed, "the runs differ\n"+runs.describe(name))
		case IsKernel(seed) && !got.compiled:
			fail(t, seed, "the kernel was not compiled")
		case IsKernel(seed):
			count.kernels++
		default:
			count.loops++
			if got.compiled {
				count.compiledLoops++
			}
			if !strings.Contains(got.output, "recovered <nil>") {
				count.panics++
			}
		}
	}
}

func fail(t *testing.T, seed uint64, problem string) {
	t.Errorf("go test ./runtime/differential -run Random -programs 1 -seed %d: %s--- program\n%s", seed, problem, formatted(Program(seed)))
	if *keep != "" {
		if err := os.WriteFile(filepath.Join(*keep, fmt.Sprint(seed, ".go")), formatted(File(seed)), 0o600); err != nil {
			t.Error(err)
		}
	}
}

func formatted(source string) []byte {
	if tidy, err := format.Source([]byte(source)); err == nil {
		return tidy
	}
	return []byte(source)
}

func TestASeedGivesOneProgram(t *testing.T) {
	first := File(1, 2, 3)
	if File(1, 2, 3) != first || Program(1) == Program(4) {
		t.Error("programs do not follow their seeds")
	}
}
