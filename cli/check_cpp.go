package cli

import (
	"context"
	"errors"
	"fmt"

	"stride/grader/cpp"
	"stride/lessons"
)

// listingsOf gives the C++ of a lesson's page, and of each of its answers.
func listingsOf(lesson *lessons.Lesson) (pages [][]cpp.Listing) {
	add := func(body *lessons.Body) {
		var page []cpp.Listing
		for _, listing := range body.Kokkos {
			page = append(page, cpp.Listing{File: body.File, Line: listing.Line + 1, Source: listing.Source})
		}
		pages = append(pages, page)
	}
	add(&lesson.Body)
	for _, entry := range lesson.Entries {
		add(&entry.Body)
	}
	return pages
}

func (c *checking) compileCpp(ctx context.Context, kokkos string) error {
	switch {
	case len(c.cpp) == 0:
		return nil
	case kokkos == "" && c.runCpp:
		return errors.New("--run-cpp needs KOKKOS_ROOT, the prefix of an installed Kokkos")
	case kokkos == "":
		_, err := fmt.Fprintf(c.out, "SKIP C++: set KOKKOS_ROOT to an installed Kokkos to compile it (lessons and exercises: %d)\n", len(c.cpp))
		return err
	}
	faults, err := cpp.Check(ctx, c.cpp, cpp.Options{Kokkos: kokkos, Run: c.runCpp})
	for i, fault := range faults {
		summary, problems := "compiled", []error(nil)
		if fault != nil {
			problems = append(problems, fault)
		} else if c.runCpp && c.cpp[i].IsProgram() {
			summary = "compiled and run"
		}
		c.tell("C++ of "+c.cpp[i].Subject, summary, problems)
	}
	return err
}
