package server

import "stride/web"

// mostParked bounds the list on the page of workers. Its count is of all.
const mostParked = 50

func (s *Server) showWorkers(r *request) (err error) {
	page := web.Workers{Frame: r.frame("workers", "Workers and queues"), Status: s.fleet.Status(), Shared: s.fleet.Shared()}
	if page.Backlog, err = s.store.Backlog(r.ctx, r.class.ID); err != nil {
		return err
	}
	piles, err := s.store.Piles(r.ctx, r.class.ID)
	if err != nil {
		return err
	}
	for _, pile := range piles {
		shown := web.Pile{Pile: pile, Where: r.linkTo(pile.Page)}
		if sheet := r.course.Sheet(pile.Page); sheet != nil && sheet.Exercise != nil {
			shown.Absent = s.absentFrom(spacesOf(sheet.Exercise, false))
		}
		page.Piles = append(page.Piles, shown)
	}
	parked, err := s.store.ParkedMarkings(r.ctx, r.class.ID, mostParked)
	if err != nil {
		return err
	}
	for _, marking := range parked {
		page.Parked = append(page.Parked, web.Parked{ParkedMarking: marking, Where: r.linkTo(marking.Page)})
	}
	return r.show(page)
}

// linkTo names a page that the course may no longer have.
func (r *request) linkTo(page string) web.Link {
	if sheet := r.course.Sheet(page); sheet != nil {
		return r.link(sheet)
	}
	return web.Link{Title: page, URL: r.url("%s", page)}
}
