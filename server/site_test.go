package server

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"stride/internal/need"
	"stride/internal/postgres"
	"stride/runtime/protocol"
	"stride/runtime/runner"
	"stride/sandbox"
	"stride/server/course"
	"stride/server/notebook"
	"stride/server/store"
)

const (
	testCourse  = "testdata/course"
	classURL1   = "/classes/1"
	lessonURL   = classURL1 + "/lessons/views-and-spaces"
	exerciseURL = classURL1 + "/exercises/yax"
	termsURL    = classURL1 + "/schedule/exercises/yax"
	answerURL   = exerciseURL + "/cells/answer"
	// firstCellURL is a cell that builds on no other.
	firstCellURL = lessonURL + "/cells/go-basics"
)

func TestMain(m *testing.M) {
	sandbox.ServeIfChild(runner.Serve)
	serveIfAsked()
	var err error
	if sharedCache, err = os.MkdirTemp("", "kernels"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(sharedCache)
	defer cluster.Remove()
	m.Run()
	if sharedBrowser.end != nil {
		sharedBrowser.end()
	}
}

var (
	onPostgres = flag.Bool("postgres", false, "keep each site in PostgreSQL")
	cluster    postgres.Shared
)

// sharedCache saves each site from compiling the same kernels again.
var sharedCache string

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// site is a real server on loopback, and a client that has signed in to it as the first administrator.
type site struct {
	*client
	config Config
	server *Server
	stop   func()
}

func startSite(t testing.TB, changes ...func(*Config)) *site {
	t.Helper()
	config := DefaultConfig()
	config.Addr, config.DataDir = "127.0.0.1:0", t.TempDir()
	if *onPostgres {
		config.DatabaseURL = cluster.NewDatabase(t)
	}
	config.CourseDir = testCourse
	config.Runners.Limits.Time = 2 * time.Minute // other packages' tests share the cores
	config.Log = slog.New(slog.NewTextHandler(t.Output(), nil))
	withKernelCache(t, sharedCache)(&config)
	for _, change := range changes {
		change(&config)
	}
	s := &site{client: newClient(t, ""), config: config}
	s.start()
	s.base = s.server.URL()
	s.get(strings.TrimPrefix(s.server.StartURL(), s.base))
	return s
}

func withKernelCache(t testing.TB, dir string) func(*Config) {
	return func(config *Config) {
		var err error
		config.Sandbox, err = sandbox.New(sandbox.Config{CacheDir: dir})
		need.NoError(t, err)
	}
}

// withCourse serves a folder that holds the given files, in which ~ stands for a backtick.
func withCourse(t testing.TB, files map[string]string) func(*Config) {
	return func(config *Config) {
		config.CourseDir = t.TempDir()
		for name, text := range files {
			writeFile(t, config.CourseDir, name, text)
		}
	}
}

func writeFile(t testing.TB, dir, name, text string) {
	check(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
	check(t, os.WriteFile(filepath.Join(dir, name), []byte(strings.ReplaceAll(text, "~", "`")), 0o644))
}

// start starts the server; after a stop, at the same address and on the same data.
func (s *site) start(prepare ...func(*Server)) {
	ctx, cancel := context.WithCancel(context.Background())
	server, err := Listen(ctx, s.config)
	check(s.t, err)
	s.server, s.config.Addr = server, server.listener.Addr().String()
	for _, change := range prepare {
		change(server)
	}
	served := make(chan error)
	go func() { served <- server.Serve(ctx) }()
	s.stop = sync.OnceFunc(func() {
		s.http.CloseIdleConnections()
		cancel()
		if err := <-served; err != nil {
			s.t.Error(err)
		}
	})
	s.t.Cleanup(s.stop)
}

// enrol puts somebody on a roster, and signs them in without the cost of a password.
func (s *site) enrol(class, name string, role store.Role) *client {
	s.t.Helper()
	login := fmt.Sprintf("u%x@example.edu", sha256.Sum256([]byte(name)))[52:]
	s.post(class+"/members", "name", name, "login", login, "role", string(role))
	return s.as(login)
}

func (s *site) as(login string) *client {
	s.t.Helper()
	user, err := s.server.store.UserByLogin(s.t.Context(), login)
	check(s.t, err)
	token, err := s.server.store.StartSession(s.t.Context(), user.ID, time.Now().Add(time.Hour))
	check(s.t, err)
	c := newClient(s.t, s.base)
	c.id, c.login = fmt.Sprint(user.ID), login
	c.http.Jar.SetCookies(c.address(), []*http.Cookie{{Name: s.server.cookieName(sessionCookie), Value: token}})
	return c
}

func (s *site) sheet(address string) *course.Sheet {
	return s.server.course.State().Sheet(strings.TrimPrefix(address, classURL1+"/"))
}

func (s *site) solution() string { return string(s.sheet(exerciseURL).Exercise.Solution.Source) }

// wrongAnswer returns a known wrong answer to yax.
func (s *site) wrongAnswer(name string) string {
	for _, file := range s.sheet(exerciseURL).Exercise.Wrong {
		if filepath.Base(file.Name) == name {
			return string(file.Source)
		}
	}
	s.t.Fatalf("yax has no wrong answer %s", name)
	return ""
}

// eventually waits for something that happens in the background.
func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(15 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still waiting for %s", what)
		}
	}
}

