package server

import (
	"database/sql"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"stride/runtime/protocol"
	"stride/server/store"
)

// withExercises serves a copy of the built-in lesson, and copies of yax under the given names.
func withExercises(t testing.TB, names ...string) func(*Config) {
	return func(config *Config) {
		config.CourseDir = t.TempDir()
		check(t, os.CopyFS(filepath.Join(config.CourseDir, "lessons", "views-and-spaces"), os.DirFS("../lessons/views-and-spaces")))
		for _, name := range names {
			check(t, os.CopyFS(filepath.Join(config.CourseDir, "exercises", name), os.DirFS("../exercises/yax")))
		}
	}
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

	db, err := sql.Open("sqlite", filepath.Join(s.config.DataDir, "stride.db")+"?_pragma=busy_timeout(10000)&_pragma=synchronous(OFF)")
	check(s.t, err)
	defer db.Close()
	random := rand.New(rand.NewPCG(1, 2))
	for _, sheet := range s.server.course.State().Sheets {
		if sheet.Exercise == nil {
			continue
		}
		_, err := db.Exec(`
			INSERT INTO submissions (class_id, page, user_id, trial, token, received, seed, source)
			SELECT 1, $1, user_id, FALSE, '', 1e12 + n * 1e8 * (user_id % 3), 0, $2 FROM members, (SELECT 0 AS n UNION SELECT 1 UNION SELECT 2) WHERE role = $3`,
			sheet.Page, s.solution(), store.Student)
		check(s.t, err)
		_, err = db.Exec(`
			INSERT INTO markings (submission_id, state, turn, score, visible_score, report)
			SELECT id, 'done', 0, min(100, 25 + 5 * (id * id * $1 % 1009 % 19)), 0, (SELECT report FROM markings WHERE id = 1)
			FROM submissions WHERE marking_id IS NULL`, 1+random.IntN(1000))
		check(s.t, err)
		_, err = db.Exec(`UPDATE submissions SET marking_id = (SELECT id FROM markings WHERE submission_id = submissions.id) WHERE marking_id IS NULL`)
		check(s.t, err)
		s.setTerms(classURL1+"/schedule/"+sheet.Page, "deadline", "2001-09-13T00:00", "late-days", "3", "late-percent", "10")
	}
}

// BenchmarkPages times pages in a class of 1,000 students, with three attempts each at 40 exercises.
func BenchmarkPages(b *testing.B) {
	var names []string
	for i := range 39 {
		names = append(names, fmt.Sprint("exercise-", i+1))
	}
	s := startSite(b, withExercises(b, names...))
	s.fillClass(1000)
	student := s.as("s1@example.edu")
	for _, cell := range s.lesson().Cells {
		student.run(verdictOf(cell), lessonURL+"/cells/"+cell.ID, cell.Source)
	}
	for i := range 200 {
		s.as(fmt.Sprintf("s%d@example.edu", i+1)).post(classURL1+"/questions", "question", "Why?", "details", strings.Repeat("A layout. ", 30), "audience", "class")
	}
	pages := func(reader *client, paths string) {
		reader.http.Transport = &http.Transport{} // a browser keeps its connection
		for _, path := range strings.Fields(paths) {
			b.Run(strings.ReplaceAll(strings.Trim(path, "/"), "/", "_"), func(b *testing.B) {
				timeEach(b, func(int) time.Duration {
					start := time.Now()
					reader.get(classURL1 + strings.TrimSuffix(path, "/outline"))
					return time.Since(start)
				})
			})
		}
	}
	pages(student, "/outline /lessons/views-and-spaces /exercises/yax /questions /search?q=mirror+layout /api/par")
	pages(s.client, "/live /roster /schedule /students/2 /gradebook /gradebook/export")
}

// TestPicturesForTheDocs makes those that no journey passes.
func TestPicturesForTheDocs(t *testing.T) {
	if *screenshots == "" {
		t.Skip("give -screenshots to make them")
	}
	s := startBundledSite(t)
	s.post(classURL1+"/settings", "name", "Sample class", "time-zone", "UTC")
	s.fillClass(24)
	s.post(classURL1+"/students/4/exercises/yax", "override", "80", "reason", "Sample", "comment", "Sample")
	s.runOriginal(protocol.OK, "sweep")
	s.runOriginal(protocol.OK, "first-kernel")
	b := startBrowser(t, s).become(s.client)
	b.visit(classURL1 + "/gradebook")
	b.audit("class-gradebook")
	b.visit(classURL1 + "/api/par")
	b.audit("api")
	b.visit(lessonURL)
	for name, start := range map[string]string{"plot": "cell.sweep", "maths": "the-experiment", "kokkos": "kernels-run-in-an-execution-space", "quiz": "quiz.which-changes"} {
		b.auditAt(name, `[id="`+start+`"]`)
	}
}
