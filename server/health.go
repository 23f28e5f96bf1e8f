package server

import (
	"context"
	"errors"
	"time"

	"github.com/gofiber/fiber/v2"

	"stride/server/store"
)

// sendHealth asks nothing of the database, since restarting a server would not mend that.
func sendHealth(c *fiber.Ctx) error { return c.SendString("ok\n") }

// sendReadiness tells a proxy whether to send requests here. A full disk is no reason not to: pages can still be read and run.
func (s *Server) sendReadiness(c *fiber.Ctx) error {
	ctx, cancel := context.WithTimeout(c.UserContext(), 2*time.Second)
	defer cancel()
	switch {
	case s.draining.Err() != nil:
		return c.Status(fiber.StatusServiceUnavailable).SendString("draining\n")
	case s.store.Ping(ctx) != nil:
		return c.Status(fiber.StatusServiceUnavailable).SendString(store.ErrUnavailable.Error() + "\n")
	}
	return c.SendString("ready\n")
}

// Drain has Serve fail its readiness, and return once the runs and requests in flight have ended, or after Config.Drain.
func (s *Server) Drain() { s.beginDraining() }

// drain goes on answering while there are runs, since their pages must be able to save and to stop.
func (s *Server) drain(ctx context.Context, app *fiber.App) {
	s.config.Log.Info("draining", "runs", s.runs.Load(), "limit", s.config.Drain.String())
	ctx, cancel := context.WithTimeout(ctx, s.config.Drain)
	defer cancel()
	for s.runs.Load() > 0 && ctx.Err() == nil {
		time.Sleep(20 * time.Millisecond)
	}
	if ctx.Err() == nil {
		_ = app.ShutdownWithContext(ctx) // it fails only by ctx
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		s.config.Log.Warn("the time for draining is up", "runs", s.runs.Load())
	}
}
