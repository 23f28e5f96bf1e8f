package results

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxBytes is the size of the largest file that is read.
const MaxBytes = 256 << 20

// Load reads the file at path. Its errors name the file.
func Load(path string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Parse reads a file's content. Its errors begin with the name.
func Parse(name string, data []byte) (*File, error) {
	file, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	file.Name = name
	return file, nil
}

// UTF8 gives text as it was before a Windows shell or editor saved it with a byte-order mark.
func UTF8(data []byte) []byte {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // what is malformed is replaced
	return decoded
}

func parse(data []byte) (*File, error) {
	const howToWrite = "stride sweep --json FILE writes one, and so does a benchmark run with --benchmark_out=FILE"
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("too large: the limit is %d MiB", MaxBytes>>20)
	}
	data = withoutNonFinite(UTF8(data))
	var document struct {
		Context    Context
		Benchmarks []row
	}
	err := json.Unmarshal(data, &document)
	syntax, isSyntax := errors.AsType[*json.SyntaxError](err)
	switch text := bytes.TrimSpace(data); {
	case len(text) == 0:
		return nil, errors.New("the file is empty")
	case isSyntax && text[0] != '{' && text[0] != '[':
		return nil, errors.New("not JSON, so not a Google Benchmark result file; " + howToWrite)
	case isSyntax && errors.Is(json.NewDecoder(bytes.NewReader(text)).Decode(new(json.RawMessage)), io.ErrUnexpectedEOF):
		return nil, fmt.Errorf("truncated: the JSON breaks off at line %d; did the run finish?", lineAt(text, len(text)))
	case isSyntax:
		return nil, fmt.Errorf("line %d: malformed JSON: %w", lineAt(data, int(syntax.Offset)), err)
	case err != nil || document.Benchmarks == nil:
		return nil, errors.New(`JSON, but not a Google Benchmark result file, which has a "benchmarks" list of objects; ` + howToWrite)
	case len(document.Benchmarks) == 0:
		return nil, errors.New(`the "benchmarks" list is empty`)
	}
	if version := document.Context.Text("json_schema_version"); version != "" && version != "1" {
		return nil, fmt.Errorf("json_schema_version is %s, and only 1 is known", version)
	}
	tests, err := testsOf(document.Benchmarks)
	return &File{Context: document.Context, Tests: tests}, err
}

func lineAt(data []byte, offset int) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }

// withoutNonFinite puts null for the bare NaN and Infinity that the library writes, which JSON does not have.
func withoutNonFinite(data []byte) []byte {
	clean := make([]byte, 0, len(data))
	quoted := false
bytewise:
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case quoted && c == '\\' && i+1 < len(data):
			clean = append(clean, c)
			i++
		case c == '"':
			quoted = !quoted
		case !quoted && (c == '-' || c == 'N' || c == 'I'):
			for _, word := range []string{"NaN", "-NaN", "Infinity", "-Infinity"} {
				if bytes.HasPrefix(data[i:], []byte(word)) {
					clean, i = append(clean, "null"...), i+len(word)-1
					continue bytewise
				}
			}
		}
		clean = append(clean, data[i])
	}
	return clean
}

func field[T any](r row, name string) T {
	value, _ := r[name].(T)
	return value
}

func testsOf(rows []row) (tests []*Test, err error) {
	byName := map[string]*Test{}
	aggregates := map[string]map[string]Repeat{}
	for i, r := range rows {
		name, aggregate := cmp.Or(field[string](r, "run_name"), field[string](r, "name")), field[string](r, "aggregate_name")
		if name == "" {
			return nil, fmt.Errorf(`not a Google Benchmark result file: benchmark %d has no "name"`, i+1)
		}
		if aggregate != "" && !slices.Contains([]string{"mean", "stddev"}, aggregate) {
			continue // a median, a complexity or a user's own statistic
		}
		if byName[name] == nil {
			byName[name], aggregates[name] = &Test{Name: name, Threads: int(field[float64](r, "threads"))}, map[string]Repeat{}
			tests = append(tests, byName[name])
		}
		test := byName[name]
		if field[bool](r, "error_occurred") || field[bool](r, "skipped") {
			test.Error = cmp.Or(field[string](r, "error_message"), "skipped: "+field[string](r, "skip_message"))
			continue
		}
		repeat, err := repeatOf(r)
		if err != nil {
			return nil, fmt.Errorf("benchmark %q %w", name, err)
		}
		if aggregate == "" {
			test.Repeats = append(test.Repeats, repeat)
		} else {
			aggregates[name][aggregate] = repeat
		}
	}
	for _, test := range tests {
		if mean, ok := aggregates[test.Name]["mean"]; ok && test.Repeats == nil {
			test.Repeats, test.Summarised = standIns(mean, aggregates[test.Name]["stddev"]), true
		}
	}
	return tests, nil
}

func repeatOf(r row) (Repeat, error) {
	unit := cmp.Or(field[string](r, "time_unit"), "ns")
	perSecond, known := map[string]float64{"ns": 1e9, "us": 1e6, "ms": 1e3, "s": 1}[unit]
	if time, isNumber := r[RealTime].(float64); !isNumber || time < 0 {
		return Repeat{}, errors.New(`has no "real_time" that is a number of 0 or more, as Google Benchmark's results do`)
	} else if !known {
		return Repeat{}, fmt.Errorf("has the time_unit %q; want ns, us, ms or s", unit)
	}
	repeat := Repeat{Iterations: int(field[float64](r, "iterations")), Figures: map[string]float64{}}
	for name, value := range r {
		switch number, isNumber := value.(float64); name {
		case "family_index", "per_family_instance_index", "repetitions", "repetition_index", "threads", "iterations":
		case RealTime, CPUTime:
			repeat.Figures[name] = number / perSecond
		default:
			if isNumber {
				repeat.Figures[name] = number
			}
		}
	}
	return repeat, nil
}

// standIns makes repeats that have a given mean and deviation, and so give the t-test that the lost ones would.
// In an aggregate's row, "iterations" counts the repeats.
func standIns(mean, deviation Repeat) []Repeat {
	const enough = 100
	count := min(max(mean.Iterations, 1), enough)
	if deviation.Figures == nil {
		count = 1
	}
	repeats := make([]Repeat, count)
	for i := range repeats {
		evenlySpaced := (float64(i) - float64(count-1)/2) / math.Sqrt(float64(count*(count+1))/12)
		repeats[i].Figures = map[string]float64{}
		for name, value := range mean.Figures {
			repeats[i].Figures[name] = value + evenlySpaced*deviation.Figures[name]
		}
	}
	return repeats
}
