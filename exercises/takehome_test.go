package exercises

import (
	"slices"
	"strings"
	"testing"

	"stride/runtime/protocol"
)

func TestEveryBuiltinExerciseHasCppToTakeHome(t *testing.T) {
	for _, e := range must(Builtin()) {
		if !slices.ContainsFunc(e.TakeHome, func(f protocol.File) bool {
			return f.Name == CMakeName && strings.Contains(string(f.Source), `"solution.cpp"`)
		}) {
			t.Errorf("%s has no solution.cpp with a CMake file", e.Name)
		}
	}
}
