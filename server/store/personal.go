package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"slices"
	"strings"
	"time"
)

// holding says whose the rows of a table are. A test fails for a table that has none.
type holding struct {
	table string
	// ofUser and ofClass are conditions on $1. They are empty if no row is a user's, or a class's.
	ofUser, ofClass string
	// secret columns are in no export. Sealed ones could give away hidden checks, or what staff write
	// for each other, and are only in an administrator's. Either may be "*".
	secret, sealed string
}

// holdings has each table after those that it refers to.
func holdings() []holding {
	const user, class = `user_id = $1`, `class_id = $1`
	return []holding{
		{table: "site"},
		{table: "turns"},
		{table: "users", ofUser: `id = $1`, secret: "password"},
		{table: "classes", ofClass: `id = $1`},
		{table: "sessions", ofUser: user, secret: "token_hash"},
		{table: "invitations", ofUser: user, ofClass: class, secret: "token_hash"},
		{table: "members", ofUser: user, ofClass: class},
		{table: "admissions", ofUser: user, ofClass: class},
		{table: "assignments", ofClass: class},
		{table: "extensions", ofUser: user, ofClass: class},
		{table: "drafts", ofUser: user},
		{table: "revisions", ofUser: user},
		{table: "outputs", ofUser: user},
		{table: "quiz_answers", ofUser: user},
		{table: "notebooks", ofUser: user},
		{table: "holds", ofUser: user, secret: "*"},
		{table: "submissions", ofUser: user, ofClass: class, secret: "token", sealed: "seed former marking_id"},
		{table: "regrades", ofClass: class},
		{table: "markings", sealed: "*",
			ofUser:  `submission_id IN (SELECT id FROM submissions WHERE user_id = $1)`,
			ofClass: `submission_id IN (SELECT id FROM submissions WHERE class_id = $1)`},
		{table: "grades", ofUser: user, ofClass: class, sealed: "score late"},
		{table: "changes", ofUser: `student_id = $1`, ofClass: class, sealed: "*"},
		{table: "questions", ofUser: user, ofClass: class},
		{table: "replies",
			ofUser:  user + ` OR question_id IN (SELECT id FROM questions WHERE user_id = $1 AND private)`,
			ofClass: `question_id IN (SELECT id FROM questions WHERE class_id = $1)`},
		{table: "entries", ofClass: class},
		{table: "activity", ofUser: user, ofClass: class},
		{table: "findings", ofUser: user, ofClass: class},
	}
}

// Export gives each row that is held about a user, table by table, as it is at one moment and ready to be encoded as JSON.
// It has what the user may not see yet only if unsealed.
func (s *Store) Export(ctx context.Context, user UserID, unsealed bool, use func(table string, row map[string]any) error) error {
	s.flushOrLog()
	return s.transact(ctx, sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true}, func(c conn) error {
		for _, h := range holdings() {
			withheld := strings.Fields(h.secret)
			if !unsealed {
				withheld = append(withheld, strings.Fields(h.sealed)...)
			}
			if h.ofUser == "" || slices.Contains(withheld, "*") {
				continue
			}
			if err := c.eachRow(func(columns []string, values []any) error {
				row := map[string]any{}
				for i, column := range columns {
					if !slices.Contains(withheld, column) {
						row[column] = readable(column, values[i])
					}
				}
				return use(h.table, row)
			}, `SELECT * FROM `+h.table+` WHERE `+h.ofUser+` ORDER BY 1, 2`, user); err != nil {
				return err
			}
		}
		return nil
	})
}

func readable(column string, value any) any {
	const times = " asked created due expires latest made received regraded saved since written "
	if number, ok := value.(int64); ok && strings.Contains(times, " "+column+" ") {
		return time.UnixMilli(number).UTC()
	} else if blob, ok := value.([]byte); ok && json.Valid(blob) {
		return json.RawMessage(blob)
	}
	return value
}
