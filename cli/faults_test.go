//go:build linux

package cli_test

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"stride/exercises"
	"stride/grader"
	"stride/internal/need"
	"stride/runtime/protocol"
	"stride/sandbox"
)

var (
	allFaults = flag.Bool("faults", false, "grade 1,000 submissions through 80 kills, not 40 through 4")
	faultSeed = flag.Uint64("fault-seed", 1, "chooses what is killed, and when")
)

// TestNothingIsLostToKills kills workers, servers, NATS and PostgreSQL while a class submits and saves.
func TestNothingIsLostToKills(t *testing.T) {
	t.Parallel()
	students, each, kills, patience := 10, 4, 4, 4*time.Minute
	if *allFaults {
		students, each, kills, patience = 100, 10, 80, 25*time.Minute
	}
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	campus := startCampus(ctx, t)
	all, err := exercises.Builtin()
	must(t, err)
	yax := all[slices.IndexFunc(all, func(e *exercises.Exercise) bool { return e.Name == "yax" })]
	answers := []string{string(yax.Solution.Source), string(yax.Solution.Source), "package main\n"}
	for _, wrong := range yax.Wrong[:5] {
		answers = append(answers, string(wrong.Source))
	}
	// The database itself notes each time that a mark is written.
	_, err = campus.db.ExecContext(ctx, `
		CREATE SCHEMA witness;
		CREATE TABLE witness.marks (submission_id BIGINT);
		CREATE FUNCTION witness.note() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO witness.marks VALUES (NEW.submission_id); RETURN NEW; END';
		CREATE TRIGGER marked AFTER UPDATE OF score ON markings FOR EACH ROW EXECUTE FUNCTION witness.note()`)
	must(t, err)

	class := make([]*student, students)
	for i := range class {
		class[i] = &student{browser: campus.join(fmt.Sprint("student ", i)), number: i, random: rand.New(rand.NewPCG(*faultSeed, uint64(1+i)))}
	}
	began := time.Now()
	var done atomic.Int64
	var working sync.WaitGroup
	for _, s := range class {
		working.Go(func() {
			for attempt := 0; ctx.Err() == nil && (attempt < each || done.Load() < int64(kills)); {
				// Answers are spread over all the kills but the last few, which meet the end of the queue.
				if due := (attempt*students + s.number) * (kills - 1) / (each * students); attempt < each && done.Load() >= int64(due) {
					s.submit(answers[s.random.IntN(len(answers))], attempt)
					attempt++
				}
				s.save()
				time.Sleep(time.Duration(s.random.IntN(40*students)) * time.Millisecond)
			}
		})
	}
	random, victims := rand.New(rand.NewPCG(*faultSeed, 0)), map[string]int{}
	for kinds := []string{"a worker", "a server", "NATS", "PostgreSQL"}; done.Load() < int64(kills) && ctx.Err() == nil; done.Add(1) {
		turn := int(done.Load()) % len(kinds)
		if turn == 0 {
			random.Shuffle(len(kinds), func(i, j int) { kinds[i], kinds[j] = kinds[j], kinds[i] })
		}
		time.Sleep(time.Duration(500+random.IntN(3500)) * time.Millisecond)
		campus.crash(kinds[turn], random.IntN(2), time.Duration(random.IntN(1500))*time.Millisecond)
		victims[kinds[turn]]++
	}
	working.Wait()
	campus.await("every mark", func() bool {
		return campus.count(`SELECT count(*) FROM markings WHERE state IN ('queued', 'running')`) == 0
	})
	t.Logf("%d submissions in %.0f s, through these kills: %v", students*each, time.Since(began).Seconds(), victims)
	t.Logf("%d markings were delivered more than once, %d had lost a worker or a lease, and %d seeds were used",
		campus.count(`SELECT count(*) FROM markings WHERE claims > 2`), campus.count(`SELECT count(*) FROM markings WHERE losses > 0`),
		campus.count(`SELECT count(DISTINCT seed) FROM submissions`))

	if found := campus.count(`SELECT count(*) FROM submissions`); found != students*each {
		t.Errorf("%d submissions are stored, and %d were made", found, students*each)
	}
	marker, saves, repeats := newReferee(t, yax), 0, 0
	for _, s := range class {
		s.checkDraft(t, campus.db)
		for token, source := range s.submitted {
			marker.check(ctx, campus.db, token, source)
		}
		saves, repeats = saves+int(s.version), repeats+s.repeats
	}
	t.Logf("%d saves were acknowledged; %d requests had to be sent again", saves, repeats)
}

