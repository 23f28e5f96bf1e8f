package grader

import (
	"context"
	"errors"
	"fmt"
)

// unavailable is a space that does not work here. No learner's code has run, so its message holds no secret.
type unavailable struct{ error }

// errHidden stands for a failure whose own message could quote a hidden case.
var errHidden = errors.New("a hidden check could not run")

// secret is an error that says no more than errHidden, and holds its cause for the exercise's author.
type secret struct{ cause error }

func (secret) Error() string { return errHidden.Error() }

// Reveal returns the cause of a hidden check's failure, which may quote hidden cases. It returns other errors as they are.
func Reveal(err error) error {
	if s, ok := errors.AsType[secret](err); ok {
		return fmt.Errorf("%w: %w", errHidden, s.cause)
	}
	return err
}

func conceal(err error, hidden bool) error {
	isHarmless := IsCircumstance(err) || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
	if hidden && !isHarmless && !errors.As(err, new(secret)) {
		return secret{err}
	}
	return err
}

// IsCircumstance reports whether an error is this machine's, such as a missing GPU or noise, and so says nothing of the exercise.
func IsCircumstance(err error) bool {
	return errors.As(err, new(unavailable)) || errors.Is(err, errBusy) || errors.Is(err, errNoisy)
}
