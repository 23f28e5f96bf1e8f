package errors

// The interpreter supplies these three, which look into a value's type.

func canCompare(value any) bool
func checkTarget(target any)
func storeIfAssignable(target any, err error) bool

func Unwrap(err error) (cause error) {
	if wrapper, ok := err.(interface{ Unwrap() error }); ok {
		cause = wrapper.Unwrap()
	}
	return cause
}

// search visits err and all that it wraps, depth first, until one matches.
func search(err error, matches func(error) bool) bool {
	for ; err != nil; err = Unwrap(err) {
		if matches(err) {
			return true
		}
		if group, ok := err.(interface{ Unwrap() []error }); ok {
			for _, member := range group.Unwrap() {
				if search(member, matches) {
					return true
				}
			}
		}
	}
	return false
}

func Is(err, target error) bool {
	if target == nil {
		return err == nil
	}
	compares := canCompare(target)
	return search(err, func(err error) bool {
		judge, judges := err.(interface{ Is(error) bool })
		return compares && err == target || judges && judge.Is(target)
	})
}

func converts(err error, target any) bool {
	converter, ok := err.(interface{ As(any) bool })
	return ok && converter.As(target)
}

func As(err error, target any) bool {
	if err != nil {
		checkTarget(target)
	}
	return search(err, func(err error) bool { return storeIfAssignable(target, err) || converts(err, target) })
}

func AsType[E error](err error) (E, bool) {
	var found, none E
	if search(err, func(err error) (ok bool) {
		found, ok = err.(E)
		return ok || converts(err, &found)
	}) {
		return found, true
	}
	return none, false
}

type joinError struct{ errs []error }

func Join(errs ...error) error {
	var kept []error
	for _, err := range errs {
		if err != nil {
			kept = append(kept, err)
		}
	}
	if kept == nil {
		return nil
	}
	return &joinError{kept}
}

func (e *joinError) Unwrap() []error { return e.errs }

func (e *joinError) Error() string {
	text := e.errs[0].Error()
	for _, err := range e.errs[1:] {
		text += "\n" + err.Error()
	}
	return text
}
