package sandbox

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// findCompiler returns nil if there is no C compiler, and an error if one that was asked for is missing.
func findCompiler(choice string) (*compiler, error) {
	words := strings.Fields(cmp.Or(choice, os.Getenv("STRIDE_CC"), os.Getenv("CC")))
	// A compiler cache could not write in the sandbox, and Stride has its own.
	if len(words) > 1 && strings.HasSuffix(words[0], "ccache") {
		words = words[1:]
	}
	if len(words) == 0 {
		for _, name := range []string{"cc", "gcc", "clang"} {
			if path, err := lookPath(name); err == nil {
				return newCompiler(path, nil)
			}
		}
		return nil, nil
	}
	if words[0] == "none" {
		return nil, nil
	}
	path, err := lookPath(words[0])
	if err != nil {
		return nil, fmt.Errorf("finding the C compiler (set STRIDE_CC to another, or to none): %w", err)
	}
	return newCompiler(path, words[1:])
}

// lookPath is exec.LookPath, but passes over the links with which ccache poses as a compiler.
func lookPath(name string) (string, error) {
	path, err := exec.LookPath(name)
	if err != nil || !isCompilerCache(path) {
		return path, err
	}
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if path, err := exec.LookPath(filepath.Join(dir, filepath.Base(name))); err == nil && !isCompilerCache(path) {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is only a link to ccache", path)
}

func isCompilerCache(path string) bool {
	target, _ := filepath.EvalSymlinks(path)
	return strings.HasSuffix(target, "ccache")
}

func newCompiler(path string, ownFlags []string) (*compiler, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	binary, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, err
	}
	flags := compilerFlags(strings.Contains(filepath.Base(binary), "clang"))
	command := slices.Concat([]string{path}, flags, []string{"-o", libraryName, "-x", "c", "-"}, ownFlags)
	return &compiler{
		command: command,
		flags:   slices.Concat(flags, ownFlags),
		version: sync.OnceValue(func() string {
			printed, _ := exec.Command(path, "--version").Output()
			first, _, _ := strings.Cut(string(printed), "\n")
			return cmp.Or(first, path)
		}),
		toolchain: sync.OnceValue(func() []string { return toolchainOf(path) }),
		timeLimit: compileTime,
		identity: sync.OnceValue(func() string {
			return fmt.Sprintf("%q %s %s %s", command, describeFile(binary), runtime.GOARCH, describeCPU())
		}),
	}, nil
}

// compilerFlags keep Go's arithmetic: no fused or reordered floating point, and
// integers that wrap. -O2 never interchanges loops, which would undo the lesson.
func compilerFlags(clang bool) []string {
	flags := []string{
		"-std=gnu11", "-O2", "-ftree-vectorize", "-march=native",
		"-ffp-contract=off", "-fwrapv", "-fno-strict-aliasing", "-fno-math-errno",
		"-fno-stack-protector", "-fno-asynchronous-unwind-tables",
		"-fPIC", "-shared", "-nostdlib", "-nostdinc", "-pipe", "-w",
	}
	if !clang {
		flags = append(flags, "-fvect-cost-model=dynamic", "-fno-use-linker-plugin",
			// A row of a tile is quicker unrolled in full than as a loop, or as a call of memcpy.
			"-fpeel-loops", "--param=max-completely-peel-times=32", "--param=max-completely-peeled-insns=400",
			"-fno-tree-loop-distribute-patterns")
	}
	return flags
}

// toolchainOf lists the system's programs and libraries, and those installed with the
// compiler. A cluster's modules keep its assembler, linker and libraries elsewhere again.
func toolchainOf(compiler string) []string {
	paths := slices.DeleteFunc(filepath.SplitList(os.Getenv("LD_LIBRARY_PATH")), func(dir string) bool { return !filepath.IsAbs(dir) })
	paths = append(paths, "/nix/store")
	prefixes := []string{"/", "/usr", "/usr/local"}
	for _, name := range []string{compiler, "as", "ld"} {
		program, err := exec.LookPath(name)
		if err != nil {
			continue // a compiler may bring its own
		}
		paths = append(paths, program)
		program, _ = filepath.EvalSymlinks(program) // LookPath has followed it
		if dir := filepath.Dir(program); filepath.Base(dir) == "bin" {
			prefixes = append(prefixes, filepath.Dir(dir))
		}
	}
	slices.Sort(prefixes)
	for _, prefix := range slices.Compact(prefixes) {
		for _, pattern := range []string{"bin", "lib", "lib64", "libexec", "*-linux-gnu"} {
			dirs, _ := filepath.Glob(filepath.Join(prefix, pattern))
			paths = append(paths, dirs...)
		}
	}
	return paths
}

// describeFile changes when a compiler is upgraded, and is quicker than asking for its version.
func describeFile(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(path, " ", info.Size(), " ", info.ModTime().UnixNano())
}

// describeCPU gives what -march=native depends on, since unlike machines may share a home directory.
func describeCPU() string {
	file, err := os.Open("/proc/cpuinfo")
	if err != nil {
		host, _ := os.Hostname()
		return host
	}
	defer discard(file)
	var description []string
	for lines := bufio.NewScanner(file); lines.Scan() && lines.Text() != ""; {
		name, _, _ := strings.Cut(lines.Text(), ":")
		switch strings.TrimSpace(name) {
		case "vendor_id", "cpu family", "model", "model name", "flags", "CPU implementer", "CPU part", "Features":
			description = append(description, lines.Text())
		}
	}
	return strings.Join(description, "\n")
}
