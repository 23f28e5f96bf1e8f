package results

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"stride/internal/version"
	"stride/runtime/omp"
	"stride/runtime/protocol"
	"stride/sandbox"
)

// Context is the conditions of a measurement. Beyond Google Benchmark's own keys, every value is a string.
type Context map[string]any

// NewContext describes a machine as it is now, and those of OpenMP's variables that are set.
func NewContext(machine sandbox.Machine, program string) Context {
	compiler, flags := machine.Compiler()
	megahertz, _ := strconv.ParseFloat(machine.Field("proc/cpuinfo", "cpu MHz"), 64)
	governor := machine.Read("sys/devices/system/cpu/cpu0/cpufreq/scaling_governor")
	c := Context{
		"date": time.Now().Format(time.RFC3339), "host_name": machine.Name, "executable": program,
		"num_cpus": len(machine.CPUs), "mhz_per_cpu": int(megahertz), "cpu_scaling_enabled": governor != "" && governor != "performance",
		"caches": caches(machine.Machine), "load_avg": machine.Loads(),
		"library_version": "stride " + version.String(), "library_build_type": "release", "json_schema_version": 1,

		"stride_version": version.String(), "go_version": runtime.Version(), "usable_cores": strconv.Itoa(machine.Cores),
		"cpu":      cmp.Or(machine.Field("proc/cpuinfo", "model name"), runtime.GOARCH),
		"compiler": cmp.Or(compiler, "none"), "compiler_flags": strings.Join(flags, " "),
	}
	for _, name := range omp.Variables() {
		if value := machine.Getenv(name); value != "" {
			c[name] = value
		}
	}
	return c
}

func caches(machine omp.Machine) []any {
	found := []any{}
	folders, _ := fs.Glob(machine.Files, "sys/devices/system/cpu/cpu0/cache/index*")
	for _, folder := range folders {
		level, _ := strconv.Atoi(machine.Read(folder + "/level"))
		kB, _ := strconv.Atoi(strings.TrimSuffix(machine.Read(folder+"/size"), "K"))
		found = append(found, map[string]any{
			"type": machine.Read(folder + "/type"), "level": float64(level), "size": float64(kB << 10),
			"num_sharing": float64(len(omp.ParseCPUs(machine.Read(folder + "/shared_cpu_list")))),
		})
	}
	return found
}

// AddDevice describes the GPU, if there is one.
func (c Context) AddDevice(device *protocol.Device) {
	if device != nil {
		maps.Copy(c, Context{
			"gpu": device.Name, "gpu_architecture": device.Architecture, "gpu_driver": device.Driver,
			"gpu_compiler": device.Compiler, "gpu_compiler_flags": strings.Join(device.Flags, " "),
			"gpu_memory_bytes": strconv.FormatInt(device.MemoryBytes, 10),
		})
	}
}

// Text gives a value for reading, or nothing if it is absent.
func (c Context) Text(key string) string {
	switch value := c[key].(type) {
	case nil:
		return ""
	case string:
		return value
	}
	if key == "caches" {
		var words []string
		for _, cache := range c.caches() {
			words = append(words, fmt.Sprintf("L%.0f %s %.0f KiB", field[float64](cache, "level"), field[string](cache, "type"), field[float64](cache, "size")/1024))
		}
		return strings.Join(words, ", ")
	}
	text, _ := json.Marshal(c[key]) // it came from JSON, or is bound for it
	return string(text)
}

// Number gives a value that is a number or the text of one, or else 0.
func (c Context) Number(key string) float64 {
	number, _ := strconv.ParseFloat(c.Text(key), 64)
	return number
}

func (c Context) caches() (caches []row) {
	for _, cache := range field[[]any](c, "caches") {
		if r, ok := cache.(row); ok {
			caches = append(caches, r)
		}
	}
	return caches
}

// LargestCache is in bytes.
func (c Context) LargestCache() (bytes int64) {
	for _, cache := range c.caches() {
		bytes = max(bytes, int64(field[float64](cache, "size")))
	}
	return bytes
}

// Hardware names the processor that ran a space's kernels.
func (c Context) Hardware(space protocol.Space) string {
	switch {
	case space == protocol.Sim:
		return "the simulated GPU"
	case space.NeedsGPU():
		return cmp.Or(c.Text("gpu"), "an unnamed GPU")
	}
	return cmp.Or(c.Text("cpu"), c.Text("host_name"), "an unnamed machine")
}

// Table lists all of c, under a title that sums it up.
func (c Context) Table() protocol.Table {
	summary := []string{fmt.Sprintf("%s, %s cores", c.Text("cpu"), c.Text("usable_cores")), c.Text("compiler")}
	if gpu := c.Text("gpu"); gpu != "" {
		summary = append(summary, gpu+", "+c.Text("gpu_driver"))
	}
	for _, name := range omp.Variables() {
		if value := c.Text(name); value != "" {
			summary = append(summary, name+"="+value)
		}
	}
	summary = append(summary, "load "+strings.Trim(c.Text("load_avg"), "[]"), c.Text("library_version"))
	table := protocol.Table{Title: "Context: " + strings.Join(summary, "; "), Columns: []protocol.Column{{Name: "key"}, {Name: "value"}}, Folded: true}
	for _, key := range slices.Sorted(maps.Keys(c)) {
		table.Rows = append(table.Rows, []string{key, c.Text(key)})
	}
	return table
}
