package differential

import (
	"os"
	"strings"
	"testing"
)

func TestChosenPrograms(t *testing.T) {
	cases, err := os.ReadFile("testdata/cases.go")
	if err != nil {
		t.Fatal(err)
	}
	runs := newEngine(t).compare(t, prelude+strings.TrimPrefix(string(cases), "package main"))
	if !runs.ended() || len(runs.native.programs) == 0 {
		t.Fatal(runs.describe(""))
	}
	for name := range runs.native.programs {
		if !runs.agree(name) {
			t.Errorf("%s: the runs differ\n%s", name, runs.describe(name))
		} else if !runs.compiled.programs[name].compiled {
			t.Errorf("%s was not compiled", name)
		}
	}
}
