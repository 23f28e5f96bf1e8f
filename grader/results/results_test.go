package results

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"stride/internal/need"
	"stride/runtime/omp"
	"stride/sandbox"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// sample has a test whose times are multiples of 2^-10 s, which every unit holds exactly, and one that failed.
func sample(slowdown float64) *File {
	test := &Test{Name: "yAx/rows:64", Threads: 2}
	for i := range 10 {
		seconds := slowdown * float64(100+i) / 1024
		test.Repeats = append(test.Repeats, Repeat{7, map[string]float64{RealTime: seconds, CPUTime: 2 * seconds, BytesPerSecond: 8 / seconds}})
	}
	return &File{
		Name: "sample", Context: NewContext(sandbox.Machine{
			Machine: omp.ThisMachine(), Name: "here", Getenv: os.Getenv, Compiler: func() (string, []string) { return "cc 1", []string{"-O2"} },
		}, "yax.go"),
		Tests: []*Test{test, {Name: "yAx/rows:128", Threads: 1, Error: "memory limit exceeded"}},
	}
}

func TestWhatIsWrittenIsReadBackHoweverItWasSaved(t *testing.T) {
	file := sample(1)
	text := must(file.JSON())
	windows := []byte(strings.ReplaceAll(strings.TrimSpace(string(text)), "\n", "\r\n"))
	for name, data := range map[string][]byte{
		"plain": text, "BOM": must(unicode.UTF8BOM.NewEncoder().Bytes(windows)),
		"UTF-16": must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(windows)),
	} {
		got := must(Parse(name, data))
		if !reflect.DeepEqual(got.Tests, file.Tests) || !reflect.DeepEqual(got.Context.Table(), file.Context.Table()) {
			t.Errorf("%s: got %s", name, must(got.JSON()))
		}
	}
}

func TestOnlyVariablesThatAreSetAreInTheContext(t *testing.T) {
	t.Setenv("OMP_PLACES", "cores")
	t.Setenv("OMP_DYNAMIC", "")
	context := sample(1).Context
	if _, present := context["OMP_DYNAMIC"]; present || context.Text("OMP_PLACES") != "cores" || context.Number("num_cpus") < 1 {
		t.Errorf("got %v", context)
	}
}

func TestBadFilesAreNamedWithTheirCause(t *testing.T) {
	whole := string(must(sample(1).JSON()))
	cases := map[string]string{
		"": "empty", " \n": "empty", "\ufeff": "empty", `{"benchmarks": []}`: "list is empty",
		"name,iterations,real_time\n": "not JSON", "\x89PNG\r\n": "not JSON", "BenchmarkSort-8 100 12 ns/op": "not JSON",
		`{"name": "left-pad"}`: "not a Google Benchmark", `[1, 2]`: "not a Google Benchmark", `null`: "not a Google Benchmark",
		`{"benchmarks": [3]}`: "not a Google Benchmark", `{"benchmarks": [null]}`: `no "name"`,
		`{"benchmarks": [{"name": "a", "stats": {}}]}`:                          `"a" has no "real_time"`,
		`{"benchmarks": [{"name": "a", "real_time": NaN}]}`:                     `"a" has no "real_time"`,
		`{"benchmarks": [{"name": "a", "real_time": 1, "time_unit": "days"}]}`:  `time_unit "days"`,
		`{"context": {"json_schema_version": 2}, "benchmarks": [{"name":"a"}]}`: "json_schema_version is 2",
		"{\n\"benchmarks\": [,]}":                                               "line 2: malformed", whole + whole: "malformed",
	}
	for end := 1; end < len(whole)-2; end += 37 {
		cases[whole[:end]] = "truncated"
	}
	for text, want := range cases {
		if _, err := Parse("bad.json", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), "bad.json: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %q", text, err, want)
		}
	}
}

func TestFilesOfTheRealLibraryAreRead(t *testing.T) {
	folder := t.TempDir()
	suite, written := filepath.Join(folder, "suite"), filepath.Join(folder, "suite.json")
	if output, err := exec.Command(need.Program(t, "g++"), "-o", suite, "testdata/suite.cc", "-lbenchmark", "-lpthread").CombinedOutput(); err != nil {
		need.NoError(t, fmt.Errorf("libbenchmark-dev is needed: %w\n%s", err, output))
	}
	must(exec.Command(suite, "--benchmark_out="+written).Output())

	var got []string
	tests := must(Load(written)).Tests
	for _, test := range tests {
		family, _, _ := strings.Cut(test.Name, "/")
		got = append(got, fmt.Sprintf("%s %d %v %s", family, len(test.Repeats), test.Summarised, test.Error))
	}
	want := []string{"repeated 4 false ", "summarised 5 true ", "growth 1 false ", "growth 1 false ", "manual 1 false ", `broken 0 false no "NaN" here`}
	if !slices.Equal(got, want) {
		t.Fatalf("got %q", got)
	}
	if seconds := tests[4].Values(RealTime).Mean(); seconds != 0.25 {
		t.Errorf("the manual time is %v s", seconds)
	}

	// Our statistics are the library's, whether from its repeats or from stand-ins.
	var document struct{ Benchmarks []row }
	if err := json.Unmarshal(withoutNonFinite(must(os.ReadFile(written))), &document); err != nil {
		t.Fatal(err)
	}
	for i, perSecond := range []float64{1e6, 1e9} {
		times := tests[i].Values(RealTime)
		for suffix, ours := range map[string]float64{"_mean": times.Mean(), "_stddev": times.Deviation()} {
			at := slices.IndexFunc(document.Benchmarks, func(r row) bool { return r["name"] == tests[i].Name+suffix })
			if theirs := field[float64](document.Benchmarks[at], RealTime) / perSecond; math.Abs(ours-theirs) > 1e-6*times.Mean() {
				t.Errorf("%s%s is %v, and the library says %v", tests[i].Name, suffix, ours, theirs)
			}
		}
	}
}

func TestGoogleBenchmarksOwnToolReadsOurFiles(t *testing.T) {
	const tool = "/usr/share/benchmark/compare.py" // from Debian's libbenchmark-tools, which runs on Debian's Python
	_, err := os.Stat(tool)
	need.NoError(t, err)
	folder := t.TempDir()
	for name, slowdown := range map[string]float64{"old.json": 1, "new.json": 1.25} {
		if err := os.WriteFile(filepath.Join(folder, name), must(sample(slowdown).JSON()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	command := exec.Command(need.Program(t, "/usr/bin/python3"), tool, "--no-color", "benchmarks", "old.json", "new.json")
	command.Dir = folder
	output, err := command.CombinedOutput()
	report := strings.Join(strings.Fields(string(output)), " ")
	for _, want := range []string{"yAx/rows:64_mean +0.2500 +0.2500", "yAx/rows:64_pvalue 0.0002 0.0002 U Test, Repetitions: 10 vs 10"} {
		if err != nil || !strings.Contains(report, want) {
			t.Fatalf("%v: no %q in\n%s", err, want, output)
		}
	}
}
