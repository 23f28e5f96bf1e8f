package grader

import (
	"context"
	"errors"

	"stride/exercises"
	"stride/runtime/protocol"
)

func (b *Batch) race(context.Context, exercises.Check, protocol.File) (judgement, error) {
	return judgement{}, errors.New("speed cannot be judged yet")
}
