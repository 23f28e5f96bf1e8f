package server

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"stride/runtime/protocol"
)

const benchSetUp = `import ("fmt"; "stride/runtime/par")
v := par.NewView1[float64]("v", 4096)
par.Fill(v, 1)`

func kernelCell(factor int) string {
	return fmt.Sprintf(`par.Reduce("sum", v.Extent(0), func(i int, update *float64) { *update += %d * v.At(i) })`, factor)
}

func plainCell(n int) string { return fmt.Sprintf("x := %d\nfmt.Println(x * 2)\nv.At(0) + 1", n) }

func startBench(b *testing.B) *site {
	s := startSite(b, withKernelCache(b, b.TempDir()))
	s.http.Transport = &http.Transport{} // a browser keeps its connection
	s.needCompiler()
	s.run(protocol.OK, firstCellURL, benchSetUp)
	return s
}

// timeCell is the time from sending a request to reading the end of its response.
func (s *site) timeCell(source string) time.Duration {
	start := time.Now()
	s.run(protocol.OK, secondCellURL, source)
	return time.Since(start)
}

func percentileMS(times []time.Duration, percent int) float64 {
	return slices.Sorted(slices.Values(times))[len(times)*percent/100].Seconds() * 1000
}

// timeEach reports the spread of what once returns, in place of the mean of the whole loop.
func timeEach(b *testing.B, once func(n int) time.Duration) {
	var times []time.Duration
	for b.Loop() {
		times = append(times, once(len(times)))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(percentileMS(times, 50), "median-ms")
	b.ReportMetric(percentileMS(times, 95), "p95-ms")
}

func BenchmarkWarmCell(b *testing.B) {
	s := startBench(b)
	timeEach(b, func(n int) time.Duration { return s.timeCell(plainCell(n)) })
}

func BenchmarkKnownKernel(b *testing.B) {
	s := startBench(b)
	s.timeCell(kernelCell(2))
	timeEach(b, func(int) time.Duration { return s.timeCell(kernelCell(2)) })
}

func BenchmarkNewKernel(b *testing.B) {
	s := startBench(b)
	timeEach(b, func(n int) time.Duration { return s.timeCell(kernelCell(n + 2)) })
}

// BenchmarkTwoHundredthCell compares the first ten cells of a notebook with the last ten of 200.
func BenchmarkTwoHundredthCell(b *testing.B) {
	s := startBench(b)
	var early, late []time.Duration
	for b.Loop() {
		s.expect(http.StatusOK, "POST", lessonURL+"/restart", nil)
		s.run(protocol.OK, firstCellURL, benchSetUp)
		var times []time.Duration
		for n := range 200 {
			times = append(times, s.timeCell(fmt.Sprintf("func f%d() int { return %[1]d }\ny%[1]d := f%[1]d()\n%s", n, plainCell(n))))
		}
		early, late = append(early, times[:10]...), append(late, times[190:]...)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(percentileMS(early, 50), "first-ms")
	b.ReportMetric(percentileMS(late, 50), "200th-ms")
}

func BenchmarkInterrupt(b *testing.B) {
	for _, c := range []struct{ name, loop string }{
		{"host", "for { v.Set(0, v.At(0)+1) }"},
		{"kernel", `par.For("spin", 64, func(i int) { for { v.Set(i, v.At(i)+1) } })`},
	} {
		b.Run(c.name, func(b *testing.B) {
			s := startBench(b)
			timeEach(b, func(int) time.Duration {
				looping := s.startRun(secondCellURL, object{"source": "fmt.Println()\n" + c.loop}).untilOutput()
				time.Sleep(200 * time.Millisecond) // long enough for the loop to be compiled
				start := time.Now()
				s.expect(http.StatusNoContent, "POST", lessonURL+"/stop", nil)
				looping.finish(protocol.Interrupted)
				return time.Since(start)
			})
		})
	}
}