// student keeps what the servers have acknowledged.
type student struct {
	*browser
	number    int
	random    *rand.Rand
	submitted map[string]string // by token
	draft     string
	version   int64
}

const exercisePath = "/exercises/yax"

func (s *student) submit(answer string, attempt int) {
	token := fmt.Sprintf("answer %d of student %d", attempt, s.number)
	source := answer + "// " + token + "\n"
	if s.insist(http.MethodPost, exercisePath+"/attempts", map[string]any{"source": source, "token": token}) != nil {
		if s.submitted == nil {
			s.submitted = map[string]string{}
		}
		s.submitted[token] = source
	}
}

// save would meet a conflict, or a version that it has had before, if an acknowledged save had been lost.
func (s *student) save() {
	text := fmt.Sprintf("// student %d, after version %d", s.number, s.version)
	reply := s.insist(http.MethodPut, exercisePath+"/cells/answer/draft", map[string]any{"source": text, "version": s.version})
	var stored struct{ Version int64 }
	if reply == nil {
		return
	} else if json.Unmarshal(reply, &stored) != nil || stored.Version <= s.version {
		s.t.Errorf("student %d saved after version %d, and got %s", s.number, s.version, reply)
	}
	s.draft, s.version = text, stored.Version
}

func (s *student) checkDraft(t *testing.T, db *sql.DB) {
	var text string
	err := db.QueryRow(`SELECT source FROM drafts JOIN users ON users.id = user_id WHERE name = $1`, fmt.Sprint("student ", s.number)).Scan(&text)
	if err != nil || text != s.draft {
		t.Errorf("student %d's draft is %q, not %q: %v", s.number, text, s.draft, err)
	}
}

// referee marks each answer again, on a sandbox that nobody kills.
type referee struct {
	t        *testing.T
	box      *sandbox.Sandbox
	exercise *exercises.Exercise
	batches  map[int64]*grader.Batch
	reports  map[string][]byte
}

func newReferee(t *testing.T, exercise *exercises.Exercise) *referee {
	box, err := sandbox.New(sandbox.Config{CacheDir: t.TempDir()})
	need.NoError(t, err)
	t.Cleanup(box.Close)
	return &referee{t, box, exercise, map[int64]*grader.Batch{}, map[string][]byte{}}
}

func (r *referee) check(ctx context.Context, db *sql.DB, token, source string) {
	var stored, state, failure string
	var seed, marked, score int64
	var report []byte
	err := db.QueryRowContext(ctx, `
		SELECT s.source, s.seed, m.state, m.failure, COALESCE(m.score, -1)::bigint, m.report, (SELECT count(*) FROM witness.marks WHERE submission_id = s.id)
		FROM submissions s JOIN markings m ON m.id = s.marking_id WHERE token = $1`, token).Scan(&stored, &seed, &state, &failure, &score, &report, &marked)
	if err != nil || stored != source || state != "done" || marked != 1 {
		r.t.Errorf("%s is %s (%s) and was marked %d times: %v", token, state, failure, marked, err)
		return
	}
	if r.batches[seed] == nil {
		options := grader.DefaultOptions()
		options.Seed = uint64(seed)
		r.batches[seed] = grader.NewBatch(ctx, r.box, r.exercise, options)
	}
	key := fmt.Sprint(seed, strings.TrimSuffix(source, token+"\n"))
	if r.reports[key] == nil {
		right, err := r.batches[seed].Grade(ctx, protocol.File{Name: "yax.go", Source: []byte(source)})
		must(r.t, err)
		r.reports[key], err = json.Marshal(right)
		must(r.t, err)
	}
	if right := r.reports[key]; !bytes.Equal(report, right) || !bytes.Contains(right, fmt.Appendf(nil, `"file":"yax.go","score":%d,`, score)) {
		r.t.Errorf("%s has %d marks and the report\n%s\nbut should have\n%s", token, score, report, right)
	}
}
