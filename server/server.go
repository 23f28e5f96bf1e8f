// Package server is the classroom: it signs people in, serves a course to their classes, runs their cells and keeps their marks.
//
// A learner's code is never parsed or run here. It goes to sandboxed runners, which package notebook
// keeps, and what comes back is rendered by package web. Every route is a line of one table, which names
// who may use it; the guard enforces that before a handler runs. A handler then loads, validates, acts
// and renders. Whatever it refuses, it refuses with an error whose message is written for the reader.
package server

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	_ "time/tzdata" // a class's time zone must not depend on what the host has installed

	"github.com/VictoriaMetrics/metrics"

	"stride/sandbox"
	"stride/sandbox/broker"
	"stride/sandbox/fleet"
	"stride/server/auth"
	"stride/server/course"
	"stride/server/notebook"
	"stride/server/store"
	"stride/web"
)

// Config is what a Server needs. Start from DefaultConfig.
type Config struct {
	// Addr is the HOST:PORT to listen on. Port 0 picks a free one.
	Addr string
	// PublicURL is the address that browsers use, if a proxy stands between.
	PublicURL string
	DataDir   string
	// DatabaseURL names a PostgreSQL database, which is used in place of SQLite in DataDir.
	DatabaseURL string
	// CourseDir is an author's folder. If it is empty, the built-in course is served.
	CourseDir string
	// Recover lets the printed link sign in the first administrator even though they have a password.
	Recover bool
	OpenID  auth.OpenIDConfig
	// Sandbox makes the server a worker too. If it is nil, no learner's code runs on this machine.
	Sandbox fleet.Box
	Workers fleet.Config
	Runners notebook.Config
	Log     *slog.Logger
	// MetricsAddr is the HOST:PORT that serves /metrics, if any.
	MetricsAddr string
	// Drain bounds the wait for runs and requests, after Server.Drain.
	Drain time.Duration
}

// DefaultConfig lacks only a data folder and a sandbox.
func DefaultConfig() Config {
	limits := sandbox.DefaultLimits()
	limits.Output = 4 << 20
	return Config{
		Addr:    "127.0.0.1:8080",
		OpenID:  auth.OpenIDConfig{Claim: "email"},
		Runners: notebook.Config{Limits: limits, Capacity: 1024, Idle: 30 * time.Minute},
		Log:     slog.Default(),
		Drain:   30 * time.Second,
	}
}

// Server is the web app, listening.
type Server struct {
	config    Config
	course    *course.Source
	templates *web.Templates
	assets    map[string]web.Asset

	listener net.Listener
	address  *url.URL
	origins  *http.CrossOriginProtection
	// instance tells this server from others on the same database.
	instance string
	// startToken works until the first administrator chooses a password, or this server stops.
	startToken string
	hasher     auth.Hasher
	guessing   sync.Mutex
	openID     *auth.OpenID

	metrics         *metrics.Set
	metricsListener net.Listener
	runs            atomic.Int64 // that are in flight
	draining        context.Context
	beginDraining   func()

	store     *store.Store
	fleet     *fleet.Fleet
	notebooks *notebook.Pool
	marker    *marker
	drawings  drawings
}

// Listen reads the course, and opens the address and the data folder. The caller must then call Serve.
func Listen(ctx context.Context, config Config) (_ *Server, err error) {
	s := &Server{config: config, hasher: auth.NewHasher(), origins: http.NewCrossOriginProtection(), instance: rand.Text(), metrics: metrics.NewSet()}
	s.draining, s.beginDraining = context.WithCancel(context.Background())
	if s.course, err = course.Open(config.CourseDir); err != nil {
		return nil, fmt.Errorf("the course cannot be served:\n%w", err)
	}
	if s.templates, err = web.Parse(); err != nil {
		return nil, fmt.Errorf("reading the templates: %w", err)
	}
	if s.assets, err = web.Assets(); err != nil {
		return nil, fmt.Errorf("reading the assets: %w", err)
	}
	if config.OpenID.Issuer != "" {
		if s.openID, err = auth.NewOpenID(config.OpenID); err != nil {
			return nil, err
		}
	}
	if s.listener, err = net.Listen("tcp", config.Addr); err != nil {
		return nil, fmt.Errorf("%w; choose another HOST:PORT with --addr", err)
	}
	if err = s.findAddress(); err == nil && config.MetricsAddr != "" {
		s.metricsListener, err = net.Listen("tcp", config.MetricsAddr)
	}
	if err == nil {
		err = s.openStore(ctx)
	}
	if err == nil {
		if s.fleet, err = fleet.Open(ctx, config.Workers, broker.FolderIn(config.DataDir), config.Sandbox, config.Log); err != nil {
			err = errors.Join(err, s.store.Close())
		}
	}
	if err != nil {
		if s.metricsListener != nil {
			err = errors.Join(err, s.metricsListener.Close())
		}
		return nil, errors.Join(err, s.listener.Close())
	}
	s.notebooks = notebook.NewPool(s.fleet, config.Runners)
	s.marker = newMarker(s)
	return s, nil
}

