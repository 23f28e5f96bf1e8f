package interp_test

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"stride/runtime/backend"
	"stride/runtime/front"
	"stride/runtime/interp"
	"stride/runtime/protocol"
)

// BenchmarkPrograms checks, lowers and interprets programs of the kind that learners write.
func BenchmarkPrograms(b *testing.B) {
	names, _ := filepath.Glob("testdata/*.go") // the pattern is well formed
	for _, name := range names {
		source, err := os.ReadFile(name)
		if err != nil {
			b.Fatal(err)
		}
		b.Run(filepath.Base(name), func(b *testing.B) {
			for b.Loop() {
				session, host := front.NewSession(), backend.NewHost(nil, 1)
				unit, err := session.Program(protocol.File{Name: name, Source: source})
				if err != nil {
					b.Fatal(err)
				}
				host.Interpret = true
				machine := interp.New(session.SSA, host)
				machine.Options = interp.Options{Stdout: io.Discard, Stderr: io.Discard}
				for _, entry := range unit.Entries {
					if _, failure := machine.Call(entry); failure != nil {
						b.Fatal(failure.Message)
					}
				}
			}
		})
	}
}
