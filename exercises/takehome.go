package exercises

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"stride/runtime/protocol"
)

// CMakeName is the file that builds an exercise's C++.
const CMakeName = "take-home/CMakeLists.txt"

// Program is the name of the executable that the exercise's C++ builds.
func (e *Exercise) Program() string {
	// The suffix keeps an exercise called "all" or "test" clear of CMake's own targets.
	return regexp.MustCompile(`\W`).ReplaceAllString(e.Name, "_") + "_solution"
}

// CMake gives a file that builds the take-home .cpp files into one program, if there are any.
func (e *Exercise) CMake() (file protocol.File, ok bool) {
	var sources []string
	for _, file := range e.TakeHome {
		if path.Ext(file.Name) == ".cpp" {
			sources = append(sources, strconv.Quote(path.Base(file.Name)))
		}
	}
	const text = `# Build against an installed Kokkos, for whichever CPU or GPU it was made:
#
#   cmake -B build -DKokkos_ROOT=/path/to/kokkos -DCMAKE_BUILD_TYPE=Release
#   cmake --build build
#   build/%[1]s
cmake_minimum_required(VERSION 3.16)
project(%[1]s LANGUAGES CXX)

find_package(Kokkos REQUIRED)

add_executable(%[1]s %[2]s)
target_link_libraries(%[1]s PRIVATE Kokkos::kokkos)
`
	return protocol.File{Name: CMakeName, Source: fmt.Appendf(nil, text, e.Program(), strings.Join(sources, " "))}, sources != nil
}

// supplyCMake saves each author from writing the same file.
func (e *Exercise) supplyCMake() {
	hasOwn := slices.ContainsFunc(e.TakeHome, func(f protocol.File) bool { return f.Name == CMakeName })
	if file, ok := e.CMake(); ok && !hasOwn {
		e.TakeHome = append(e.TakeHome, file)
	}
}
