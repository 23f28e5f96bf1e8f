// Package cpp proves a course's C++ against real Kokkos.
//
// Each exercise's solution is a [Unit], and so are all the listings of a lesson together. [Check] makes the units
// folders of one CMake project. They share a precompiled header, since reading Kokkos is most of a compiler's work.
package cpp

import (
	"fmt"
	"regexp"
	"strings"

	"stride/exercises"
	"stride/runtime/protocol"
)

// Unit is C++ that is built by itself.
type Unit struct {
	// Subject says whose it is, as in "exercise yax".
	Subject string
	// The files are below folder, and make the CMake target.
	folder, target string
	files          []protocol.File
	program        bool
}

// IsProgram reports whether the unit can be run.
func (u Unit) IsProgram() bool { return u.program }

// Solution gives the unit of an exercise, if it has C++.
func Solution(e *exercises.Exercise) []Unit {
	cmake, ok := e.CMake()
	if !ok {
		return nil
	}
	// Coming last, ours replaces the author's CMake file, which could run any command.
	files := append(append([]protocol.File(nil), e.TakeHome...), cmake)
	return []Unit{{Subject: "exercise " + e.Name, folder: e.Name, target: e.Program(), files: files, program: true}}
}

// Listing is C++ in a lesson. Line is that of its first line in File.
type Listing struct {
	File   string
	Line   int
	Source string
}

// Listings gives the unit of a lesson, if it has C++. A listing sees the names of the earlier ones of its page.
func Listings(lesson string, pages [][]Listing) []Unit {
	var includes, text strings.Builder
	for number, page := range pages {
		if len(page) == 0 {
			continue
		}
		var outer, inner strings.Builder
		for _, listing := range page {
			listing.write(&includes, &outer, &inner)
		}
		fmt.Fprintf(&text, "namespace page%d {\n%svoid listings() {\n%s%s}}\n", number, &outer, &inner, strings.Repeat("}};", len(page)))
	}
	if text.Len() == 0 {
		return nil
	}
	target := fmt.Sprintf("lesson_%x", lesson)
	cmake := fmt.Sprintf("add_library(%s OBJECT listings.cpp)\ntarget_link_libraries(%[1]s PRIVATE Kokkos::kokkos)\n", target)
	return []Unit{{Subject: "lesson " + lesson, folder: target, target: target, files: []protocol.File{
		{Name: "take-home/listings.cpp", Source: []byte(includes.String() + text.String())},
		{Name: exercises.CMakeName, Source: []byte(cmake)},
	}}}
}

// write deals a listing's lines to the top of the file, to file scope and to a function. There it opens
// a lambda whose parameters are what the listing is given, and leaves that open for the next listing.
func (l Listing) write(includes, outer, inner *strings.Builder) {
	at := func(offset int) string {
		return fmt.Sprintf("#line %d %q\n", l.Line+strings.Count(l.Source[:offset], "\n"), l.File)
	}
	// A header cannot be read inside a namespace. Once read above it, it is harmless there.
	for _, include := range regexp.MustCompile(`(?m)^#include (<.*>)`).FindAllStringSubmatch(l.Source, -1) {
		fmt.Fprintf(includes, "#if __has_include(%s)\n%s\n#endif\n", include[1], include[0])
	}
	split := max(strings.Index(l.Source, "// In main:"), 0)
	if strings.Contains(l.Source, "int main(") {
		split = len(l.Source)
	}
	given := ""
	if match := regexp.MustCompile(`(?m)^// Given: (.*)`).FindStringSubmatchIndex(l.Source); match != nil {
		given = "\n" + at(match[0]) + l.Source[match[2]:match[3]] + "\n"
	}
	fmt.Fprintf(outer, "%s%s\n", at(0), l.Source[:split])
	fmt.Fprintf(inner, "(void)[&](%s) {{\n%s%s\n", given, at(split), l.Source[split:])
}
