//go:build linux

package server

import (
	"bufio"
	"flag"
	"fmt"
	"html"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"stride/runtime/omp"
	"stride/runtime/protocol"
	"stride/server/store"
)

var (
	loadStudents = flag.Int("students", 300, "in BenchmarkClass")
	loadTime     = flag.Duration("lesson", 10*time.Minute, "how long BenchmarkClass's students work")
)

const (
	patternsURL = classURL1 + "/lessons/parallel-patterns"
	layoutsURL  = classURL1 + "/lessons/layouts"
)

// lectureHall is the built-in course, served by the real binary with an empty kernel cache.
type lectureHall struct {
	*site
	students []*client
	pid      string
	// sources has the original of every cell, by its address.
	sources map[string]string
	machine omp.Machine
}

func startLectureHall(b *testing.B, students int, flags ...string) *lectureHall {
	h := &lectureHall{site: startSite(b, func(config *Config) { config.CourseDir = "" }), sources: map[string]string{}, machine: omp.ThisMachine()}
	for i := range students {
		student := h.enrol(classURL1, fmt.Sprint("Student ", i), store.Student)
		student.http.Transport = &http.Transport{} // a browser keeps its connection
		h.students = append(h.students, student)
	}
	for _, sheet := range h.server.course.State().Sheets {
		for _, cell := range sheet.Cells {
			h.sources[classURL1+"/"+sheet.Page+"/cells/"+cell.ID] = cell.Source
		}
	}
	h.stop()

	binary := filepath.Join(b.TempDir(), "stride")
	check(b, exec.CommandContext(b.Context(), "go", "build", "-o", binary, "stride").Run())
	process := exec.Command(binary, append([]string{"serve", "--addr", h.config.Addr, "--data", h.config.DataDir}, flags...)...)
	process.Env = append(os.Environ(), "XDG_CACHE_HOME="+b.TempDir(), "STRIDE_DATABASE_URL="+h.config.DatabaseURL)
	process.Stderr, process.SysProcAttr = b.Output(), &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	stdout, err := process.StdoutPipe()
	check(b, err)
	check(b, process.Start())
	b.Cleanup(func() {
		check(b, process.Process.Signal(os.Interrupt))
		check(b, process.Wait())
	})
	_, err = bufio.NewReader(stdout).ReadString('\n')
	check(b, err)
	h.pid = fmt.Sprint(process.Process.Pid)
	return h
}

// together has every student act at once.
func (h *lectureHall) together(act func(seat int, student *client)) {
	var all sync.WaitGroup
	for seat, student := range h.students {
		all.Go(func() { act(seat, student) })
	}
	all.Wait()
}

func (h *lectureHall) children() (pids []string) {
	lists, _ := fs.Glob(h.machine.Files, "proc/"+h.pid+"/task/*/children")
	for _, list := range lists {
		pids = append(pids, strings.Fields(h.machine.Read(list))...)
	}
	return pids
}

// megabytes sums a line of a file that each process has, such as its proportional set size.
func (h *lectureHall) megabytes(file, name string, pids ...string) (sum float64) {
	for _, pid := range pids {
		var kB float64
		_, _ = fmt.Sscan(h.machine.Field(path.Join("proc", pid, file), name), &kB) // it may have ended
		sum += kB * 1024 / 1e6
	}
	return sum
}

// coreSeconds is the CPU time of the server and of all that it has started.
func (h *lectureHall) coreSeconds() (sum float64) {
	for _, pid := range append(h.children(), h.pid) {
		if _, after, ok := strings.Cut(h.machine.Read("proc/"+pid+"/stat"), ") "); ok {
			for _, ticks := range strings.Fields(after)[11:15] {
				var n float64
				_, _ = fmt.Sscan(ticks, &n)
				sum += n / 100
			}
		}
	}
	return sum
}

type stopwatches struct {
	mu    sync.Mutex
	times map[string][]time.Duration
}

func (s *stopwatches) time(name string, act func()) {
	start := time.Now()
	act()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.times == nil {
		s.times = map[string][]time.Duration{}
	}
	s.times[name] = append(s.times[name], time.Since(start))
}

func (s *stopwatches) report(b *testing.B) {
	b.ReportMetric(0, "ns/op")
	for name, times := range s.times {
		b.ReportMetric(percentileMS(times, 50), name+"-median-ms")
		b.ReportMetric(percentileMS(times, 95), name+"-p95-ms")
	}
}

