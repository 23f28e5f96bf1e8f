package chart_test

import (
	"fmt"
	"strings"
	"testing"

	"stride/runtime/chart"
	"stride/runtime/internal/core"
	"stride/runtime/par"
	"stride/runtime/protocol"
)

func shown(t *testing.T, interpreted bool) (display protocol.Display) {
	core.Configure(core.Config{
		Interpreted: func() bool { return interpreted },
		Report:      func(report protocol.Report) { display = *report.Display },
	})
	t.Cleanup(func() { core.Configure(core.Config{}) })
	c := chart.Bandwidth("copy", "rows")
	for _, rows := range []int{4, 4096} {
		c.Add("left", rows, par.NewTimer().Bandwidth(8))
		c.Add("right", rows, par.NewTimer().Bandwidth(8))
	}
	c.Show()
	return display
}

func TestPointsJoinTheirCurves(t *testing.T) {
	got := shown(t, false)
	if c := got.Chart; len(c.Series) != 2 || c.Series[1].Points[1].X != 4096 || !c.LogX || !strings.Contains(got.Text, c.Origin) {
		t.Errorf("got %+v\n%s", c, got.Text)
	}
}

func TestInterpretedRunsPlotNothing(t *testing.T) {
	if got := shown(t, true); got.Chart != nil || !strings.Contains(got.Text, "interpreted") {
		t.Errorf("got %+v", got)
	}
}

func TestTooManyCurvesAreRefused(t *testing.T) {
	defer func() {
		if got := fmt.Sprint(recover()); !strings.Contains(got, "more than 24 curves") {
			t.Error(got)
		}
	}()
	c := chart.Bandwidth("copy", "rows")
	for i := range 25 {
		c.Add(fmt.Sprint(i), 1, par.NewTimer().Bandwidth(8))
	}
}
