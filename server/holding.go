package server

import (
	"context"
	"time"

	"stride/server/notebook"
)

// A page's runner lives in one server, so a proxy should keep each browser with one. Where it does not,
// the database says which server ran the page last. Any other has old definitions, and drops them
// before it runs a cell; and it passes a Stop on.

// stopPoll is how soon a run hears of a Stop that reached another server.
const stopPoll = 500 * time.Millisecond

// hold makes this the server of a page. It returns a function that waits for a Stop from elsewhere, or for ctx.
func (s *Server) hold(r *request, page string) (awaitStop func(ctx context.Context, stop func()), err error) {
	if !s.store.Shared() {
		return func(context.Context, func()) {}, nil
	}
	user := r.user.ID
	held, err := s.store.Hold(r.ctx, user, page)
	if err == nil && held.Server != s.instance {
		if held.Server != "" {
			s.notebooks.Restart(r.notebookKey(page))
		}
		err = s.store.TakeHold(r.ctx, user, page, s.instance)
	}
	return func(ctx context.Context, stop func()) {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(stopPoll):
			}
			if now, err := s.store.Hold(ctx, user, page); err == nil && now.Stops != held.Stops {
				stop()
				return
			}
		}
	}, err
}

// stopEverywhere ends a page's runs, on whichever server they are.
func (s *Server) stopEverywhere(r *request, page string) error {
	s.notebooks.Stop(r.notebookKey(page))
	s.notebooks.Stop(r.aloneKey(page))
	if !s.store.Shared() {
		return nil
	}
	return s.store.AskToStop(r.ctx, r.user.ID, page, s.instance)
}

// standings counts nothing as defined here if the page has since been run elsewhere.
func (s *Server) standings(r *request, page string) (map[string]notebook.Standing, error) {
	standings := s.notebooks.Standings(r.notebookKey(page))
	if !s.store.Shared() || len(standings) == 0 {
		return standings, nil
	}
	held, err := s.store.Hold(r.ctx, r.user.ID, page)
	if held.Server != s.instance {
		return nil, err
	}
	return standings, nil
}
