package server

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/cookiejar"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"stride/internal/need"
	"stride/runtime/protocol"
	"stride/runtime/runner"
	"stride/sandbox"
	"stride/server/notebook"
)

const (
	lessonURL   = "/lessons/views-and-spaces"
	exerciseURL = "/exercises/yax"
	answerURL   = exerciseURL + "/cells/answer"
	// firstCellURL is a cell that builds on no other.
	firstCellURL = lessonURL + "/cells/go-basics"
)

func TestMain(m *testing.M) {
	sandbox.ServeIfChild(runner.Serve)
	serveIfAsked()
	os.Exit(m.Run())
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// site is a real server on loopback, and a client that has signed in to it.
type site struct {
	client
	config Config
	server *Server
	stop   func()
}

func startSite(t testing.TB, changes ...func(*Config)) *site {
	t.Helper()
	config := DefaultConfig()
	config.Addr, config.DataDir = "127.0.0.1:0", t.TempDir()
	config.Runners.Limits.Time = 2 * time.Minute // other packages' tests share the cores
	config.Log = slog.New(slog.NewTextHandler(t.Output(), nil))
	var err error
	config.Course, err = BuiltInCourse()
	check(t, err)
	withSandbox(t, sandbox.Config{})(&config)
	for _, change := range changes {
		change(&config)
	}
	s := &site{client: newClient(t), config: config}
	s.start()
	s.signIn(s.server.SignInURL())
	return s
}

// withSandbox gives a site a kernel cache of its own, which starts cold.
func withSandbox(t testing.TB, box sandbox.Config) func(*Config) {
	return func(config *Config) {
		var err error
		box.CacheDir = t.TempDir()
		config.Sandbox, err = sandbox.New(box)
		need.NoError(t, err)
	}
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

type client struct {
	t    testing.TB
	http *http.Client
	base string
}

func newClient(t testing.TB) client {
	jar, err := cookiejar.New(nil)
	check(t, err)
	return client{t: t, http: &http.Client{Jar: jar, Transport: &http.Transport{}}}
}

func (c *client) signIn(link string) {
	c.t.Helper()
	base, path, _ := strings.Cut(link, "/sign-in")
	c.base = base
	c.expect(http.StatusOK, "GET", "/sign-in"+path, nil)
}

// open sends body as JSON. Headers come in pairs of name and value.
func (c *client) open(method, path string, body any, headers ...string) *http.Response {
	c.t.Helper()
	var encoded []byte
	if body != nil {
		var err error
		encoded, err = json.Marshal(body)
		check(c.t, err)
	}
	request, err := http.NewRequest(method, c.base+path, bytes.NewReader(encoded))
	check(c.t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = cmp.Or(request.Header.Get("Host"), request.Host)
	response, err := c.http.Do(request)
	check(c.t, err)
	return response
}

// expect returns the body of a response that must have the given status.
func (c *client) expect(status int, method, path string, body any, headers ...string) string {
	c.t.Helper()
	response := c.open(method, path, body, headers...)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	check(c.t, err)
	if response.StatusCode != status {
		c.t.Fatalf("%s %s %q: status %d, want %d: %.300s", method, path, headers, response.StatusCode, status, text)
	}
	return string(text)
}

func (c *client) get(path string) string {
	c.t.Helper()
	return c.expect(http.StatusOK, "GET", path, nil)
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
	result     protocol.Result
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
	if event.Result != nil {
		r.result, r.standings = *event.Result, event.Standings
	}
	return true
}

// untilOutput waits until the code has printed something, and so is running.
func (r *run) untilOutput() *run {
	r.t.Helper()
	for r.text == "" {
		if !r.next() {
			r.t.Fatalf("the run ended with no output: %+v", r.result)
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
	if r.result.Verdict != want {
		r.t.Fatalf("cells %v: got %+v, want the verdict %s", r.began, r.result, want)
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
			t.Errorf("no %q in %.2000q", want, text)
		}
	}
}
