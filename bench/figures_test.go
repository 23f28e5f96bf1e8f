package main

import "testing"

func TestTable(t *testing.T) {
	read := func(output string) []figure {
		figures, err := printedFigures(output, nil)
		if err != nil {
			t.Fatal(err)
		}
		return figures
	}
	stride := read("dot\t9\tGB/s\nedit\t100\tms\ndot\t12\tGB/s\nedit\t140\tms\n")
	rival := read("edit\t3000\tms\ndot\t10\tGB/s\nedit\t3000\tms\ndot\t10\tGB/s\n")
	const want = `| | Stride | C++ | Stride ÷ C++ |
|---|---|---|---|
| dot | 10.5 GB/s (9.00 to 12.0) | 10.0 GB/s (10.0 to 10.0) | 1.05 |
| edit | 120 ms (100 to 140) | 3000 ms (3000 to 3000) | 1/25.0 |
`
	if got, err := table(stride, rival, "C++"); got != want || err != nil {
		t.Errorf("got %v and\n%s", err, got)
	}
	const both = "The lowest ratio is 1/25.0 (edit), and the geometric mean is 0.205.\n"
	if got := overall(stride, rival); got != both {
		t.Errorf("got %q, want %q", got, both)
	}
	if _, err := table(stride, rival[:1], "C++"); err == nil {
		t.Error("a figure that the rival lacks went unnoticed")
	}
	if _, err := printedFigures("wrong result\n", nil); err == nil {
		t.Error("a stray line went unnoticed")
	}
}
