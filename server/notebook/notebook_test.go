package notebook

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"stride/internal/need"
	"stride/runtime/protocol"
	"stride/runtime/runner"
	"stride/sandbox"
)

func TestMain(m *testing.M) {
	sandbox.ServeIfChild(runner.Serve)
	os.Exit(m.Run())
}

func newPool(t *testing.T, capacity int, idle time.Duration) *Pool {
	box, err := sandbox.New(sandbox.Config{CacheDir: t.TempDir()})
	need.NoError(t, err)
	pool := NewPool(box, Config{Limits: sandbox.DefaultLimits(), Capacity: capacity, Idle: idle})
	t.Cleanup(pool.Close)
	return pool
}

func claim(t *testing.T, pool *Pool, user int64) (*Claim, sandbox.Handle) {
	t.Helper()
	claim, err := pool.Claim(Key{User: user, Page: "lesson"})
	if err != nil {
		t.Fatal(err)
	}
	runner, err := claim.notebook.liveRunner("")
	if err != nil {
		t.Fatal(err)
	}
	return claim, runner
}

func awaitDeath(t *testing.T, runner sandbox.Handle) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); runner.Alive(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the runner lives on")
		}
	}
}

func TestAFullPoolClosesTheLongestIdle(t *testing.T) {
	pool := newPool(t, 2, time.Hour)
	first, firstRunner := claim(t, pool, 1)
	second, secondRunner := claim(t, pool, 2)
	if _, err := pool.Claim(Key{User: 3}); !errors.Is(err, ErrBusy) {
		t.Fatalf("with every notebook in use: %v", err)
	}
	second.Release()
	first.Release()
	third, _ := claim(t, pool, 3)
	third.Release()
	awaitDeath(t, secondRunner)
	if !firstRunner.Alive() {
		t.Error("the notebook that was used last was closed")
	}
}

func TestOnlyIdleNotebooksExpire(t *testing.T) {
	pool := newPool(t, 2, time.Millisecond)
	busy, busyRunner := claim(t, pool, 1)
	defer busy.Release()
	idle, idleRunner := claim(t, pool, 2)
	idle.Release()
	awaitDeath(t, idleRunner)
	if !busyRunner.Alive() {
		t.Error("a notebook was closed while in use")
	}
}

func TestAStopEndsAClaimThatHasNotBegun(t *testing.T) {
	pool := newPool(t, 1, time.Hour)
	waiting, _ := claim(t, pool, 1)
	defer waiting.Release()
	pool.Stop(Key{User: 1, Page: "lesson"})
	// The nil watcher would panic if the cell began.
	if err := waiting.RunCell(Cell{}, nil, nil); err != nil {
		t.Error(err)
	}
}

func TestOneUserCannotTakeThePool(t *testing.T) {
	pool := newPool(t, maxOpenEach+1, time.Hour)
	for page := range maxOpenEach + 1 {
		held, err := pool.Claim(Key{User: 1, Page: fmt.Sprint(page)})
		if errors.Is(err, ErrBusy) != (page == maxOpenEach) {
			t.Fatalf("notebook %d: %v", page, err)
		} else if err == nil {
			defer held.Release()
		}
	}
	other, _ := claim(t, pool, 2)
	other.Release()
}

func transcribe(text string, chunk int) (streamed string, pieces []Piece) {
	s := scribe{added: func(piece Piece) { streamed += piece.Text }}
	for data := range slices.Chunk([]byte(text), chunk) {
		s.note(protocol.Report{Output: &protocol.Output{Data: data}})
	}
	pieces = s.finish()
	return streamed, pieces
}

func TestCharactersSplitBetweenReportsAreWhole(t *testing.T) {
	for _, text := range []string{"yᵀAx 😀 é", "x" + strings.Repeat("😀", (headBytes+tailBytes)/4-1)} {
		for _, chunk := range []int{1, 3, 1001} {
			if streamed, pieces := transcribe(text, chunk); streamed != text || len(pieces) != 1 || pieces[0].Text != text {
				t.Errorf("%d bytes in chunks of %d came out as %d in %d pieces", len(text), chunk, len(streamed), len(pieces))
			}
		}
	}
}

