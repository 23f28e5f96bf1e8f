package sim_test

import (
	"bytes"
	"encoding/csv"
	"math"
	"os"
	"strconv"
	"testing"

	"stride/runtime/protocol"
)

func TestSectorsMatchARealGPU(t *testing.T) {
	reader := csv.NewReader(bytes.NewReader(must(os.ReadFile("testdata/patterns_h100.csv"))))
	reader.Comment = '#'
	recorded, kernels := must(reader.ReadAll())[1:], sound(t, fileAt("testdata/patterns.go")).Simulation.Kernels
	if len(kernels) != len(recorded) {
		t.Fatalf("%d kernels ran, and %d were recorded", len(kernels), len(recorded))
	}
	for i, kernel := range kernels {
		expect(t, "kernel", kernel.Label, recorded[i][0])
		var loads, stores protocol.Traffic
		for _, v := range kernel.Views {
			loads, stores = loads.Plus(v.Loads), stores.Plus(v.Stores)
		}
		for k, got := range []protocol.Traffic{loads, stores} {
			requests, sectors := must(strconv.ParseFloat(recorded[i][1+2*k], 64)), must(strconv.ParseFloat(recorded[i][2+2*k], 64))
			simulated, real := float64(got.Sectors)/float64(got.Requests), sectors/requests
			report := t.Logf
			if off := math.Abs(simulated/real - 1); off > 0.05 || math.IsNaN(off) {
				report = t.Errorf
			}
			report("%-36s %-6s simulated %5d / %4d = %5.2f, recorded %5.0f / %4.0f = %5.2f",
				kernel.Label, [...]string{"loads", "stores"}[k], got.Sectors, got.Requests, simulated, sectors, requests, real)
		}
	}
}
