package main

import (
	"bytes"
	"os"
	"testing"
)

func TestRanksAreCurrent(t *testing.T) {
	want, err := generate()
	if err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile("../../ranks.go"); err != nil || !bytes.Equal(got, want) {
		t.Errorf("run go generate ./runtime/par (%v)", err)
	}
}
