package front_test

import (
	"fmt"
	"strings"
	"testing"

	"stride/runtime/front"
	"stride/runtime/library"
	"stride/runtime/protocol"
)

func TestPruningKeepsWhatOtherPackagesNeed(t *testing.T) {
	for _, path := range library.Importable() {
		if !strings.HasPrefix(path, "stride/") {
			continue
		}
		session, source := front.NewSession(), file(fmt.Sprintf("package main\nimport _ %q\nfunc main() {}", path))
		session.Expect(source)
		if _, err := session.Program(source); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestParAndFadAreFitToBePruned(t *testing.T) {
	for _, family := range []protocol.Family{protocol.CPUFamily, protocol.SimFamily, protocol.GPUFamily} {
		for _, source := range append(library.FilesFor("stride/runtime/par", family), library.Files("stride/runtime/fad")...) {
			if strings.Contains(source.Source, "`") || strings.Contains(source.Source, "/*") {
				t.Errorf("%s has a raw string or a block comment, which pruning cannot read", source.Name)
			}
		}
	}
}

func TestPruningKeepsWhatEachNameNeeds(t *testing.T) {
	for _, path := range []string{"stride/runtime/par", "stride/runtime/fad"} {
		pruneToEachName(t, path)
	}
}

func pruneToEachName(t *testing.T, path string) {
	whole, err := front.NewSession().Import(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range whole.Scope().Names() {
		if !whole.Scope().Lookup(name).Exported() || strings.ContainsAny(name, "3456") { // higher ranks come from one template
			continue
		}
		session := front.NewSession()
		session.Expect(file(fmt.Sprintf("package main\nimport %q\n%s", path, name)))
		if pruned, err := session.Import(path); err != nil || pruned.Scope().Lookup(name) == nil {
			t.Errorf("%s is lost: %v", name, err)
		}
	}
}
