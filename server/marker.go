package server

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"sync"

	"github.com/gofiber/fiber/v2"

	"stride/exercises"
	"stride/grader"
	"stride/server/store"
)

// maxUnmarked bounds the answers of one user that may wait for marks.
const maxUnmarked = 4

// marker marks submissions, a few at a time. The stored submission is the
// record: one whose marking fails or is cut short is marked at the next start.
type marker struct {
	config Config
	store  *store.Store
	slots  chan struct{}
	life   context.Context
	end    context.CancelFunc
	tasks  sync.WaitGroup

	mu      sync.Mutex
	marking map[int64]store.UserID // by submission
}

func newMarker(config Config, db *store.Store) *marker {
	m := &marker{
		config: config, store: db, marking: map[int64]store.UserID{},
		// Marking takes two runners.
		slots: make(chan struct{}, max(runtime.GOMAXPROCS(0)/2, 1)),
	}
	m.life, m.end = context.WithCancel(context.Background())
	return m
}

// resume starts marking what an earlier process left unmarked.
func (m *marker) resume(ctx context.Context) error {
	unmarked, err := m.store.Unmarked(context.WithoutCancel(ctx))
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, submission := range unmarked {
		m.start(submission)
	}
	return err
}

// submit records an answer. The channel is closed when its marking has ended, well or not.
func (m *marker) submit(ctx context.Context, user store.UserID, exercise *exercises.Exercise, source string) (<-chan struct{}, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	waiting := 0
	for _, owner := range m.marking {
		if owner == user {
			waiting++
		}
	}
	if waiting >= maxUnmarked || m.life.Err() != nil {
		return nil, fiber.NewError(fiber.StatusTooManyRequests, "Earlier answers are still being marked. Submit this one in a moment.")
	}
	submission, err := m.store.Submit(ctx, user, exercise.Name, source)
	if err != nil {
		return nil, err
	}
	return m.start(submission), nil
}

// start needs m.mu.
func (m *marker) start(submission store.Submission) <-chan struct{} {
	ended := make(chan struct{})
	m.marking[submission.ID] = submission.User
	m.tasks.Go(func() {
		defer close(ended)
		if err := m.mark(submission); err != nil && m.life.Err() == nil {
			m.config.Log.Error("marking failed", "submission", submission.ID, "error", err)
		}
		m.mu.Lock()
		defer m.mu.Unlock()
		delete(m.marking, submission.ID)
	})
	return ended
}

func (m *marker) mark(submission store.Submission) error {
	sheet := m.config.Course.sheets[exercisePage(submission.Exercise)]
	if sheet == nil {
		return fmt.Errorf("the course has no exercise %q", submission.Exercise)
	}
	select {
	case m.slots <- struct{}{}:
		defer func() { <-m.slots }()
	case <-m.life.Done():
		return m.life.Err()
	}
	report, err := grader.Grade(m.life, m.config.Sandbox, sheet.exercise, sheet.parts[0].cell(submission.Source).File)
	if err != nil {
		return err
	}
	marks, err := json.Marshal(report)
	if err != nil {
		return err
	}
	// This fails once the server is closing, so a run that we cut short never becomes a mark.
	return m.store.SaveMarks(m.life, submission.ID, marks)
}

// submissions returns a user's answers to an exercise, oldest first, and whether each is being marked.
func (m *marker) submissions(ctx context.Context, user store.UserID, exercise *exercises.Exercise) ([]store.Submission, []bool, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	submissions, err := m.store.Submissions(ctx, user, exercise.Name)
	marking := make([]bool, len(submissions))
	for i, submission := range submissions {
		_, marking[i] = m.marking[submission.ID]
	}
	return submissions, marking, err
}

func (m *marker) close() {
	m.mu.Lock()
	m.end()
	m.mu.Unlock()
	m.tasks.Wait()
}
