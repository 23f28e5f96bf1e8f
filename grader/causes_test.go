package grader

import (
	"encoding/binary"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"stride/exercises"
	"stride/runtime/protocol"
)

func produced(shape []int, values ...float64) *trial {
	record := protocol.Record{Kind: protocol.Produced, Name: "y", Element: protocol.Double, Shape: shape}
	for _, value := range values {
		record.Words = binary.LittleEndian.AppendUint64(record.Words, math.Float64bits(value))
	}
	return &trial{records: []protocol.Record{record}}
}

func TestCauses(t *testing.T) {
	const junk = protocol.JunkReal
	wide, nan := []int{2, 3}, math.NaN()
	want := produced(wide, 1.1, 2.3, 3.7, 4.3, 5.9, 6.1)
	for _, test := range []struct {
		got         *trial
		text, cause string
	}{
		{produced(wide, 1.1, 2.3, 3.7, 4.3, 5.9, 6.1+1e-14), "", ""},
		{produced(wide, 1.1, 2.3, 3.7, 4.3, 7, 6.1), "y(1, 1): got 7, want 5.9 (1 of 6 elements wrong)", ""},
		{produced(wide, 1.1, 2.3, 3.7, junk, junk, junk), "y(1, 0)", "The last row of y was missed"},
		{produced(wide, 0, 2.3, 3.7, 0, 5.9, 6.1), "y(0, 0)", "The first column of y was missed"},
		{produced(wide, 1.1, 2.3, 9, 4.3, 5.9, 9), "y(0, 2)", "Only the last column of y is wrong"},
		{produced(wide, junk, junk, junk, junk, junk, junk), "y(0, 0)", "still holds the junk"},
		{produced(wide, 1.1, nan, 3.7, 4.3, 5.9, 6.1), "got NaN", "NaN comes from"},
		{produced(wide, 1.1, 2.3, float64(float32(3.7)), 4.3, 5.9, 6.1), "y(0, 2)", "float32"},
		{produced(wide, 1.1, 4.3, 2.3, 5.9, 3.7, 6.1), "y(0, 1)", "y is transposed"},
		{produced([]int{3, 2}, 1.1, 4.3, 2.3, 5.9, 3.7, 6.1), "y has the extents 3 × 2, want 2 × 3", "y is transposed"},
		{produced(wide, 2.3, 3.7, 4.3, 5.9, 6.1, 0), "y(0, 0)", "one place off"},
		{produced(wide, 2.2, 4.6, 7.4, 8.6, 11.8, 12.2), "y(0, 0)", "2 times too large"},
		{produced(wide, -1.1, -2.3, -3.7, -4.3, -5.9, -6.1), "y(0, 0)", "sign"},
		{&trial{}, "the answer gave no y", ""},
	} {
		f := wrongResult(nil, exercises.Tolerance{}, want, test.got)
		if !strings.Contains(f.text, test.text) || !strings.Contains(f.cause, test.cause) || (f.text == "") != (test.text == "") || (f.cause == "") != (test.cause == "") {
			t.Errorf("got %+v, want %q and %q", f, test.text, test.cause)
		}
	}
}

// A runner with a native kernel in it can send any record at all.
func TestAnyRecordIsComparedWithoutHarm(t *testing.T) {
	want := produced([]int{2, 2}, 1, 2, 3, 4)
	rapid.Check(t, func(t *rapid.T) {
		got := produced(rapid.SliceOfN(rapid.IntRange(-1, 3), 0, 3).Draw(t, "shape"))
		got.records[0].Words = rapid.SliceOfN(rapid.Byte(), 0, 40).Draw(t, "words")
		got.records[0].Block = rapid.IntRange(-1, 1).Draw(t, "block")
		if wrongResult(nil, exercises.Tolerance{}, want, got).text == "" {
			t.Error("it passed")
		}
	})
}
