// Package server is the web app: it signs a reader in, serves the course's
// pages, runs their cells and marks their answers.
//
// A learner's code is never parsed or run here. It goes to sandboxed runners,
// which package notebook keeps, and what comes back is rendered by package web.
// A handler loads, validates, acts and renders; whatever it refuses, it refuses
// with a *fiber.Error whose message is written for the reader.
package server

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/middleware/recover"

	"stride/runtime/protocol"
	"stride/sandbox"
	"stride/server/notebook"
	"stride/server/store"
	"stride/web"
)

// Config is what a Server needs. Start from DefaultConfig.
type Config struct {
	// Addr is the HOST:PORT to listen on. Port 0 picks a free one.
	Addr    string
	DataDir string
	Course  *Course
	Sandbox *sandbox.Sandbox
	Runners notebook.Config
	Log     *slog.Logger
}

// DefaultConfig lacks only a data folder, a course and a sandbox.
func DefaultConfig() Config {
	limits := sandbox.DefaultLimits()
	limits.Output = 1 << 20
	return Config{
		Addr:    "127.0.0.1:8080",
		Runners: notebook.Config{Limits: limits, Capacity: 16, Idle: 30 * time.Minute},
		Log:     slog.Default(),
	}
}

// maxRequestBytes leaves room for a cell of the largest size, its earlier text, and JSON's escapes.
const maxRequestBytes = 8 * protocol.MaxSourceBytes

// Server is the web app, listening.
type Server struct {
	course    *Course
	log       *slog.Logger
	templates *web.Templates
	assets    map[string]web.Asset

	listener    net.Listener
	hostName    string // as Config.Addr gave it
	signInToken string

	store     *store.Store
	notebooks *notebook.Pool
	marker    *marker
}

// Listen opens the address and the data folder. The caller must then call Serve.
func Listen(ctx context.Context, config Config) (*Server, error) {
	s := &Server{course: config.Course, log: config.Log, signInToken: rand.Text()}
	var err error
	if s.templates, err = web.Parse(); err != nil {
		return nil, fmt.Errorf("reading the templates: %w", err)
	}
	if s.assets, err = web.Assets(); err != nil {
		return nil, fmt.Errorf("reading the assets: %w", err)
	}
	if s.hostName, _, err = net.SplitHostPort(config.Addr); err != nil {
		return nil, fmt.Errorf("%w; give it as HOST:PORT", err)
	}
	if s.listener, err = net.Listen("tcp", config.Addr); err != nil {
		return nil, fmt.Errorf("%w; choose another address with --addr", err)
	}
	if s.store, err = store.Open(ctx, config.DataDir, config.Log); err != nil {
		return nil, errors.Join(err, s.listener.Close())
	}
	s.notebooks = notebook.NewPool(config.Sandbox, config.Runners)
	s.marker = newMarker(config, s.store)
	return s, nil
}

// Serve answers requests until ctx ends. It then ends every runner and closes the store.
func (s *Server) Serve(ctx context.Context) error {
	app := s.newApp()
	served := make(chan error, 1)
	err := s.marker.resume(ctx)
	if err == nil {
		go func() { served <- app.Listener(s.listener) }()
		select {
		case err = <-served:
		case <-ctx.Done():
		}
	}

	// Ending the runs first lets their responses finish.
	s.notebooks.Close()
	s.marker.close()
	// This can only time out, on a client that has stalled; and it may have closed the listener already.
	_ = app.ShutdownWithTimeout(time.Second)
	_ = s.listener.Close()
	return errors.Join(err, s.store.Close())
}

func (s *Server) newApp() *fiber.App {
	app := fiber.New(fiber.Config{
		DisableStartupMessage: true,
		// Otherwise the strings of a request point into buffers that the next one reuses.
		Immutable:     true,
		CaseSensitive: true,
		BodyLimit:     maxRequestBytes,
		// Other programs on localhost add their cookies to ours.
		ReadBufferSize: 32 << 10,
		ReadTimeout:    time.Minute,
		IdleTimeout:    5 * time.Minute,
		ErrorHandler:   s.showError,
	})
	app.Use(recover.New(recover.Config{EnableStackTrace: true}), securityHeaders)
	app.Get("/healthz", func(c *fiber.Ctx) error { return c.SendString("ok\n") })
	app.Use(s.checkHost, checkOrigin)
	app.Get("/static/*", s.sendAsset)
	app.Get("/sign-in", s.signIn)

	// Every route below this line needs a session.
	app.Use(s.requireSession)
	app.Post("/sign-out", s.signOut)
	app.Get("/", s.showHome)
	app.Get("/lessons/:slug", s.showLesson)
	app.Get("/exercises/:slug", s.showExercise)
	app.Get("/exercises/:slug/attempts", s.showAttempts)
	app.Post("/exercises/:slug/attempts", s.submit)
	app.Post("/:kind/:slug/stop", s.stop)
	app.Post("/:kind/:slug/restart", s.restart)
	app.Put("/:kind/:slug/cells/:cell/draft", s.saveDraft)
	app.Post("/:kind/:slug/cells/:cell/run", s.run)
	app.Post("/:kind/:slug/cells/:cell/help", s.help)
	app.Use(func(*fiber.Ctx) error { return notFound() })
	return app
}
