package exercises

import (
	"bytes"
	"testing"
)

func TestBuiltin(t *testing.T) {
	all, err := Builtin()
	if err != nil || len(all) == 0 {
		t.Fatalf("got %d exercises and %v", len(all), err)
	}
	for _, e := range all {
		if !bytes.HasPrefix(e.Starter.Source, []byte("package main")) || len(e.Hints) == 0 || len(e.Wrong) == 0 {
			t.Errorf("%s needs a clean starter, hints and wrong answers", e.Name)
		}
	}
}
