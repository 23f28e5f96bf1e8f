package web

import (
	"slices"
	"strings"
	"testing"

	"stride/runtime/protocol"
)

func grid(rows int, cell string) *protocol.Grid {
	g := &protocol.Grid{Columns: []int{0}, Cells: slices.Repeat([][]string{{cell}}, rows)}
	for row := range rows {
		g.Rows = append(g.Rows, 2*row)
	}
	return g
}

func TestFragments(t *testing.T) {
	templates, err := Parse()
	if err != nil {
		t.Fatal(err)
	}
	chart := &protocol.Chart{Origin: "Measured here", Series: []protocol.Series{
		{Name: "a", Points: []protocol.Point{{X: 4096, Y: 1.2345}, {X: 4096, Y: 2}}},
		{Name: "b", Points: []protocol.Point{{X: 8, Y: 3}}},
	}}
	show := func(display protocol.Display) View { return Piece{Display: &display} }
	ended := func(result protocol.Result) View { return Result{result, protocol.Serial} }
	for want, view := range map[string]View{
		`"origin">Measured here`: show(protocol.Display{Chart: chart}),
		"8</th><td></td><td>3</td></tr>\n<tr><th scope=\"row\">4,096</th><td>1.23; 2</td>": show(protocol.Display{Chart: chart}),

		"not drawn: the chart has no points": show(protocol.Display{Chart: &protocol.Chart{}}),
		`<figure class="grid">`:              show(protocol.Display{Grid: grid(maxTableRows, "1")}),
		"Down: 0 to 48 (25 of them sampled)": show(protocol.Display{Grid: grid(maxTableRows+1, "1")}),
		"<td>(1-2i)</td>":                    show(protocol.Display{Grid: grid(100, "(1-2i)")}),
		"ragged</pre>":                       show(protocol.Display{Text: "ragged", Grid: &protocol.Grid{Cells: [][]string{{"1"}}}}),

		"1.5 s on serial, 40 ms of it compiling": ended(protocol.Result{Verdict: protocol.OK, Seconds: 1.5, CompileSeconds: 0.04}),
		"2,347,484 kB, with 2.24 GiB in Views": ended(protocol.Result{
			Verdict: protocol.OK, Measurements: protocol.Measurements{Memory: &protocol.MemoryPeak{ResidentKB: 2347484, ViewBytes: 24e8}},
		}),
		"not your mistake": ended(protocol.Result{}),
	} {
		if html, err := templates.Render(view); err != nil || !strings.Contains(html, want) {
			t.Errorf("no %q in %.3000s (%v)", want, html, err)
		}
	}
}
