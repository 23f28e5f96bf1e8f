package server

import (
	"cmp"
	"slices"
	"time"

	"stride/server/course"
	"stride/server/store"
	"stride/web"
)

const (
	liveWindow = 30 * time.Minute
	// stuckAfter is how many failures in a row, in one place, show that somebody needs help.
	stuckAfter = 3
)

func (s *Server) showLive(r *request) (err error) {
	page := web.Live{Frame: r.frame("live", "Live"), JoinLink: r.joinLink(), Window: liveWindow, StuckAfter: stuckAfter}
	activity, findings, err := s.store.Activity(r.ctx, r.class.ID, r.received.Add(-liveWindow))
	if err != nil {
		return err
	}
	page.Findings = findings
	r.locate(&page, activity)
	if page.Backlog, err = s.store.Backlog(r.ctx, r.class.ID); err != nil {
		return err
	}
	if page.Unanswered, err = s.store.Unanswered(r.ctx, r.class.ID); err != nil {
		return err
	}
	// A trainer reveals any solution from here. A large class has too many marks to count them all every few seconds.
	book, err := s.gradebookOf(r, slices.DeleteFunc(r.exercises(), func(exercise *course.Sheet) bool {
		return !r.class.Workshop && !slices.ContainsFunc(page.Places, func(c web.Crowd) bool { return c.Link == r.link(exercise) })
	}))
	if err != nil {
		return err
	}
	page.Students = len(book.Students)
	for _, column := range book.Columns {
		tally := web.Tally{Link: column.Link, Page: column.Page, Terms: r.schedule.Terms(column.Page)}
		for _, student := range book.Students {
			if standing := column.Standings[student.UserID]; standing.Marked || standing.Pending {
				if tally.Tried++; standing.Score >= float64(column.MaxScore) {
					tally.Solved++
				}
			}
		}
		page.Tallies = append(page.Tallies, tally)
	}
	return r.show(page)
}

// locate says where each student is, and who is stuck on the page that they are on. Activity comes latest first.
func (r *request) locate(page *web.Live, activity []store.Activity) {
	onPage, stuck, present := map[store.UserID]string{}, map[store.UserID]bool{}, map[string]int{}
	for _, a := range activity {
		sheet := r.course.Sheet(a.Page)
		if sheet == nil {
			continue
		}
		if onPage[a.UserID] == "" {
			onPage[a.UserID] = a.Page
			present[a.Page]++
		}
		if a.Failures >= stuckAfter && onPage[a.UserID] == a.Page && !stuck[a.UserID] {
			stuck[a.UserID] = true
			page.Stuck = append(page.Stuck, web.Stuck{Activity: a, Where: r.whereabouts(sheet, a.Part), Minutes: int(r.received.Sub(a.Since.Time).Minutes())})
		}
	}
	slices.SortFunc(page.Stuck, func(a, b web.Stuck) int { return cmp.Compare(a.Since.UnixMilli(), b.Since.UnixMilli()) })
	page.Active = len(onPage)
	for _, sheet := range slices.Concat(r.course.Sheets, r.course.Answers) {
		if present[sheet.Page] > 0 {
			page.Places = append(page.Places, web.Crowd{Link: r.link(sheet), Students: present[sheet.Page]})
		}
	}
}

func (r *request) whereabouts(sheet *course.Sheet, part string) web.Link {
	link := r.link(sheet)
	if cell := sheet.Cell(part); cell != nil && sheet.Exercise == nil {
		link.Title, link.URL = link.Title+", "+cell.Name(), link.URL+"#cell."+cell.ID
	}
	return link
}

func (s *Server) retryParked(r *request) error {
	if err := s.store.Retry(r.ctx, r.class.ID); err != nil {
		return err
	}
	s.marker.wake()
	return r.done(r.url("live"), "They are back in the queue.")
}
