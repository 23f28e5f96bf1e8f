package omp

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"stride/runtime/protocol"
)

// twoSockets has four cores of two threads each: CPUs n and n+4 share a core. The process may not use CPU 7.
func twoSockets(load string) Machine {
	files := fstest.MapFS{"proc/loadavg": {Data: []byte(load + " 0.00 0.00 1/100 7\n")}}
	for cpu := range 8 {
		folder, core := fmt.Sprintf("sys/devices/system/cpu/cpu%d/topology/", cpu), cpu%4
		files[folder+"thread_siblings_list"] = &fstest.MapFile{Data: fmt.Appendf(nil, "%d,%d\n", core, core+4)}
		files[folder+"core_siblings_list"] = &fstest.MapFile{Data: []byte([]string{"0-1,4-5\n", "2-3,6-7\n"}[core/2])}
	}
	return Machine{Files: files, CPUs: ParseCPUs("0-6"), Cores: 7}
}

func settingsOf(environment, load string) Settings {
	values := map[string]string{}
	for setting := range strings.SplitSeq(environment, ";") {
		name, value, _ := strings.Cut(setting, "=")
		values["OMP_"+name] = value
	}
	return Read(func(name string) string { return values[name] }, twoSockets(load))
}

func TestVariablesDecideThreadsAndPlaces(t *testing.T) {
	for environment, want := range map[string]string{
		"":                             "7 []",
		"NUM_THREADS= 3 ,2":            "3 []",
		"NUM_THREADS=32":               "32 []",
		"NUM_THREADS=2;PROC_BIND=TRUE": "2 [[0] [1]]",
		"NUM_THREADS=2;PROC_BIND=false;PLACES=cores":      "2 []",
		"NUM_THREADS=4;PLACES=cores":                      "4 [[0 4] [1 5] [2 6] [3]]",
		"NUM_THREADS=2;PLACES=cores;PROC_BIND=spread":     "2 [[0 4] [2 6]]",
		"NUM_THREADS=2;PLACES=cores;PROC_BIND=master":     "2 [[0 4] [0 4]]",
		"NUM_THREADS=4;PLACES=sockets":                    "4 [[0 1 4 5] [0 1 4 5] [2 3 6] [2 3 6]]",
		"NUM_THREADS=3;PLACES=threads(2)":                 "3 [[0] [0] [1]]",
		"NUM_THREADS=3;PLACES={0:2}:3:2":                  "3 [[0 1] [2 3] [4 5]]",
		"NUM_THREADS=2;PLACES={0:4, !1}, {6:2:-1}":        "2 [[0 2 3] [6 5]]",
		"NUM_THREADS=2;PLACES={7},3:3,!{4}":               "2 [[3] [5]]",
		"DYNAMIC=true":                                    "4 []",
		"DYNAMIC=true;NUM_THREADS=2":                      "2 []",
		"DYNAMIC=false;NUM_THREADS=6":                     "6 []",
		"DYNAMIC=true;NUM_THREADS=6;PROC_BIND=close,true": "4 [[0] [1] [2] [3]]",
	} {
		settings, job := settingsOf(environment, "2.90"), protocol.Job{}
		settings.Apply(&job)
		if got := fmt.Sprint(job.Conditions.Threads, job.Conditions.Affinity); got != want || settings.Ignored != nil {
			t.Errorf("%s: got %s %v, want %s", environment, got, settings.Ignored, want)
		}
	}
}

func TestASweepsOwnCountWins(t *testing.T) {
	job := protocol.Job{Conditions: protocol.Conditions{Threads: 2}}
	if settingsOf("NUM_THREADS=5;PROC_BIND=true", "0").Apply(&job); job.Conditions.Threads != 2 || len(job.Conditions.Affinity) != 2 {
		t.Errorf("got %+v", job.Conditions)
	}
}

func TestMalformedVariablesAreNamedAndIgnored(t *testing.T) {
	for _, setting := range []string{
		"NUM_THREADS=0", "NUM_THREADS=many", "NUM_THREADS=99999", "DYNAMIC=2", "PROC_BIND=near",
		"PLACES=planets", "PLACES={0,1", "PLACES={99}", "PLACES={0:999999}:999999", "PLACES={}", "PLACES=cores(0)",
	} {
		settings, job := settingsOf(setting, "0"), protocol.Job{}
		settings.Apply(&job)
		name, _, _ := strings.Cut(setting, "=")
		if len(settings.Ignored) != 1 || !strings.Contains(settings.Ignored[0], name) || job.Conditions.Threads != 7 || job.Conditions.Affinity != nil {
			t.Errorf("%s: got %q and %+v", setting, settings.Ignored, job.Conditions)
		}
	}
}

func TestQuotasOfBothCgroupVersions(t *testing.T) {
	for want, texts := range map[float64]map[string]string{
		0.5: {"proc/self/cgroup": "0::/a/b\n", "sys/fs/cgroup/a/b/cpu.max": "max 100000\n", "sys/fs/cgroup/a/cpu.max": "50000 100000\n"},
		1: {
			"proc/self/cgroup":                            "3:cpuset:/\n2:cpu,cpuacct:/outside/the/container\n",
			"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us":  "1000\n",
			"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us": "1000\n",
		},
		math.Inf(1): {"proc/self/cgroup": "1:cpu:/\n", "sys/fs/cgroup/cpu/cpu.cfs_quota_us": "-1\n", "sys/fs/cgroup/cpu/cpu.cfs_period_us": "1000\n"},
	} {
		if got := machineWith(texts).quota(); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestMemoryIsTheLeastThatAnyCgroupAllows(t *testing.T) {
	for want, texts := range map[int64]map[string]string{
		1 << 20: {"proc/self/cgroup": "0::/job/step\n", "sys/fs/cgroup/job/step/memory.max": "max\n", "sys/fs/cgroup/job/memory.max": "1048576\n"},
		2 << 20: {"proc/self/cgroup": "4:memory:/\n", "sys/fs/cgroup/memory/memory.limit_in_bytes": "2097152\n"},
		4 << 20: {"proc/self/cgroup": "4:memory:/\n", "sys/fs/cgroup/memory/memory.limit_in_bytes": "9223372036854771712\n"},
	} {
		texts["proc/meminfo"] = "MemTotal:        4096 kB\n"
		if got := machineWith(texts).Memory(); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func machineWith(texts map[string]string) Machine {
	files := fstest.MapFS{}
	for name, text := range texts {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return Machine{Files: files}
}
