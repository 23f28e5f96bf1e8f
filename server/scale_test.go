package server

import (
	"bytes"
	"database/sql"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"stride/server/course"
	"stride/server/store"
)

// withCopiesOfYax adds exercises to a course that a test has made.
func withCopiesOfYax(t testing.TB, names ...string) func(*Config) {
	return func(config *Config) {
		for _, name := range names {
			check(t, os.CopyFS(filepath.Join(config.CourseDir, "exercises", name), os.DirFS("../exercises/yax")))
		}
	}
}

// runAll runs a lesson's cells as they stand, whatever comes of them.
func (c *client) runAll(lesson *course.Sheet) {
	for _, cell := range lesson.Cells {
		c.expect(http.StatusOK, "POST", classURL1+"/"+lesson.Page+"/cells/"+cell.ID+"/run", object{"source": cell.Source})
	}
}

// database reaches the site's tables behind the store's back.
func (s *site) database() *sql.DB {
	driver, name := "sqlite", filepath.Join(s.config.DataDir, "stride.db")+"?_pragma=busy_timeout(10000)&_pragma=synchronous(OFF)"
	if s.config.DatabaseURL != "" {
		driver, name = "pgx", s.config.DatabaseURL
	}
	db, err := sql.Open(driver, name)
	check(s.t, err)
	s.t.Cleanup(func() { check(s.t, db.Close()) })
	return db
}

// fillClass enrols numbered students, and gives each three attempts at every exercise, with seeded marks.
// It writes them straight into the database, since marking them would take hours.
func (s *site) fillClass(students int) {
	roster := "Name,Email,Section\n"
	for i := range students {
		roster += fmt.Sprintf("Student %0*d,s%d@example.edu,%c\n", len(fmt.Sprint(students)), i+1, i+1, 'A'+i%3)
	}
	s.send(classURL1+"/roster", upload{"roster.csv", roster})
	s.as("s1@example.edu").submit(exerciseURL, s.wrongAnswer("host_loop.go"))

	db := s.database()
	random := rand.New(rand.NewPCG(1, 2))
	for _, sheet := range s.server.course.State().Sheets {
		if sheet.Exercise == nil {
			continue
		}
		_, err := db.Exec(`
			INSERT INTO submissions (class_id, page, user_id, trial, token, received, seed, source)
			SELECT 1, $1, user_id, FALSE, '', 1000000000000 + n * 100000000 * (user_id % 3), 0, $2 FROM members, (SELECT 0 AS n UNION SELECT 1 UNION SELECT 2) three WHERE role = $3`,
			sheet.Page, s.solution(), store.Student)
		check(s.t, err)
		_, err = db.Exec(`
			INSERT INTO markings (submission_id, state, turn, score, visible_score, report)
			SELECT id, 'done', 0, 25 + 5 * (id * id * $1 % 1009 % 16), 0, (SELECT report FROM markings WHERE id = 1)
			FROM submissions WHERE marking_id IS NULL`, 1+random.IntN(1000))
		check(s.t, err)
		_, err = db.Exec(`UPDATE submissions SET marking_id = (SELECT id FROM markings WHERE submission_id = submissions.id) WHERE marking_id IS NULL`)
		check(s.t, err)
		s.setTerms(classURL1+"/schedule/"+sheet.Page, "deadline", "2001-09-13T00:00", "late-days", "3", "late-percent", "10")
	}
}

var benchClass = flag.Int("class", 1000, "the number of students for BenchmarkPages")

