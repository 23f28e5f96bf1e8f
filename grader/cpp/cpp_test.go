package cpp_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"stride/exercises"
	"stride/grader/cpp"
	"stride/runtime/protocol"
)

func lesson(name string, sources ...string) []cpp.Unit {
	var page []cpp.Listing
	for i, source := range sources {
		page = append(page, cpp.Listing{File: name + "/lesson.md", Line: 100 * (i + 1), Source: source})
	}
	return cpp.Listings(name, [][]cpp.Listing{page, nil})
}

func solution(name, source string) []cpp.Unit {
	return cpp.Solution(&exercises.Exercise{Name: name, TakeHome: []protocol.File{
		{Name: exercises.CMakeName, Source: []byte(`message(FATAL_ERROR "the author's commands were run")`)},
		{Name: "take-home/solution.cpp", Source: []byte(source)},
	}})
}

func TestOnlyCppMakesAUnit(t *testing.T) {
	notes := &exercises.Exercise{Name: "notes", TakeHome: []protocol.File{{Name: "take-home/notes.txt"}}}
	if units := slices.Concat(lesson("prose"), cpp.Solution(notes)); len(units) > 0 {
		t.Errorf("got %v", units)
	}
}

func TestAgainstKokkos(t *testing.T) {
	kokkos := os.Getenv("KOKKOS_ROOT")
	if kokkos == "" {
		t.Skip("KOKKOS_ROOT names no installed Kokkos")
	}
	tests := []struct {
		units []cpp.Unit
		fault string
	}{
		{lesson("sound",
			"// Given: int n\nKokkos::View<int*> x(\"x\", n);",
			"template <class V> KOKKOS_FUNCTION int first(V v) { return v(0); }\n// In main:\nint n = first(x); // declared again",
			"#include <map>\nint main() { return std::map<int, int>().size(); }"), ""},
		{lesson("typo", "Kokkos::fence();", "struct S {};\n// In main:\nKokkos::fense();"), "typo/lesson.md:202:"},
		{lesson("ungiven", "x(0) = 1;"), "ungiven/lesson.md:100:"},
		{solution("all", "int main() { Kokkos::ScopeGuard kokkos; }"), ""},
		{solution("broken", "\nint main() { return missing; }"), "broken/take-home/solution.cpp:2:"},
		{solution("wrong answer", `int main() { std::puts("got 3, want 4"); return 1; }`), "got 3, want 4"},
	}
	var units []cpp.Unit
	for _, test := range tests {
		units = append(units, test.units...)
	}
	if _, err := cpp.Check(t.Context(), units, cpp.Options{Kokkos: t.TempDir()}); err == nil {
		t.Error("a folder with no Kokkos was accepted, so another Kokkos was used")
	}
	faults, err := cpp.Check(t.Context(), units, cpp.Options{Kokkos: kokkos, Run: true})
	if err != nil {
		t.Fatal(err)
	}
	for i, test := range tests {
		if got := faults[i]; (got == nil) != (test.fault == "") || got != nil && !strings.Contains(got.Error(), test.fault) {
			t.Errorf("%s: got %v, want %q", units[i].Subject, got, test.fault)
		}
	}
}