type object = map[string]any

// run is a run's response, and what has been read of it.
type run struct {
	t      testing.TB
	body   io.ReadCloser
	events *json.Decoder

	began []string
	// These are of the cell that began last.
	text, html string
	verdict    protocol.Verdict
	standings  map[string]notebook.Standing
}

func (c *client) startRun(cellURL string, request object) *run {
	c.t.Helper()
	response := c.open("POST", cellURL+"/run", request)
	if response.StatusCode != http.StatusOK {
		c.t.Fatalf("running %s: %s", cellURL, response.Status)
	}
	return &run{t: c.t, body: response.Body, events: json.NewDecoder(response.Body)}
}

// next reads one event, and says whether there was one.
func (r *run) next() bool {
	r.t.Helper()
	var event runEvent
	err := r.events.Decode(&event)
	if errors.Is(err, io.EOF) {
		return false
	}
	if err != nil || event.Error != "" {
		r.t.Fatalf("reading a run: %v %s", err, event.Error)
	}
	if event.Began {
		r.began, r.text, r.html = append(r.began, event.Cell), "", ""
	}
	r.text, r.html = r.text+event.Text, r.html+event.HTML
	if event.Verdict != "" {
		r.verdict, r.standings = event.Verdict, event.Standings
	}
	return true
}

// untilOutput waits until the code has printed something, and so is running.
func (r *run) untilOutput() *run {
	r.t.Helper()
	for r.text == "" {
		if !r.next() {
			r.t.Fatalf("the run ended with no output: %s", r.html)
		}
	}
	return r
}

// finish reads to the end, and requires a verdict.
func (r *run) finish(want protocol.Verdict) *run {
	r.t.Helper()
	defer r.body.Close()
	for r.next() {
	}
	if r.verdict != want {
		r.t.Fatalf("cells %v: got %s, want %s: %s", r.began, r.verdict, want, r.html)
	}
	return r
}

func (c *client) run(want protocol.Verdict, cellURL, source string) *run {
	c.t.Helper()
	return c.startRun(cellURL, object{"source": source}).finish(want)
}

func contains(t testing.TB, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in %.3000s", want, mainOf(text))
		}
	}
}

func lacks(t testing.TB, text string, unwanted ...string) {
	t.Helper()
	for _, secret := range unwanted {
		if at := strings.Index(text, secret); at >= 0 {
			t.Errorf("%q is in %.400s", secret, text[max(at-200, 0):])
		}
	}
}

func mainOf(page string) string { return page[max(strings.Index(page, "<main"), 0):] }
