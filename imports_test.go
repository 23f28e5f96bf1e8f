package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers may each import themselves and those after them. A package belongs to the longest that begins its path.
var layers = []string{
	"bench", "deploy", "docs", "cli", "server", "web",
	"server/search", "server/spreadsheet", "server/store", "server/terms", // pages show what these hold
	"lessons", "grader", "exercises",
	"internal/trial", // only tests import it
	"sandbox", "runtime", "internal",
}

// engine is what reads or runs a learner's code, which only a sandboxed runner may do.
var engine = []string{"runtime/runner", "runtime/front", "runtime/editor", "runtime/interp", "runtime/sim"}

func layerOf(path string) int {
	best := -1
	for i, layer := range layers {
		if strings.HasPrefix(path+"/", layer+"/") && (best < 0 || len(layer) > len(layers[best])) {
			best = i
		}
	}
	return best
}

// listed gives a list of paths for each package below the root, without the module's name.
func listed(t *testing.T, field string) map[string][]string {
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .`+field+` " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	lists := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		if path, below := strings.CutPrefix(paths[0], "stride/"); below {
			lists[path] = paths[1:]
		}
	}
	return lists
}

func TestImportsPointOneWay(t *testing.T) {
	for path, imports := range listed(t, "Imports") {
		if layerOf(path) < 0 {
			t.Errorf("%s is in no layer", path)
		}
		for _, imported := range imports {
			if imported, ours := strings.CutPrefix(imported, "stride/"); ours && layerOf(imported) < layerOf(path) {
				t.Errorf("%s imports %s, which is above it", path, imported)
			}
		}
	}
}

func TestOnlyARunnerHoldsTheEngine(t *testing.T) {
	needs := listed(t, "Deps")
	for _, part := range engine {
		if needs[part] == nil {
			t.Errorf("there is no package %s", part)
		}
		if slices.Contains(needs["cli"], "stride/"+part) {
			t.Errorf("the commands and the server can reach %s", part)
		}
	}
}

// These are written out by stride new --module, to work with Go alone.
func TestWhatLearnersImportNeedsNoOtherModule(t *testing.T) {
	needs := listed(t, "Deps")
	for _, path := range []string{"runtime/par", "runtime/fad", "runtime/chart"} {
		if len(needs[path]) == 0 {
			t.Errorf("there is no package %s", path)
		}
		for _, needed := range needs[path] {
			if host, _, _ := strings.Cut(needed, "/"); strings.Contains(host, ".") {
				t.Errorf("%s needs %s", path, needed)
			}
		}
	}
}
