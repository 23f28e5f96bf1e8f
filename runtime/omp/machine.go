package omp

import (
	"fmt"
	"io/fs"
	"iter"
	"math"
	"os"
	"path"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// Machine is what Linux says of the processors and the memory. Whatever cannot be read is empty.
type Machine struct {
	// Files is the root of the file system.
	Files fs.FS
	// CPUs are those that this process may run on.
	CPUs []int
	// Cores is how many of them it may keep busy, which a cgroup's quota may lower.
	Cores int
}

// ThisMachine is the one that the caller runs on.
func ThisMachine() Machine {
	m := Machine{Files: os.DirFS("/"), Cores: runtime.GOMAXPROCS(0)}
	m.CPUs = ParseCPUs(m.Field("proc/self/status", "Cpus_allowed_list"))
	// Go follows a quota, but never below two.
	if m.Cores == 2 && os.Getenv("GOMAXPROCS") == "" && m.quota() <= 1 {
		m.Cores = 1
	}
	return m
}

// cgroups yields the folders of this process's cgroup for a controller and of those above it, and whether each is of version 1.
func (m Machine) cgroups(controller string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		for line := range strings.Lines(m.Read("proc/self/cgroup")) {
			fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
			if len(fields) < 3 || fields[1] != "" && !slices.Contains(strings.Split(fields[1], ","), controller) {
				continue
			}
			for group, top := path.Clean("/"+fields[2]), false; !top; group, top = path.Dir(group), group == "/" {
				if !yield(path.Join("sys/fs/cgroup", fields[1], group), fields[1] != "") {
					return
				}
			}
		}
	}
}

// quota is the least share of CPUs that a cgroup allows this process. It is infinite if none sets one.
func (m Machine) quota() float64 {
	least := math.Inf(1)
	for folder, version1 := range m.cgroups("cpu") {
		limit := m.Read(folder + "/cpu.max")
		if version1 {
			limit = m.Read(folder+"/cpu.cfs_quota_us") + " " + m.Read(folder+"/cpu.cfs_period_us")
		}
		var allowed, period float64
		if _, err := fmt.Sscan(limit, &allowed, &period); err == nil && allowed > 0 {
			least = min(least, allowed/period)
		}
	}
	return least
}

// Memory is the bytes that this process and its children may use: the machine's, or less if a cgroup says so.
func (m Machine) Memory() int64 {
	var least int64
	_, _ = fmt.Sscan(m.Field("proc/meminfo", "MemTotal"), &least)
	least <<= 10
	for folder := range m.cgroups("memory") {
		for _, file := range []string{"memory.max", "memory.high", "memory.limit_in_bytes"} {
			if limit, err := strconv.ParseInt(m.Read(folder+"/"+file), 10, 64); err == nil {
				least = min(least, limit)
			}
		}
	}
	return least
}

// Read gives a file's text, without the space around it.
func (m Machine) Read(file string) string {
	text, _ := fs.ReadFile(m.Files, file)
	return strings.TrimSpace(string(text))
}

// Field gives the first value of that name in a file of "name: value" lines.
func (m Machine) Field(file, name string) string {
	for line := range strings.Lines(m.Read(file)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// Loads are the load averages over 1, 5 and 15 minutes.
func (m Machine) Loads() []float64 {
	loads := make([]float64, 3)
	_, _ = fmt.Sscan(m.Read("proc/loadavg"), &loads[0], &loads[1], &loads[2])
	return loads
}

// Load is the first of Loads.
func (m Machine) Load() float64 { return m.Loads()[0] }

// ParseCPUs reads a list such as 0-3,8.
func ParseCPUs(list string) (cpus []int) {
	for span := range strings.SplitSeq(list, ",") {
		from, to, _ := strings.Cut(span, "-")
		if first, err := strconv.Atoi(from); err == nil {
			for cpu := first; cpu <= numberOr(to, first); cpu++ {
				cpus = append(cpus, cpu)
			}
		}
	}
	return cpus
}

func (m Machine) usable(cpus []int) []int {
	return slices.DeleteFunc(cpus, func(cpu int) bool { return !slices.Contains(m.CPUs, cpu) })
}

// places groups the usable CPUs by what they share. It returns nil for an unknown kind.
func (m Machine) places(kind string) (places [][]int) {
	pattern, known := map[string]string{
		"threads": "", "cores": "topology/thread_siblings_list", "sockets": "topology/core_siblings_list",
		"ll_caches": "cache/index*/shared_cpu_list", "numa_domains": "node*/cpulist",
	}[kind]
	if !known {
		return nil
	}
	placed := map[int]bool{}
	for _, cpu := range m.CPUs {
		if placed[cpu] {
			continue
		}
		place := []int{cpu}
		if files, _ := fs.Glob(m.Files, fmt.Sprintf("sys/devices/system/cpu/cpu%d/%s", cpu, pattern)); pattern != "" && files != nil {
			place = m.usable(ParseCPUs(m.Read(files[len(files)-1])))
		}
		for _, sibling := range place {
			placed[sibling] = true
		}
		places = append(places, place)
	}
	return places
}
