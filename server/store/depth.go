package store

import (
	"context"
	"time"
)

// QueueDepth counts the unfinished markings of all classes.
type QueueDepth struct {
	ByState map[State]int
	// Oldest is the longest that a submission has been waiting for its first mark, unless it is parked.
	Oldest time.Duration
}

// QueueDepth is for monitoring.
func (s *Store) QueueDepth(ctx context.Context) (QueueDepth, error) {
	rows, err := all[struct {
		State    State
		Markings int
		Since    Time
	}](s.read(ctx), `
		SELECT m.state, count(*) AS markings,
			min(CASE WHEN m.regrade_id IS NULL THEN (SELECT received FROM submissions WHERE id = m.submission_id) END) AS since
		FROM markings m WHERE m.state <> 'done' GROUP BY m.state`)
	depth := QueueDepth{ByState: map[State]int{Queued: 0, Running: 0, Parked: 0}}
	for _, row := range rows {
		if depth.ByState[row.State] = row.Markings; row.State != Parked && !row.Since.IsZero() {
			depth.Oldest = max(depth.Oldest, time.Since(row.Since.Time))
		}
	}
	return depth, err
}
