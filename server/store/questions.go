package store

import (
	"context"
	"errors"
)

// Question is asked in a class. A private one is for its asker and the staff.
type Question struct {
	ID      int64
	ClassID ClassID
	UserID  UserID
	Asker   string
	// Page and Part say where it was asked, if anywhere.
	Page, Part string
	Private    bool
	// Answered says that staff have replied since the asker last wrote.
	Answered    bool
	Asked       Time
	Title, Body string
	// Code and Transcript are the cell and its last run, if they were attached.
	Code       string
	Transcript []byte
}

// Reply is written under a question.
type Reply struct {
	ID      int64
	UserID  UserID
	Author  string
	Staff   bool
	Written Time
	Body    string
}

// Entry is an answer that staff have added to the curated set of their class.
type Entry struct {
	ID      int64
	ClassID ClassID
	// Page is where its question was asked. Finding is the kind of finding that links to it, if any.
	Page, Finding string
	Title, Body   string
}

// Ask records a question and returns its id.
func (s *Store) Ask(ctx context.Context, q Question) (int64, error) {
	return s.insert(ctx, `
		INSERT INTO questions (class_id, user_id, page, part, private, asked, title, body, code, transcript)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) RETURNING id`,
		q.ClassID, q.UserID, q.Page, q.Part, q.Private, now(), q.Title, q.Body, q.Code, q.Transcript)
}

// Reader is whom questions are read for.
type Reader struct {
	Class ClassID
	User  UserID
	Staff bool
}

const readableQuestions = `, COALESCE(m.name, u.name) AS asker
	FROM questions q JOIN users u ON u.id = q.user_id LEFT JOIN members m ON m.class_id = q.class_id AND m.user_id = q.user_id
	WHERE q.class_id = $1 AND (NOT q.private OR q.user_id = $2 OR $3)`

// Questions lists those that a reader may see, newest first, without their attachments.
func (s *Store) Questions(ctx context.Context, r Reader) ([]Question, error) {
	return all[Question](s.read(ctx), `SELECT q.id, q.user_id, q.page, q.private, q.answered, q.asked, q.title, q.body`+
		readableQuestions+` ORDER BY q.id DESC`, r.Class, r.User, r.Staff)
}

// Thread returns a question that the reader may see, and its replies.
func (s *Store) Thread(ctx context.Context, r Reader, id int64) (Question, []Reply, error) {
	q, err := one[Question](s.read(ctx), `SELECT q.*`+readableQuestions+` AND q.id = $4`, r.Class, r.User, r.Staff, id)
	if err != nil {
		return q, nil, err
	}
	replies, err := all[Reply](s.read(ctx), `
		SELECT r.id, r.user_id, r.staff, r.written, r.body, COALESCE(m.name, u.name) AS author
		FROM replies r JOIN users u ON u.id = r.user_id LEFT JOIN members m ON m.class_id = $1 AND m.user_id = r.user_id
		WHERE r.question_id = $2 ORDER BY r.id`, r.Class, id)
	return q, replies, err
}

// Unanswered counts the questions that wait for staff.
func (s *Store) Unanswered(ctx context.Context, class ClassID) (int, error) {
	return one[int](s.read(ctx), `SELECT count(*) FROM questions WHERE class_id = $1 AND NOT answered`, class)
}

// Reply adds to a thread.
func (s *Store) Reply(ctx context.Context, r Reader, question int64, body string) error {
	return s.write(ctx, func(c conn) error {
		return errors.Join(
			c.exec(`INSERT INTO replies (question_id, user_id, staff, written, body) VALUES ($1, $2, $3, $4, $5)`,
				question, r.User, r.Staff, now(), body),
			c.exec(`UPDATE questions SET answered = $1 WHERE id = $2 AND ($1 OR user_id = $3)`, r.Staff, question, r.User))
	})
}

// MakePrivate takes a question out of the class's sight. Nothing makes one public: that was its asker's choice.
func (s *Store) MakePrivate(ctx context.Context, class ClassID, id int64) error {
	return s.writeOne(ctx, `UPDATE questions SET private = TRUE WHERE class_id = $1 AND id = $2`, class, id)
}

// SaveEntry adds an entry, or changes it if it has an id, which it returns.
func (s *Store) SaveEntry(ctx context.Context, e Entry) (int64, error) {
	if e.ID == 0 {
		return s.insert(ctx, `INSERT INTO entries (class_id, page, finding, title, body) VALUES ($1, $2, $3, $4, $5) RETURNING id`,
			e.ClassID, e.Page, e.Finding, e.Title, e.Body)
	}
	return e.ID, s.writeOne(ctx, `UPDATE entries SET finding = $1, title = $2, body = $3 WHERE class_id = $4 AND id = $5`,
		e.Finding, e.Title, e.Body, e.ClassID, e.ID)
}

// RemoveEntry takes an entry out of the curated set.
func (s *Store) RemoveEntry(ctx context.Context, class ClassID, id int64) error {
	return s.writeOne(ctx, `DELETE FROM entries WHERE class_id = $1 AND id = $2`, class, id)
}

// Entries lists a class's own entries, oldest first.
func (s *Store) Entries(ctx context.Context, class ClassID) ([]Entry, error) {
	return all[Entry](s.read(ctx), `SELECT * FROM entries WHERE class_id = $1 ORDER BY id`, class)
}
