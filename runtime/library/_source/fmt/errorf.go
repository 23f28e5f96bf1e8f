package fmt

func errorf(format string, a []any) (message string, verbs int, wrapped []any)
func newError(message string) error

// These are not native, since they hold the program's own errors.

type wrapError struct {
	msg string
	err error
}

type wrapErrors struct {
	msg  string
	errs []error
}

func (w *wrapError) Error() string    { return w.msg }
func (w *wrapError) Unwrap() error    { return w.err }
func (w *wrapErrors) Error() string   { return w.msg }
func (w *wrapErrors) Unwrap() []error { return w.errs }

func Errorf(format string, a ...any) error {
	message, verbs, wrapped := errorf(format, a)
	if verbs == 0 {
		return newError(message)
	}
	if verbs == 1 {
		cause, _ := wrapped[0].(error)
		return &wrapError{message, cause}
	}
	all := &wrapErrors{msg: message}
	for _, operand := range wrapped {
		if cause, ok := operand.(error); ok {
			all.errs = append(all.errs, cause)
		}
	}
	return all
}
