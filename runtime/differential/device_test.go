package differential

import (
	"regexp"
	"strings"
	"testing"

	"stride/runtime/front"
	"stride/runtime/kernel"
	"stride/runtime/protocol"
)

// For a GPU the emitter reorders a block's statements. This much of that can be checked with no GPU.
func TestNoValueOfAGPUKernelIsUsedBeforeItIsComputed(t *testing.T) {
	var seeds []uint64
	for i := range 3 * *programs {
		if IsKernel(*firstSeed + i) {
			seeds = append(seeds, *firstSeed+i)
		}
	}
	session, translator := front.NewSession(), kernel.NewTranslator()
	session.Family, translator.ForGPU = protocol.GPUFamily, true
	unit, err := session.Program(protocol.File{Name: "main.go", Source: []byte(File(seeds...))})
	if err != nil {
		t.Fatal(err)
	}
	variants := translator.Plan(unit.Packages, unit.Entries).Kernels
	if len(variants) < len(seeds) {
		t.Fatalf("%d kernels were found in %d programs", len(variants), len(seeds))
	}
	value, definition := regexp.MustCompile(`\bv\d+\b`), regexp.MustCompile(`^\t(v\d+) = [^;]*;\n`)
	for _, variant := range variants {
		if variant.Refusal != nil {
			t.Fatalf("%v: %v", session.SSA.Fset.Position(variant.Refusal.Trace[0]), variant.Refusal)
		}
		used := map[string]bool{}
		for line := range strings.Lines(variant.Routine.DeviceKernel("k", kernel.DeviceOptions{})) {
			if strings.HasSuffix(line, ":\n") {
				clear(used)
			} else if match := definition.FindStringSubmatch(line); match != nil && used[match[1]] {
				t.Errorf("its block has already used%s", line)
			}
			for _, name := range value.FindAllString(line, -1) {
				used[name] = true
			}
		}
	}
}
