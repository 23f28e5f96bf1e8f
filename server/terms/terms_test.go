package terms

import (
	"fmt"
	"testing"
	"time"
)

func TestGrade(t *testing.T) {
	due := time.Date(2030, 3, 1, 12, 0, 0, 0, time.UTC)
	at := func(late time.Duration, score float64) Attempt { return Attempt{due.Add(late), &score} }
	waiting := Attempt{Received: due}
	strict, lenient := Terms{Due: due}, Terms{Due: due, LateDays: 2, LatePercent: 10}
	last := Terms{Due: due, CountsLast: true}
	for i, c := range []struct {
		terms    Terms
		attempts []Attempt
		want     string
	}{
		{strict, []Attempt{at(-day, 90), at(0, 60)}, "90"},
		{last, []Attempt{at(-day, 90), at(0, 60), at(1, 100)}, "60"},
		{strict, []Attempt{at(time.Millisecond, 100)}, "none"},
		{lenient, []Attempt{at(time.Millisecond, 100)}, "90 late"},
		{lenient, []Attempt{at(day, 100)}, "90 late"},
		{lenient, []Attempt{at(2*day, 33), at(2*day+1, 100)}, "26.4 late"},
		{lenient, []Attempt{at(0, 95), at(1, 100)}, "95"},
		{lenient.With(Extension{Due: due.Add(day)}), []Attempt{at(day, 100)}, "100"},
		{strict.With(Extension{Due: due.Add(-day)}), []Attempt{at(0, 100)}, "100"},
		{Terms{}.With(Extension{Due: due}), []Attempt{at(day, 100)}, "100"},
		{strict, []Attempt{waiting, at(0, 10)}, "10 pending"},
		{last, []Attempt{waiting, at(0, 10)}, "10"},
		{last, []Attempt{at(0, 10), waiting}, "10 pending"},
	} {
		grade, got := c.terms.Grade(c.attempts), "none"
		if grade.Score != nil {
			got = fmt.Sprint(*grade.Score)
		}
		if grade.Late {
			got += " late"
		}
		if grade.Pending {
			got += " pending"
		}
		if got != c.want {
			t.Errorf("case %d: got %s, want %s", i, got, c.want)
		}
	}
}

func TestDisclosureHonoursExtensions(t *testing.T) {
	due := time.Date(2030, 3, 1, 12, 0, 0, 0, time.UTC)
	class, extended := Terms{Due: due, LateDays: 1}, due.Add(7*day)
	own := class.With(Extension{Due: extended})
	for i, c := range []struct{ got, want bool }{
		{class.Discloses(AfterClose, time.Time{}, due.Add(day)), false},
		{class.Discloses(AfterClose, time.Time{}, due.Add(day+1)), true},
		{class.Discloses(AfterClose, extended, extended.Add(day)), false},
		{class.Discloses(AfterClose, extended, extended.Add(day+1)), true},
		{Terms{}.Discloses(AfterClose, time.Time{}, due), false},
		{class.Discloses(Shown, extended, due.Add(2*day)), true},
		{own.Discloses(Shown, extended, due.Add(2*day)), false},
		{own.Discloses(Shown, extended, extended.Add(2*day)), true},
		{class.Discloses(Kept, time.Time{}, extended), false},
	} {
		if c.got != c.want {
			t.Errorf("case %d: got %v", i, c.got)
		}
	}
}
