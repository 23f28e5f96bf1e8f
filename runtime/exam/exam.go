// Package exam is the harness of an exercise's driver. Learners cannot import it.
//
// A driver builds inputs from the seed, calls the answer and records what came
// back. It runs once with the reference solution and once with the submission,
// and the grader compares the two records from outside.
package exam

import (
	"fmt"
	"math"

	"stride/runtime/internal/core"
	"stride/runtime/protocol"
)

var currentCase string

// Seed is the number from which all inputs must follow.
func Seed() uint64 { return core.Seed() }

// Case begins a case. The events and records that follow belong to it.
func Case(name string) {
	currentCase = name
	core.Report(protocol.Report{Record: &protocol.Record{Case: name}}, name)
}

// Record hands the grader an output of the current case.
func Record(name string, values ...float64) {
	record := protocol.Record{Case: currentCase, Name: name}
	for _, value := range values {
		record.Bits = append(record.Bits, math.Float64bits(value))
	}
	core.Report(protocol.Report{Record: &record}, fmt.Sprint(name, ": ", values))
}
