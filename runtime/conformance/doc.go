// Package conformance tests that a program means under Stride what it means under go run.
//
// Each program below testdata has beside it the output of go run, which
//
//	go test ./runtime/conformance -run ProgramsInterpreted -update
//
// writes afresh. The tests of the Go toolchain are run from where it is installed.
package conformance
