// Package terms holds the rules under which a student works: when a page opens, when it is due, what
// lateness costs, which attempt counts, and when hidden checks and solutions are shown.
//
// Nothing here reads a clock or a database. Lateness depends only on when an answer was received,
// so neither a slow queue nor a regrade can change it.
package terms

import (
	"math"
	"time"
)

const day = 24 * time.Hour

// Disclosure says when students see something that is kept from them at first.
type Disclosure string

// The disclosures.
const (
	Kept Disclosure = "kept"
	// AfterClose waits until nobody in the class, extensions included, can still earn marks.
	AfterClose Disclosure = "after-close"
	Shown      Disclosure = "shown"
)

// Terms apply to one page. A zero time is no date at all.
type Terms struct {
	Withheld bool
	Release  time.Time
	Due      time.Time
	// An answer may be LateDays late, and loses LatePercent of its mark for each day begun.
	LateDays    int
	LatePercent int
	// Attempts caps submissions, unless it is 0.
	Attempts   int
	CountsLast bool

	HiddenChecks Disclosure
	Solution     Disclosure

	// Extended says that Due is this student's own.
	Extended bool
	classDue time.Time
}

// Extension is what one student has been granted.
type Extension struct {
	Due           time.Time
	ExtraAttempts int
}

// With returns one student's terms. An extension never leaves them worse off than the class.
func (t Terms) With(extension Extension) Terms {
	if !t.Due.IsZero() && extension.Due.After(t.Due) {
		t.classDue, t.Due, t.Extended = t.Due, extension.Due, true
	}
	if t.Attempts > 0 {
		t.Attempts += extension.ExtraAttempts
	}
	return t
}

// Released says whether students can see the page.
func (t Terms) Released(now time.Time) bool { return !t.Withheld && !now.Before(t.Release) }

// Closes is the last moment at which an answer counts.
func (t Terms) Closes() time.Time {
	if t.Due.IsZero() {
		return time.Time{}
	}
	return t.Due.Add(time.Duration(t.LateDays) * day)
}

// Closed says whether an answer received at that time is too late to count.
func (t Terms) Closed(at time.Time) bool { return !t.Due.IsZero() && at.After(t.Closes()) }

// DaysLate counts the days begun since the deadline.
func (t Terms) DaysLate(received time.Time) int {
	if t.Due.IsZero() || !received.After(t.Due) {
		return 0
	}
	return int((received.Sub(t.Due) + day - 1) / day)
}

// Penalty is the percentage of its mark that an answer loses.
func (t Terms) Penalty(received time.Time) int { return min(t.DaysLate(received)*t.LatePercent, 100) }

// Discloses says whether a student may see what is held under d. latestDue is the class's latest extension.
func (t Terms) Discloses(d Disclosure, latestDue, now time.Time) bool {
	switch d {
	case AfterClose:
		return t.With(Extension{Due: latestDue}).Closed(now)
	case Shown:
		stillWorking := t.Extended && now.After(t.classDue) && !t.Closed(now)
		return !stillWorking
	}
	return false
}

// Attempt is a submission. Its Score is nil until it is marked.
type Attempt struct {
	Received time.Time
	Score    *float64
}

// Grade is what a student's attempts come to.
type Grade struct {
	// Score is nil if no marked attempt counts. Counted is then -1, and otherwise that attempt's index.
	Score   *float64
	Counted int
	Late    bool
	// Pending says that an attempt which may change the grade has yet to be marked.
	Pending bool
}

// Grade takes attempts in order of receipt.
func (t Terms) Grade(attempts []Attempt) Grade {
	grade := Grade{Counted: -1}
	for i, attempt := range attempts {
		switch {
		case t.Closed(attempt.Received):
		case attempt.Score == nil:
			grade.Pending = true
		default:
			score := math.Round(*attempt.Score*float64(100-t.Penalty(attempt.Received))) / 100
			if t.CountsLast || grade.Score == nil || score > *grade.Score {
				grade.Score, grade.Counted, grade.Late = &score, i, t.DaysLate(attempt.Received) > 0
			}
			grade.Pending = grade.Pending && !t.CountsLast
		}
	}
	return grade
}