// BenchmarkPages times pages in a large class, with three attempts each at 40 exercises, and extensions of them all for one student in 20.
// The lesson is the built-in one with the most cells, with all their outputs.
func BenchmarkPages(b *testing.B) {
	builtIn, err := course.Load("")
	check(b, err)
	var padding []string
	for i := len(builtIn.Sheets) - len(builtIn.Lessons); i < 40; i++ {
		padding = append(padding, fmt.Sprint("exercise-", i+1))
	}
	longest := slices.MaxFunc(builtIn.Sheets, func(a, b *course.Sheet) int { return len(a.Cells) - len(b.Cells) })
	s := startSite(b, withCourse(b, map[string]string{"exercises/.keep": ""}), withCopiesOfYax(b, padding...))
	s.fillClass(*benchClass)
	_, err = s.database().Exec(`INSERT INTO extensions SELECT 1, page, user_id, due + 1, 0 FROM assignments, members WHERE user_id % 20 = 0`)
	check(b, err)
	if *onPostgres {
		_, err = s.database().Exec(`ANALYZE`) // as it would by itself within a minute
		check(b, err)
	}
	student := s.as("s1@example.edu")
	student.runAll(longest)
	for i := range *benchClass / 5 {
		s.as(fmt.Sprintf("s%d@example.edu", i+1)).post(classURL1+"/questions", "question", "Why?", "details", strings.Repeat("A layout. ", 30), "audience", "class")
	}
	timed := func(name string, once func(n int)) {
		b.Run(name, func(b *testing.B) {
			timeEach(b, func(n int) time.Duration {
				start := time.Now()
				once(n)
				return time.Since(start)
			})
		})
	}
	pages := func(reader *client, paths string) {
		reader.http.Transport = &http.Transport{} // a browser keeps its connection
		for _, path := range strings.Fields(paths) {
			timed(strings.ReplaceAll(strings.Trim(path, "/"), "/", "_"), func(int) { reader.get(classURL1 + strings.TrimSuffix(path, "/outline")) })
		}
	}
	pages(student, "/outline /"+longest.Page+" /exercises/yax /questions /search?q=mirror+layout /api/par")
	pages(s.client, "/live /roster /schedule /students/2 /gradebook /gradebook/export /schedule/exercises/yax /log")
	timed("save", func(n int) {
		student.expect(http.StatusOK, "PUT", answerURL+"/draft", object{"source": fmt.Sprint(n), "version": n})
	})
	timed("terms", func(n int) { s.setTerms(termsURL, "attempts", fmt.Sprint(n+5)) })
	timed("export", func(int) { student.get("/account/export") })
	var backup bytes.Buffer
	at := store.Location{Dir: s.config.DataDir, URL: s.config.DatabaseURL}
	timed("backup", func(int) { backup.Reset(); check(b, store.Backup(b.Context(), at, &backup)) })
	timed("restore", func(int) {
		if at.Dir = b.TempDir(); at.URL != "" {
			at.URL = cluster.NewDatabase(b)
		}
		check(b, store.Restore(b.Context(), at, bytes.NewReader(backup.Bytes())))
	})
	timed("delete", func(n int) {
		check(b, s.server.store.DeleteUser(b.Context(), store.FirstAdministrator, store.UserID(n+3)))
	})
}

// TestEveryBuiltInLessonInABrowser audits each exercise, and each lesson after running its cells, and makes the README's pictures.
func TestEveryBuiltInLessonInABrowser(t *testing.T) {
	if *screenshots == "" {
		t.Skip("it takes minutes; give -screenshots to run it")
	}
	s := startBundledSite(t, withBuiltInCourse)
	s.post(classURL1+"/settings", "name", "Sample class", "time-zone", "UTC")
	s.fillClass(24)
	s.post(classURL1+"/students/4/exercises/yax", "override", "80", "reason", "Sample", "comment", "Sample")
	b := administratorsTab(t, s)
	for _, page := range []string{"", "/gradebook", "/api/par"} {
		b.visit(classURL1 + page)
		b.audit("course" + strings.ReplaceAll(page, "/", "-"))
	}
	for _, sheet := range s.server.course.State().Sheets {
		if sheet.Lesson == nil {
			b.visit(classURL1 + "/" + sheet.Page)
			b.audit("exercise-" + sheet.Exercise.Name)
			continue
		}
		s.runAll(sheet)
		b.visit(classURL1 + "/" + sheet.Page)
		b.audit("course-" + sheet.Lesson.Slug)
		for name, start := range map[string]string{"finding": ".cell:has([data-verdict=flawed])", "kokkos": "h2:has(+ p + .pair)"} {
			if b.eval(`(e => e && (e.dataset.pictured = 1))(document.querySelector(%s))`, start) == "1" {
				b.picture("course-" + sheet.Lesson.Slug + "-" + name)
				b.eval(`delete document.querySelector("[data-pictured]").dataset.pictured`)
			}
		}
	}
}