func (s *Server) findAddress() (err error) {
	if s.config.PublicURL == "" {
		bound := s.listener.Addr().(*net.TCPAddr)
		host, _, _ := net.SplitHostPort(s.config.Addr) // Listen has read it
		if bound.IP.IsUnspecified() {
			host = "127.0.0.1"
		}
		s.address = &url.URL{Scheme: "http", Host: net.JoinHostPort(host, strconv.Itoa(bound.Port))}
		return nil
	}
	origin := strings.TrimSuffix(s.config.PublicURL, "/")
	if s.address, err = url.Parse(origin); err != nil || !strings.HasPrefix(origin, "http") || s.origins.AddTrustedOrigin(origin) != nil {
		return fmt.Errorf("give the public address with no path, as in https://stride.example.edu, not as %q", s.config.PublicURL)
	}
	return nil
}

func (s *Server) openStore(ctx context.Context) (err error) {
	if s.store, err = store.Open(ctx, store.Location{Dir: s.config.DataDir, URL: s.config.DatabaseURL}, s.config.Log); err != nil {
		return err
	}
	first, err := s.store.User(ctx, store.FirstAdministrator)
	if err == nil && (!first.Claimed() || s.config.Recover) {
		var tokens []string
		if tokens, err = s.store.Invite(ctx, first, 0, first.ID); err == nil {
			s.startToken = tokens[0]
		}
	}
	if err = errors.Join(err, s.store.Retry(ctx, 0)); err != nil {
		return errors.Join(err, s.store.Close())
	}
	return nil
}

// URL is where browsers find the server.
func (s *Server) URL() string { return s.address.String() }

// WorkersURL is where workers find the embedded broker. It is empty if they cannot.
func (s *Server) WorkersURL() string { return s.fleet.URL() }

// StartURL signs in the first administrator, until they choose a password. It is empty if they have done so.
func (s *Server) StartURL() string {
	if s.startToken == "" {
		return ""
	}
	return s.URL() + "/start?token=" + s.startToken
}

func (s *Server) endStartLink() {
	if s.startToken == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	if err := s.store.EndInvitation(ctx, s.startToken); err != nil {
		s.config.Log.Warn("the printed link still works", "error", err)
	}
}

// Database says where the data is kept.
func (s *Server) Database() string { return s.store.String() }

// Exposed says that other machines can reach the server without encryption.
func (s *Server) Exposed() bool {
	return !s.listener.Addr().(*net.TCPAddr).IP.IsLoopback() && s.address.Scheme != "https"
}

// Serve answers requests until ctx ends, or it has drained. It then ends every runner and closes the store.
func (s *Server) Serve(ctx context.Context) (err error) {
	app := s.newApp()
	life, end := context.WithCancel(ctx)
	var tasks sync.WaitGroup
	tasks.Go(func() { s.marker.work(life) })
	tasks.Go(func() { s.course.Follow(life, func(state *course.State) { s.reloaded(life, state) }) })
	tasks.Go(func() { s.serveMetrics(life) })
	served := make(chan error, 1)
	go func() { served <- app.Listener(patientListener{s.listener, s.config.Log}) }()
	select {
	case err = <-served:
	case <-ctx.Done():
	case <-s.draining.Done():
		s.drain(ctx, app)
	}

	// Ending the runs first lets their responses finish.
	end()
	s.notebooks.Close()
	tasks.Wait()
	s.fleet.Close()
	// This can only time out, on a client that has stalled; and it may have closed the listener already.
	_ = app.ShutdownWithTimeout(time.Second)
	_ = s.listener.Close()
	s.endStartLink()
	return errors.Join(err, s.store.Close())
}

func (s *Server) reloaded(ctx context.Context, state *course.State) {
	for _, mistake := range state.Mistakes {
		s.config.Log.Warn(mistake)
	}
	if state.Mistakes != nil {
		return
	}
	s.config.Log.Info("the course has been reloaded")
	// The author may have mended what kept answers from being marked.
	if err := s.store.Retry(ctx, 0); err != nil && ctx.Err() == nil {
		s.config.Log.Error("queueing parked answers", "error", err)
	}
}
