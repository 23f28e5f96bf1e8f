package server

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"stride/runtime/protocol"
	"stride/server/store"
)

func TestDrainingLetsARunFinishAndItsPageSave(t *testing.T) {
	s := startSite(t, func(config *Config) { config.Drain = patience })
	s.expect(http.StatusOK, "GET", "/readyz", nil, "Host", "a-probe.example")
	looping := s.startRun(firstCellURL, object{"source": endlessLoop}).untilOutput()
	s.server.Drain()
	contains(t, s.expect(http.StatusServiceUnavailable, "GET", "/readyz", nil), "draining")
	s.get("/healthz")
	s.expect(http.StatusOK, "PUT", firstCellURL+"/draft", object{"source": "// while draining"})
	time.Sleep(100 * time.Millisecond)
	if s.server.runs.Load() != 1 {
		t.Error("the run was cut short")
	}
	s.expect(http.StatusNoContent, "POST", lessonURL+"/stop", nil)
	looping.finish(protocol.Interrupted)
	eventually(t, "the server to stop by itself", func() bool { return s.server.store.Ping(t.Context()) != nil })

	s.stop()
	s.config.Drain = 50 * time.Millisecond
	s.start()
	contains(t, s.get(lessonURL), "// while draining</textarea>", "Stopped")
	looping = s.startRun(firstCellURL, object{"source": endlessLoop}).untilOutput()
	s.server.Drain()
	looping.finish(protocol.Interrupted)
}

func TestMetricsAndLogsCountWorkAndNameNobody(t *testing.T) {
	logFile, err := os.Create(filepath.Join(t.TempDir(), "log"))
	check(t, err)
	defer logFile.Close()
	s := startSite(t, func(config *Config) {
		config.MetricsAddr = "127.0.0.1:0"
		config.Log = slog.New(slog.NewJSONHandler(logFile, &slog.HandlerOptions{Level: slog.LevelDebug}))
	})
	student := s.enrol(classURL1, "NameSecret", store.Student)
	student.run(protocol.OK, firstCellURL, `"CodeSecret"`)
	student.run(protocol.Rejected, firstCellURL, `CodeSecret`)
	student.expect(http.StatusNotFound, "GET", "/invitations/TokenSecret?q=QuerySecret", nil)
	student.expect(http.StatusNotFound, "GET", "/PathSecret", nil)
	student.expect(http.StatusForbidden, "POST", "/sign-in", fields("login", student.login, "password", "PasswordSecret"))
	student.expect(http.StatusOK, "POST", exerciseURL+"/attempts", object{"source": strings.Replace(s.solution(), "row := 0.0", "row := 0.0; for row == 0 {}", 1)})
	s.expect(http.StatusNotFound, "GET", "/metrics", nil)

	var scraped string
	eventually(t, "the marking to begin", func() bool {
		scraped = newClient(t, "http://"+s.server.metricsListener.Addr().String()).get("/metrics")
		return strings.Contains(scraped, `stride_markings{state="running"} 1`)
	})
	contains(t, scraped, `stride_runs_total{space="threads",verdict="ok"} 1`, `stride_runs_total{space="threads",verdict="rejected"} 1`,
		`stride_run_seconds_count{space="threads"} 2`, `stride_requests_total{route="GET /invitations/:token",status="404"} 1`,
		"stride_open_notebooks 1", "stride_database_up 1", "# TYPE stride_request_seconds histogram")
	s.stop()
	log, err := os.ReadFile(logFile.Name())
	check(t, err)
	for line := range bytes.Lines(log) {
		check(t, json.Unmarshal(line, &object{}))
	}
	contains(t, string(log), `"route":"POST /classes/:class/:kind/:slug/cells/:cell/run","user":`+student.id)
	lacks(t, scraped+string(log), "Secret", student.login, student.session().Value, s.server.startToken)
}

func TestARestoredSiteShowsTheSamePages(t *testing.T) {
	s := startSite(t)
	student := s.enrol(classURL1, "Émile", store.Student)
	student.expect(http.StatusOK, "PUT", answerURL+"/draft", object{"source": "// a draft"})
	student.run(protocol.OK, firstCellURL, `"an output"`)
	student.submit(exerciseURL, s.wrongAnswer("host_loop.go"))
	student.post(classURL1+"/notebooks", "title", "A notebook")
	s.post(student.post(classURL1+"/questions", "question", "Why?", "audience", "class")+"/replies", "reply", "Because.")
	s.post(classURL1+"/students/"+student.id+"/exercises/yax", "override", "12.5", "reason", "A reason", "comment", "A comment")
	s.stop()
	s.start() // so that no page has a runner

	pages := func() string {
		// The tables of workers and queues show the running system, and nothing that is stored.
		return regexp.MustCompile(`(?s)nonce="\w+"|<table class="(workers|queues)">.*?</table>`).ReplaceAllString(s.everythingOpenTo(student)+s.everythingOpenTo(s.client), "")
	}
	want := pages()
	contains(t, want, "a draft", "an output", "A notebook", "Because.", "12.5", "A reason")
	for hop, next := range []store.Location{{URL: cluster.NewDatabase(t)}, {Dir: t.TempDir()}} {
		var backup bytes.Buffer
		check(t, store.Backup(t.Context(), store.Location{Dir: s.config.DataDir, URL: s.config.DatabaseURL}, &backup))
		check(t, store.Restore(t.Context(), next, &backup))
		s.stop()
		s.config.DataDir, s.config.DatabaseURL = next.Dir, next.URL
		s.start()
		sameLines(t, fmt.Sprint("hop ", hop), pages(), want)
	}
	contains(t, student.submit(exerciseURL, s.solution()), "Attempt 2", "90 / 90")
}

func sameLines(t *testing.T, what, got, want string) {
	t.Helper()
	gotLines, wantLines := strings.Split(got, "\n"), strings.Split(want, "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Fatalf("%s: got %.300s\nwant %.300s", what, gotLines[i], wantLines[i])
		}
	}
	if len(gotLines) != len(wantLines) {
		t.Fatalf("%s: %d lines, want %d", what, len(gotLines), len(wantLines))
	}
}

// stumblingListener fails once, as when the process has no file descriptor left.
type stumblingListener struct {
	net.Listener
	stumbled bool
}

func (l *stumblingListener) Accept() (net.Conn, error) {
	if !l.stumbled {
		l.stumbled = true
		return nil, syscall.EMFILE
	}
	return l.Listener.Accept()
}

func TestServingGoesOnAfterAConnectionCannotBeAccepted(t *testing.T) {
	s := startSite(t)
	s.stop()
	s.start(func(server *Server) { server.listener = &stumblingListener{Listener: server.listener} })
	s.get("/healthz")
}