func TestLongOutputKeepsItsEnds(t *testing.T) {
	var text strings.Builder
	for line := range 100_000 {
		fmt.Fprintln(&text, "line", line)
	}
	streamed, pieces := transcribe(text.String(), 5000)
	if len(pieces) != 3 || len(streamed) > headBytes+tailBytes+4 || !strings.Contains(pieces[1].Remark, "left out") ||
		!strings.HasPrefix(pieces[0].Text, "line 0\n") ||
		!strings.HasPrefix(pieces[2].Text, "line ") || !strings.HasSuffix(pieces[2].Text, "line 99999\n") {
		t.Errorf("%d bytes in %d pieces", len(streamed), len(pieces))
	}
}

// listener keeps what a run's cells printed. It calls began as each begins.
type listener struct {
	began   func()
	printed []string
}

func (l *listener) Began(Cell)                     { l.began() }
func (l *listener) Waiting(Cell, protocol.Waiting) {}
func (l *listener) Added(Cell, Piece)              {}

func (l *listener) Ended(cell Cell, transcript Transcript, _ map[string]Standing) {
	text := fmt.Sprint(cell.ID, " ", transcript.Result.Verdict)
	for _, piece := range transcript.Pieces {
		text += " " + strings.TrimSpace(piece.Text)
	}
	l.printed = append(l.printed, text)
}

func cell(id, source string) Cell {
	return Cell{ID: id, Job: protocol.Job{Kind: protocol.Cell, File: protocol.File{Name: id, Source: []byte(source)}}}
}

func TestHelpComesFromTheNotebookUnlessItIsBusy(t *testing.T) {
	pool := newPool(t, 2, time.Hour)
	ask := func(wantOpen int) {
		t.Helper()
		result, err := pool.Ask(Key{User: 1, Page: "lesson"}, cell("asked", "y").Job.File, protocol.Question{Topic: protocol.Errors, IsCell: true})
		if err != nil || result.Verdict != protocol.Rejected || pool.Len() != wantOpen {
			t.Errorf("got %+v and %v, with %d runners", result, err, pool.Len())
		}
	}
	mine, _ := claim(t, pool, 1)
	defer mine.Release()
	first, second := cell("first", "import \"fmt\"\nx := 21"), cell("second", "fmt.Println(2 * x)")
	first.Job.Space, second.Job.Space = protocol.Sim, protocol.Sim
	heard := &listener{began: func() {}}
	if err := mine.RunCell(first, nil, heard); err != nil {
		t.Fatal(err)
	}
	ask(1)
	heard.began = func() { ask(2) }
	if err := mine.RunCell(second, []Cell{first}, heard); err != nil {
		t.Fatal(err)
	}
	if want := []string{"first ok", "second ok 42"}; !slices.Equal(heard.printed, want) {
		t.Errorf("got %q, want %q", heard.printed, want)
	}
}

func TestANotebookThatWasPutAwayComesBack(t *testing.T) {
	box, err := sandbox.New(sandbox.Config{Compiler: "none", TotalMemory: 1 << 20}) // room for no idle runner
	need.NoError(t, err)
	pool := NewPool(box, Config{Limits: sandbox.DefaultLimits(), Capacity: 2, Idle: time.Hour})
	t.Cleanup(pool.Close)
	first, second := cell("first", "import \"fmt\"\nx := 21"), cell("second", "fmt.Println(2 * x)")
	mine, runner := claim(t, pool, 1)
	defer mine.Release()
	theirs, _ := claim(t, pool, 2)
	defer theirs.Release()
	if err := mine.RunCell(first, nil, &listener{began: func() {}}); err != nil {
		t.Fatal(err)
	}

	// It is put away at the worst moment: after the run has found it alive.
	heard := &listener{began: func() {
		for runner.Alive() {
			if err := theirs.RunCell(first, nil, &listener{began: func() {}}); err != nil {
				t.Fatal(err)
			}
		}
	}}
	if err := mine.RunCell(second, []Cell{first}, heard); err != nil {
		t.Fatal(err)
	}
	if want := []string{"first ok", "second ok 42"}; !slices.Equal(heard.printed, want) {
		t.Errorf("got %q, want %q", heard.printed, want)
	}
}
