package editor

// builtinDoc gives a built-in function's declaration and, on a second line, what it does.
func builtinDoc(name string) string {
	return map[string]string{
		"append":  "func append(s []T, more ...T) []T\nReturns s with more elements at its end. Keep the result: s = append(s, x).",
		"cap":     "func cap(s []T) int\nThe length to which a slice can grow before append must move it.",
		"clear":   "func clear(c)\nEmpties a map, or zeroes the elements of a slice.",
		"complex": "func complex(re, im float64) complex128\nMakes a complex number; of two float32 values, a complex64.",
		"copy":    "func copy(dst, src []T) int\nCopies as many elements as both slices have, and returns that number. For Views, use par.DeepCopy.",
		"delete":  "func delete(m map[K]V, key K)\nRemoves a key from a map, if it is there.",
		"imag":    "func imag(z complex128) float64\nThe imaginary part.",
		"len":     "func len(c) int\nThe number of elements of a slice, array or map, or of bytes in a string. For a View, use Extent or Size.",
		"make":    "func make(T, size ...int) T\nMakes a map, or a slice of zeros with a length and perhaps a capacity.",
		"max":     "func max(x T, more ...T) T\nThe largest argument, or NaN if one is NaN.",
		"min":     "func min(x T, more ...T) T\nThe smallest argument, or NaN if one is NaN.",
		"new":     "func new(T) *T\nPoints at a new variable: a zero if given a type, a copy if given a value.",
		"panic":   "func panic(value any)\nStops the program with a message, unless a deferred function recovers.",
		"print":   "func print(values ...any)\nWrites to standard error. Prefer fmt.Print.",
		"println": "func println(values ...any)\nWrites a line to standard error. Prefer fmt.Println.",
		"real":    "func real(z complex128) float64\nThe real part.",
		"recover": "func recover() any\nIn a deferred function, ends a panic and returns its value. Otherwise it returns nil.",
	}[name]
}

// libraryDoc describes the native functions that a course uses most, since their declarations carry no comments.
func libraryDoc(name string) string {
	const verbs = " Verbs: %d integer, %g or %.3f floating-point, %s string, %v anything."
	return map[string]string{
		"errors.New":     "Makes an error with the given message.",
		"fmt.Errorf":     "Makes an error whose message is formatted as by Printf. %w wraps another error.",
		"fmt.Print":      "Prints values, with a space between two that are not strings.",
		"fmt.Printf":     "Prints by a format, and adds no newline." + verbs,
		"fmt.Println":    "Prints values with spaces between them, and ends the line.",
		"fmt.Sprint":     "Returns what Print would print.",
		"fmt.Sprintf":    "Returns what Printf would print." + verbs,
		"math.Abs":       "The magnitude of x.",
		"math.Ceil":      "x rounded up to a whole number.",
		"math.Cos":       "The cosine of an angle in radians.",
		"math.Exp":       "e to the power x.",
		"math.FMA":       "x*y + z with a single rounding.",
		"math.Floor":     "x rounded down to a whole number.",
		"math.Hypot":     "The length of the vector (p, q), without overflow on the way.",
		"math.Inf":       "Infinity: negative if sign is negative, otherwise positive.",
		"math.IsNaN":     "Whether f is not a number.",
		"math.Log":       "The logarithm of x to base e.",
		"math.Pow":       "x to the power y. Go's ^ is exclusive or.",
		"math.Sin":       "The sine of an angle in radians.",
		"math.Sqrt":      "The square root of x, or NaN if x is negative.",
		"strconv.Atoi":   "Reads a decimal integer.",
		"strconv.Itoa":   "Writes an integer in decimal.",
		"strings.Join":   "Puts the strings end to end, with sep between them.",
		"strings.Repeat": "s, count times over.",
		"time.Now":       "The present moment. To time kernels, use par.NewTimer.",
		"time.Since":     "The time that has passed since t.",
	}[name]
}
