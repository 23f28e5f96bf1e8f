package strconv

// NumError is not native, since a native interface field is not laid out as the interpreter's is.
type NumError struct {
	Func string
	Num  string
	Err  error
}

func (e *NumError) Unwrap() error { return e.Err }

func (e *NumError) Error() string {
	return "strconv." + e.Func + ": parsing " + Quote(e.Num) + ": " + e.Err.Error()
}

func atoi(s string) (int, error)
func parseBool(s string) (bool, error)
func parseInt(s string, base, bitSize int) (int64, error)
func parseUint(s string, base, bitSize int) (uint64, error)
func parseFloat(s string, bitSize int) (float64, error)
func parseComplex(s string, bitSize int) (complex128, error)
func fields(native error) (function, input string, cause error)

func adopt[T any](value T, native error) (T, error) {
	if native == nil {
		return value, nil
	}
	function, input, cause := fields(native)
	return value, &NumError{function, input, cause}
}

func Atoi(s string) (int, error)                          { return adopt(atoi(s)) }
func ParseBool(str string) (bool, error)                  { return adopt(parseBool(str)) }
func ParseInt(s string, base, bitSize int) (int64, error) { return adopt(parseInt(s, base, bitSize)) }
func ParseUint(s string, base, bitSize int) (uint64, error) {
	return adopt(parseUint(s, base, bitSize))
}
func ParseFloat(s string, bitSize int) (float64, error)      { return adopt(parseFloat(s, bitSize)) }
func ParseComplex(s string, bitSize int) (complex128, error) { return adopt(parseComplex(s, bitSize)) }
