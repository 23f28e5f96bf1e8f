package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

// lab holds the programs under comparison, and a place to work.
type lab struct {
	scratch string
	stride  string
	kokkos  string // the prefix at which it is installed
	cxx     string
}

const (
	cxxFlags    = "-std=c++17 -O3 -march=native -fopenmp"
	ompSettings = "OMP_PROC_BIND=spread OMP_PLACES=threads"
)

func newLab(scratch string) (*lab, error) {
	l := &lab{
		scratch: scratch,
		stride:  filepath.Join(scratch, "stride"),
		kokkos:  os.Getenv("KOKKOS_ROOT"),
		cxx:     cmp.Or(os.Getenv("CXX"), "c++"),
	}
	if l.kokkos == "" {
		return nil, errors.New("set KOKKOS_ROOT to the prefix of a Kokkos that was installed with OpenMP")
	}
	if _, err := os.Stat(program("hello.go")); err != nil {
		return nil, fmt.Errorf("run this from the root of the repository: %w", err)
	}
	return l, goBuild(l.stride, ".")
}

func program(file string) string { return filepath.Join("bench", "programs", file) }

// execute returns all that a command printed.
func execute(env []string, command ...string) (string, error) {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env = append(os.Environ(), env...)
	output, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%v: %w\n%s", cmd, err, output)
	}
	return string(output), nil
}

func goBuild(binary, source string) error {
	_, err := execute([]string{"CGO_ENABLED=0"}, "go", "build", "-o", binary, source)
	return err
}

// runStride runs the stride command with the kernel cache of that name, which is cold the first time.
func (l *lab) runStride(cache string, args ...string) (string, error) {
	env := []string{"XDG_CACHE_HOME=" + filepath.Join(l.scratch, "caches", cache)}
	output, err := execute(env, append([]string{l.stride}, args...)...)
	if err == nil && strings.Contains(output, "interpreted") {
		err = fmt.Errorf("kernels were not compiled:\n%s", output)
	}
	return output, err
}

func (l *lab) compileTwin(name string, more ...string) error {
	command := append([]string{l.cxx}, strings.Fields(cxxFlags)...)
	command = append(command, "-isystem", filepath.Join(l.kokkos, "include"), program(name+".cpp"))
	_, err := execute(nil, append(command, more...)...)
	return err
}

func (l *lab) buildTwin(name string) error {
	flags := []string{"-o", filepath.Join(l.scratch, name), "-lkokkoscore", "-ldl"}
	for _, dir := range []string{"lib", "lib64"} {
		flags = append(flags, "-L"+filepath.Join(l.kokkos, dir), "-Wl,-rpath,"+filepath.Join(l.kokkos, dir))
	}
	return l.compileTwin(name, flags...)
}

func (l *lab) runTwin(name string, args ...string) (string, error) {
	env := append(strings.Fields(ompSettings), fmt.Sprint("OMP_NUM_THREADS=", threads()))
	return execute(env, append([]string{filepath.Join(l.scratch, name)}, args...)...)
}

// threads is the number of threads on each side.
func threads() int { return runtime.GOMAXPROCS(0) }

// conditions describes the machine and the software, without which a figure means nothing.
func (l *lab) conditions() (string, error) {
	config, err := os.ReadFile(filepath.Join(l.kokkos, "include", "KokkosCore_config.h"))
	if err != nil {
		return "", err
	}
	if !regexp.MustCompile(`(?m)^#define KOKKOS_ENABLE_OPENMP$`).Match(config) {
		return "", errors.New("this Kokkos was installed without OpenMP")
	}
	cxxVersion, err := execute(nil, l.cxx, "--version")
	if err != nil {
		return "", err
	}
	cxxVersion, _, _ = strings.Cut(cxxVersion, "\n")
	cpu, _ := os.ReadFile("/proc/cpuinfo")
	hugePages, _ := os.ReadFile("/sys/kernel/mm/transparent_hugepage/enabled")
	part := func(name string) string { return find(`KOKKOS_VERSION_`+name+` (\d+)`, config) }

	return fmt.Sprintf("- Machine: %s, %d threads, transparent huge pages %s\n- Stride: %s\n- Kokkos: %s.%s.%s, %s, `%s`, `%s`\n",
		find(`model name\s*: (.*)`, cpu), threads(), find(`\[(\w+)\]`, hugePages), runtime.Version(),
		part("MAJOR"), part("MINOR"), part("PATCH"), cxxVersion, cxxFlags, ompSettings), nil
}

func find(pattern string, text []byte) string {
	if match := regexp.MustCompile(pattern).FindSubmatch(text); match != nil {
		return string(match[1])
	}
	return "unknown"
}
