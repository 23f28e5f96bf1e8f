package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"stride/sandbox"
)

// lab holds the programs under comparison, and a place to work.
type lab struct {
	platform
	scratch string
	stride  string
	kokkos  string // the prefix at which it is installed
	// twins are the paths of the C++ programs that have been built, by name.
	twins map[string]string
	// box is nil until a benchmark needs a warm worker.
	box *sandbox.Sandbox
}

// newLab builds the stride command, unless it is given one.
func newLab(p platform, scratch, stride string) (*lab, error) {
	l := &lab{platform: p, scratch: scratch, kokkos: os.Getenv("KOKKOS_ROOT"), twins: map[string]string{}}
	if l.kokkos == "" {
		return nil, fmt.Errorf("set KOKKOS_ROOT to the prefix of a Kokkos that was installed with %s", p.backEnd)
	}
	if _, err := os.Stat(program("hello.go")); err != nil {
		return nil, fmt.Errorf("run this from the root of the repository: %w", err)
	}
	if l.stride = stride; stride != "" {
		return l, nil
	}
	l.stride = filepath.Join(scratch, "stride")
	return l, goBuild(l.stride, ".")
}

func (l *lab) close() {
	if l.box != nil {
		l.box.Close()
	}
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
	if err == nil && strings.Contains(output, "No C compiler") {
		err = fmt.Errorf("kernels were not compiled:\n%s", output)
	}
	return output, err
}

func (l *lab) compileTwin(name string, more ...string) error {
	command := append([]string{l.cxx}, strings.Fields(l.cxxFlags)...)
	command = append(command, "-isystem", filepath.Join(l.kokkos, "include"), program(name+".cpp"))
	_, err := execute(nil, append(command, more...)...)
	return err
}

func (l *lab) buildTwin(name, binary string) error {
	flags := append([]string{"-o", binary, "-lkokkoscore"}, strings.Fields(l.libraries)...)
	for _, dir := range []string{"lib", "lib64"} {
		flags = append(flags, "-L"+filepath.Join(l.kokkos, dir), "-Xlinker", "-rpath="+filepath.Join(l.kokkos, dir))
	}
	return l.compileTwin(name, flags...)
}

// buildTwins builds, all at once, those that are not in a folder from an earlier run.
func (l *lab) buildTwins(chosen []benchmark, folder string) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	var compilers errgroup.Group
	for _, b := range chosen {
		if b.twin == "" || l.twins[b.twin] != "" {
			continue
		}
		source, err := os.ReadFile(program(b.twin + ".cpp"))
		if err != nil {
			return errors.Join(err, compilers.Wait())
		}
		key := sha256.Sum256(fmt.Appendln(source, l.cxx, l.cxxFlags, l.kokkos))
		binary := filepath.Join(folder, fmt.Sprintf("%s-%x", b.twin, key[:8]))
		l.twins[b.twin] = binary
		if _, err := os.Stat(binary); err != nil {
			compilers.Go(func() error { return l.buildTwin(b.twin, binary) })
		}
	}
	return compilers.Wait()
}

func (l *lab) runTwin(binary string, args ...string) (string, error) {
	env := append(strings.Fields(l.settings), fmt.Sprint("OMP_NUM_THREADS=", threads()))
	return execute(env, append([]string{binary}, args...)...)
}

// threads is the number of threads on each side.
func threads() int { return runtime.GOMAXPROCS(0) }

// conditions describes the machine and the software, without which a figure means nothing.
func (l *lab) conditions() (string, error) {
	config, err := os.ReadFile(filepath.Join(l.kokkos, "include", "KokkosCore_config.h"))
	if err != nil {
		return "", err
	}
	if !regexp.MustCompile(`(?m)^#define KOKKOS_ENABLE_` + strings.ToUpper(l.backEnd) + `$`).Match(config) {
		return "", fmt.Errorf("this Kokkos was installed without %s", l.backEnd)
	}
	cxxVersion, err := execute(nil, l.cxx, "--version")
	if err != nil {
		return "", err
	}
	gpu := ""
	if l.space.NeedsGPU() {
		if gpu, err = execute(nil, "nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader"); err != nil {
			return "", err
		}
		gpu = "- GPU and driver: " + gpu
	}
	cpu, _ := os.ReadFile("/proc/cpuinfo")
	hugePages, _ := os.ReadFile("/sys/kernel/mm/transparent_hugepage/enabled")
	part := func(name string) string { return find(`KOKKOS_VERSION_`+name+` (\d+)`, config) }

	return fmt.Sprintf("- Machine: %s, %d threads, transparent huge pages %s\n%s- Stride: %s\n- Kokkos: %s.%s.%s, %s, `%s`, `%s`\n",
		find(`model name\s*: (.*)`, cpu), threads(), find(`\[(\w+)\]`, hugePages), gpu, runtime.Version(),
		part("MAJOR"), part("MINOR"), part("PATCH"), find(`(.*\d\.\d.*)`, []byte(cxxVersion)), l.cxxFlags, l.settings), nil
}

func find(pattern string, text []byte) string {
	if match := regexp.MustCompile(pattern).FindSubmatch(text); match != nil {
		return string(match[1])
	}
	return "unknown"
}
