package server

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"stride/internal/postgres"
	"stride/runtime/protocol"
	"stride/server/store"
)

// startPair starts two servers on one database, with one browser's cookies for both.
func startPair(t *testing.T) (a, b *site) {
	a = startSite(t, func(config *Config) { config.DatabaseURL = cluster.NewDatabase(t) })
	b = &site{client: &client{t: t, http: a.http}, config: a.config}
	b.config.Addr, b.config.CourseDir = "127.0.0.1:0", t.TempDir()
	check(t, os.CopyFS(b.config.CourseDir, os.DirFS(testCourse)))
	b.start()
	b.base = b.server.URL()
	return a, b
}

func TestTwoServersSignInAsOne(t *testing.T) {
	a, b := startPair(t)
	link := strings.TrimPrefix(a.server.StartURL(), a.base)
	newClient(t, b.base).get(link)
	b.post("/account", "name", "A", "login", "root", "password", password)
	newClient(t, a.base).expect(http.StatusForbidden, "GET", link, nil)

	for guess := range guessLimit.Burst {
		newClient(t, []string{a.base, b.base}[guess%2]).expect(http.StatusForbidden, "POST", "/sign-in", fields("login", "root", "password", "guess"))
	}
	newClient(t, a.base).expect(http.StatusTooManyRequests, "POST", "/sign-in", fields("login", "root", "password", "guess"))
	if a.get("/course-stamp") != b.get("/course-stamp") {
		t.Error("an author's page would reload itself for ever")
	}
}

func TestARunOnTheOtherServerNeverUsesOldDefinitions(t *testing.T) {
	a, b := startPair(t)
	define := func(s *site, n int) string {
		source := fmt.Sprintf("n := %d", n)
		s.run(protocol.OK, firstCellURL, source)
		return source
	}
	use := func(s *site, definition string) *run {
		return s.startRun(secondCellURL, object{"source": "n * 111", "earlier": object{"go-basics": definition}}).finish(protocol.OK)
	}
	standing := func() string { return match(t, `standing&#34;:&#34;(\w+)`, a.get(lessonURL)) } // of the first cell
	define(a, 2)
	contains(t, standing(), "current")
	latest := define(b, 3)
	contains(t, standing(), "forgotten")
	contains(t, use(a, latest).html, "333")
	if again := use(a, latest); len(again.began) != 1 {
		t.Errorf("a page that stays with its server ran %v", again.began)
	}
	b.expect(http.StatusOK, "POST", lessonURL+"/restart", nil)
	contains(t, use(a, "n := 4").html, "444")

	looping := a.startRun(secondCellURL, object{"source": endlessLoop}).untilOutput()
	b.expect(http.StatusNoContent, "POST", lessonURL+"/stop", nil)
	looping.finish(protocol.Interrupted)
	eventually(t, "the output on the other server", func() bool { return strings.Contains(b.get(lessonURL), "Stopped") })
}

func TestWorkOnOneServerShowsOnTheOther(t *testing.T) {
	a, b := startPair(t)
	student := a.enrol(classURL1, "Student 1", store.Student)
	for range stuckAfter {
		student.run(protocol.Rejected, firstCellURL, "x := := 1")
	}
	eventually(t, "the live view", func() bool { return strings.Contains(b.get(classURL1+"/live"), "Student 1") })
	student.expect(http.StatusOK, "POST", exerciseURL+"/attempts", object{"source": a.solution()})
	student.base = b.base
	contains(t, student.awaitMarks(exerciseURL), "90 / 90")
}

func TestAServerOutlivesItsDatabase(t *testing.T) {
	own := postgres.Start(t, "fsync=off")
	s := startSite(t, func(config *Config) { config.DatabaseURL = own.NewDatabase(t) })
	s.expect(http.StatusOK, "PUT", firstCellURL+"/draft", object{"source": "// before"})
	own.Kill()
	contains(t, s.expect(http.StatusServiceUnavailable, "PUT", firstCellURL+"/draft", object{"source": "// during", "version": 1}), "cannot reach its database")
	contains(t, s.expect(http.StatusServiceUnavailable, "GET", lessonURL, nil, "Accept", "text/html"), "<main", "cannot reach its database")
	s.expect(http.StatusServiceUnavailable, "GET", "/readyz", nil)
	s.get("/healthz")
	own.Restart(t)
	s.get("/readyz")
	contains(t, s.get(lessonURL), "// before</textarea>")
	contains(t, s.submit(exerciseURL, s.solution()), "100 / 100")
}