// BenchmarkClass has students arrive within half a minute. About twice a minute each then loads the lesson, edits
// a cell, has it checked, saves it and runs it. Every other edit makes a kernel that nobody has compiled before.
func BenchmarkClass(b *testing.B) {
	const period = 30 * time.Second
	const first, edited = patternsURL + "/cells/axpy", patternsURL + "/cells/reduce"
	h := startLectureHall(b, *loadStudents)
	emptyMB, began, busy := h.megabytes("smaps_rollup", "Pss", h.pid), time.Now(), h.coreSeconds()
	var watches stopwatches
	h.together(func(seat int, student *client) {
		random := rand.New(rand.NewPCG(1, uint64(seat)))
		next, factor := began.Add(time.Duration(random.Int64N(int64(period)))), 1
		for edit := 0; next.Sub(began) < *loadTime && !b.Failed(); edit++ {
			time.Sleep(time.Until(next))
			next = next.Add(period/2 + time.Duration(random.Int64N(int64(period))))
			if (seat+edit)%2 == 0 {
				factor = 1000*seat + edit + 2
			}
			source := strings.Replace(h.sources[edited], "x.At(i)", fmt.Sprintf("%d * x.At(i) // edit %d", factor, edit), 1)
			watches.time("page", func() { student.get(patternsURL) })
			watches.time("help", func() {
				student.expect(http.StatusOK, "POST", edited+"/help", object{"source": source, "topic": protocol.Errors})
			})
			watches.time("save", func() {
				student.expect(http.StatusOK, "PUT", edited+"/draft", object{"source": source, "version": edit})
			})
			kind := "later-run"
			if edit == 0 {
				kind = "first-run"
			}
			watches.time("run", func() {
				watches.time(kind, func() {
					contains(b, html.UnescapeString(student.run(protocol.OK, edited, source).html), fmt.Sprint(float64(28*factor)))
				})
			})
		}
	})
	busy, count := h.coreSeconds()-busy, float64(len(h.students))
	watches.report(b)
	b.ReportMetric(float64(len(watches.times["run"])), "runs")
	b.ReportMetric(busy/time.Since(began).Seconds(), "cores")
	for _, state := range []string{"working", "idle"} {
		b.ReportMetric((h.megabytes("smaps_rollup", "Pss", append(h.children(), h.pid)...)-emptyMB)/count, state+"-MB/student")
		if state == "working" {
			time.Sleep(70 * time.Second)
		}
	}
	b.ReportMetric(emptyMB, "empty-MB")
	// Had any runner been put away, the figure for memory would flatter.
	h.together(func(_ int, student *client) {
		if ran := student.run(protocol.OK, edited, "x.At(1)").began; len(ran) != 1 {
			b.Errorf("%s had to run again: %v", first, ran)
		}
	})
}

// BenchmarkSixtySweeps starts the layouts lesson's sweep for sixty students at once. Another runs small cells meanwhile.
func BenchmarkSixtySweeps(b *testing.B) {
	const sweep, small = layoutsURL + "/cells/sweep", patternsURL + "/cells/reduce"
	h := startLectureHall(b, 61)
	var watches stopwatches
	var sweeping sync.WaitGroup
	sweeping.Add(len(h.students) - 1)
	done := make(chan struct{})
	go func() { sweeping.Wait(); close(done) }()
	began := time.Now()
	h.together(func(seat int, student *client) {
		if seat > 0 {
			defer sweeping.Done()
			watches.time("sweep", func() { contains(b, student.run(protocol.OK, sweep, h.sources[sweep]).html, "<svg", "LayoutLeft") })
			return
		}
		for {
			select {
			case <-done:
				return
			case <-time.After(time.Second):
				watches.time("cell", func() { student.run(protocol.OK, small, h.sources[small]) })
			}
		}
	})
	watches.report(b)
	b.ReportMetric(time.Since(began).Seconds(), "all-s")
}

// BenchmarkMemoryLesson has sixty students each fill 2 GB at once, on a server that has 8 GiB for them all.
func BenchmarkMemoryLesson(b *testing.B) {
	const source = "big := par.NewView1[float64](\"big\", 250_000_000)\npar.Fill(big, 3)\nbig.At(249_999_999)"
	h := startLectureHall(b, 60, "--total-memory", "8GiB")
	var peak float64
	var watching sync.WaitGroup
	done := make(chan struct{})
	watching.Go(func() {
		for {
			select {
			case <-done:
				return
			case <-time.After(100 * time.Millisecond):
				peak = max(peak, h.megabytes("status", "RssAnon", h.children()...))
			}
		}
	})
	var watches stopwatches
	h.together(func(_ int, student *client) {
		watches.time("run", func() { student.run(protocol.OK, patternsURL+"/cells/reduce", source) })
	})
	close(done)
	watching.Wait()
	watches.report(b)
	b.ReportMetric(peak*1e6/(1<<30), "peak-GiB")
}
