package main

import (
	"bytes"
	"os"
	"testing"
)

func TestRanksAreCurrent(t *testing.T) {
	for template, generated := range map[string]string{"ranks.tmpl": "../../ranks.go", "../../../fad/ranks.tmpl": "../../../fad/ranks.go"} {
		want, err := generate(template)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := os.ReadFile(generated); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s: run go generate ./runtime/par ./runtime/fad (%v)", generated, err)
		}
	}
}
