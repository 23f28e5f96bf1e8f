package sort

type Interface interface {
	Len() int
	Less(i, j int) bool
	Swap(i, j int)
}

func sortBy(n int, less func(i, j int) bool, swap func(i, j int))
func sortStableBy(n int, less func(i, j int) bool, swap func(i, j int))

func Sort(data Interface) { sortBy(data.Len(), data.Less, data.Swap) }

func Stable(data Interface) { sortStableBy(data.Len(), data.Less, data.Swap) }

func IsSorted(data Interface) bool {
	last := data.Len() - 1
	for last > 0 && !data.Less(last, last-1) {
		last--
	}
	return last <= 0
}

type reverse struct{ Interface }

func (r reverse) Less(i, j int) bool { return r.Interface.Less(j, i) }

func Reverse(data Interface) Interface { return &reverse{data} }

type IntSlice []int

func (s IntSlice) Len() int           { return len(s) }
func (s IntSlice) Less(i, j int) bool { return s[i] < s[j] }
func (s IntSlice) Swap(i, j int)      { s[j], s[i] = s[i], s[j] }
func (s IntSlice) Sort()              { Ints(s) }
func (s IntSlice) Search(x int) int   { return SearchInts(s, x) }

type Float64Slice []float64

func (s Float64Slice) Len() int             { return len(s) }
func (s Float64Slice) Less(i, j int) bool   { return s[i] < s[j] || s[i] != s[i] && s[j] == s[j] }
func (s Float64Slice) Swap(i, j int)        { s[j], s[i] = s[i], s[j] }
func (s Float64Slice) Sort()                { Float64s(s) }
func (s Float64Slice) Search(x float64) int { return SearchFloat64s(s, x) }

type StringSlice []string

func (s StringSlice) Len() int            { return len(s) }
func (s StringSlice) Less(i, j int) bool  { return s[i] < s[j] }
func (s StringSlice) Swap(i, j int)       { s[j], s[i] = s[i], s[j] }
func (s StringSlice) Sort()               { Strings(s) }
func (s StringSlice) Search(x string) int { return SearchStrings(s, x) }
