package cpp

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"stride/exercises"
)

const (
	runLimit = time.Minute
	// shownLines keeps the first error of a template, and leaves out the pages that follow it.
	shownLines = 30
)

// project begins the CMake file. The header is left unoptimised, as are the units, since speed is not being judged.
const project = `cmake_minimum_required(VERSION 3.16)
project(course LANGUAGES CXX)
find_package(Kokkos REQUIRED PATHS ${Kokkos_ROOT} NO_DEFAULT_PATH)
file(WRITE ${CMAKE_BINARY_DIR}/headers.cpp "")
add_library(headers OBJECT ${CMAKE_BINARY_DIR}/headers.cpp)
target_link_libraries(headers PRIVATE Kokkos::kokkos)
target_precompile_headers(headers PRIVATE
  <Kokkos_Core.hpp> <Kokkos_DualView.hpp> <Kokkos_ScatterView.hpp> <Kokkos_UnorderedMap.hpp> <Kokkos_Random.hpp> <Kokkos_Sort.hpp>
  <cmath> <cstdio> <iostream> <vector>)
`

// Options says how to check.
type Options struct {
	// Kokkos is the prefix at which it is installed.
	Kokkos string
	// Run has the programs run too, outside any sandbox.
	Run bool
}

// Check builds the units, and gives what is wrong with each, or nil. Its error is no fault of theirs.
func Check(ctx context.Context, units []Unit, options Options) (faults []error, err error) {
	dir, err := os.MkdirTemp("", "stride-cpp-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	source, build := filepath.Join(dir, "source"), filepath.Join(dir, "build")
	if err := write(source, units); err != nil {
		return nil, err
	}
	kokkos, err := filepath.Abs(options.Kokkos)
	if err != nil {
		return nil, err
	}
	run := func(ctx context.Context, name string, args ...string) error {
		command := exec.CommandContext(ctx, name, args...)
		command.Dir, command.WaitDelay = dir, time.Second
		output, err := command.CombinedOutput()
		if err != nil {
			lines := strings.SplitAfter(strings.ReplaceAll(string(output), source+"/", ""), "\n")
			return fmt.Errorf("%s%s: %w", strings.Join(lines[:min(len(lines), shownLines)], ""), filepath.Base(name), err)
		}
		return nil
	}
	err = run(ctx, "cmake", "-S", source, "-B", build, "-G", "Unix Makefiles", "--log-level=ERROR",
		"-DKokkos_ROOT="+kokkos, "-DCMAKE_RULE_MESSAGES=OFF", "-DCMAKE_RUNTIME_OUTPUT_DIRECTORY="+build)
	if err == nil {
		err = run(ctx, "cmake", "--build", build, "--target", "headers")
	}
	if err != nil {
		return nil, fmt.Errorf("using the Kokkos in %s: %w", kokkos, err)
	}

	faults = make([]error, len(units))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, unit := range units {
		workers.Go(func() error {
			// A "fast" target leaves the shared header alone, so that several can be built at once.
			faults[i] = run(ctx, "cmake", "--build", build, "--target", unit.target+"/fast")
			if faults[i] == nil && unit.program && options.Run {
				ctx, cancel := context.WithTimeout(ctx, runLimit)
				defer cancel()
				faults[i] = run(ctx, filepath.Join(build, unit.target))
			}
			return nil
		})
	}
	_ = workers.Wait() // the errors are in the faults
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return faults, nil
}

func write(dir string, units []Unit) error {
	files, top := map[string][]byte{}, []byte(project)
	for _, unit := range units {
		for _, file := range unit.files {
			files[path.Join(unit.folder, file.Name)] = file.Source
		}
		top = fmt.Appendf(top, "add_subdirectory(%q %s.dir)\ntarget_precompile_headers(%[2]s REUSE_FROM headers)\n",
			path.Join(unit.folder, path.Dir(exercises.CMakeName)), unit.target)
	}
	files["CMakeLists.txt"] = top
	for name, text := range files {
		name = filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(name, text, 0o600); err != nil {
			return err
		}
	}
	return nil
}
