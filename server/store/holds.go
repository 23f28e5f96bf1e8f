package store

import "context"

// Hold says which server last ran a user's page, and so has its definitions.
type Hold struct {
	Server string
	// Stops counts the times that other servers have been asked to stop the page's run.
	Stops int64
}

// Hold returns the zero Hold for a page that has never been run.
func (s *Store) Hold(ctx context.Context, user UserID, page string) (Hold, error) {
	return optional(one[Hold](s.read(ctx), `SELECT server, stops FROM holds WHERE user_id = $1 AND page = $2`, user, page))
}

// TakeHold gives a page to a server.
func (s *Store) TakeHold(ctx context.Context, user UserID, page, server string) error {
	return s.writeFor(ctx, []UserID{user}, func(c conn) error {
		return c.exec(`
			INSERT INTO holds (user_id, page, server) VALUES ($1, $2, $3)
			ON CONFLICT (user_id, page) DO UPDATE SET server = excluded.server`, user, page, server)
	})
}

// AskToStop leaves word for the server that holds a page, unless that is the asker.
func (s *Store) AskToStop(ctx context.Context, user UserID, page, asker string) error {
	return s.writeFor(ctx, []UserID{user}, func(c conn) error {
		return c.exec(`UPDATE holds SET stops = stops + 1 WHERE user_id = $1 AND page = $2 AND server <> $3`, user, page, asker)
	})
}
