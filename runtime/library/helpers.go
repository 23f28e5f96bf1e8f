package library

import (
	"sort"
	"strconv"
	"time"

	"stride/runtime/internal/core"
)

// helper finds the native functions that the hand-written source declares, and
// those that stand in for the standard library's.
func helper(name string) any {
	switch name {
	case "slices.sortInts":
		return sort.Ints
	case "slices.sortFloats":
		return sort.Float64s
	case "slices.sortStrings":
		return sort.Strings
	case "sort.sortBy":
		return func(n int, less func(i, j int) bool, swap func(i, j int)) { sort.Sort(indexed{n, less, swap}) }
	case "sort.sortStableBy":
		return func(n int, less func(i, j int) bool, swap func(i, j int)) { sort.Stable(indexed{n, less, swap}) }
	case "strconv.atoi":
		return strconv.Atoi
	case "strconv.parseBool":
		return strconv.ParseBool
	case "strconv.parseInt":
		return strconv.ParseInt
	case "strconv.parseUint":
		return strconv.ParseUint
	case "strconv.parseFloat":
		return strconv.ParseFloat
	case "strconv.parseComplex":
		return strconv.ParseComplex
	case "strconv.fields":
		return func(err error) (function, input string, cause error) {
			failure := err.(*strconv.NumError)
			return failure.Func, failure.Num, failure.Err
		}
	case "time.Now":
		return now
	case "time.Since":
		return func(t time.Time) time.Duration { return now().Sub(t) }
	case "time.Until":
		return func(t time.Time) time.Duration { return t.Sub(now()) }
	case "time.nap":
		return time.Sleep
	}
	return nil
}

// now leaves out the waits for the C compiler, as par's Timer does.
func now() time.Time { return time.Now().Add(-core.Paused()) }

// indexed lets the native sort order what it cannot see, so that equal elements end where Go puts them.
type indexed struct {
	n    int
	less func(i, j int) bool
	swap func(i, j int)
}

func (x indexed) Len() int           { return x.n }
func (x indexed) Less(i, j int) bool { return x.less(i, j) }
func (x indexed) Swap(i, j int)      { x.swap(i, j) }
