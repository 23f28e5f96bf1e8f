package server

import (
	"errors"
	"fmt"
	"time"

	"github.com/gofiber/fiber/v2"

	"stride/server/store"
)

// Allowances are kept by account. None is kept by address alone, since a whole room may share one.
var (
	// Wrong passwords count by login and address, so that a stranger cannot lock somebody out; and, far more loosely, by login.
	guessLimit         = store.Allowance{Name: "guesses", Burst: 10, Every: 30 * time.Second}
	guessAnywhereLimit = store.Allowance{Name: "guesses anywhere", Burst: 200, Every: 10 * time.Second}

	submissionLimit = store.Allowance{Name: "submissions", Burst: 20, Every: 15 * time.Second}
	checkLimit      = store.Allowance{Name: "checks", Burst: 30, Every: 3 * time.Second}
	postLimit       = store.Allowance{Name: "posts", Burst: 20, Every: 30 * time.Second}
	fileLimit       = store.Allowance{Name: "files", Burst: 30, Every: 10 * time.Second}
)

// take uses one of the user's turns.
func (r *request) take(allowance store.Allowance, what string) error {
	return r.takeFor(fmt.Sprint(r.user.ID), allowance, what)
}

func (r *request) takeFor(key string, allowance store.Allowance, what string) error {
	err := r.server.store.TakeTurn(r.ctx, allowance, key)
	if errors.Is(err, store.ErrTooOften) {
		return fiber.NewError(fiber.StatusTooManyRequests, "That is a lot of "+what+" in a short time. Wait half a minute, and try again.")
	}
	return err
}
