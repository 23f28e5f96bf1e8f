package main

// These follow the prelude. Each is a program that once went wrong, or one too rare or too long to be left to chance.

func main() {
	run("pointerKeptInLoopVariable", pointerKeptInLoopVariable)
	run("constantCallInLoopTest", constantCallInLoopTest)
	run("callLeftOfAnd", callLeftOfAnd)
	run("onlyUnusedArithmetic", onlyUnusedArithmetic)
	run("mathAtTheEdges", mathAtTheEdges)
	run("panicAfterSeveralStretches", panicAfterSeveralStretches)
	run("indexThatWrapsBackIntoRange", indexThatWrapsBackIntoRange)
	run("loopVariableOfEachIteration", loopVariableOfEachIteration)
	run("boundChangedThroughAlias", boundChangedThroughAlias)
	run("capturedByTwoNames", capturedByTwoNames)
	run("sliceChangedByExit", sliceChangedByExit)
	run("largeValuesSwapped", largeValuesSwapped)
	run("funcChangedInLoop", funcChangedInLoop)
	run("exitFromNestedCalls", exitFromNestedCalls)
	run("guardThatPanics", guardThatPanics)
	run("errorReturnedRarely", errorReturnedRarely)
	run("recursionOfManyShapes", recursionOfManyShapes)
	run("recursionOnLargeValues", recursionOnLargeValues)
	run("recursionThatPanics", recursionThatPanics)
	run("recursionLentAVariable", recursionLentAVariable)
	run("closuresOfOneFunction", closuresOfOneFunction)
	run("stringsRead", stringsRead)
	run("runesAcrossExits", runesAcrossExits)
	run("gatheredAtomics", gatheredAtomics)
	run("appendsThatShareAndGrow", appendsThatShareAndGrow)
	run("hotRecursion", hotRecursion)
}

func witness() { compiled = compiled || runsCompiled() }

// The array is the loop's own variable, yet it carries pointers from one iteration to the next.
func pointerKeptInLoopVariable() {
	sum := 0
	for range 2 {
		for kept, i := [3]*int{}, 0; i < 3; i++ {
			x := i + 1 + zero
			(&kept)[i] = &x
			for _, p := range kept[:i+1] {
				witness()
				sum = sum*10 + *p
			}
		}
	}
	fmt.Println(sum)
}

func constantCallInLoopTest() {
	x := 0.0
	for i := 0; !(math.NaN() < float64(zero)) && i < 3; i++ {
		witness()
		x++
	}
	fmt.Println(x)
}

// The front end keeps the comparison in a variable, and so converts an untyped bool.
func callLeftOfAnd() {
	v := par.NewView1[int]("v", 4)
	par.For("and", 4, func(i int) {
		if i != v.At(i) && i == 2 {
			v.Set(i, either(runsCompiled(), 1, 2))
		}
	})
	compiled = v.At(2) == 1
	fmt.Println(v.At(1), v.At(2) != 0)
}

// The closure leaves nothing for yaegi to do.
func onlyUnusedArithmetic() {
	calls := 0
	set := func(x, y int) { x, calls = -x, y }
	for i := range 2 {
		witness()
		set(i, i)
	}
	fmt.Println(calls)
}

func mathAtTheEdges() {
	edges := []float64{0, math.SmallestNonzeroFloat64, 0x1p-1022, 0.5, 1, 1.5, 3, 0x1p52 + 1, math.MaxFloat64 / 2, math.MaxFloat64, math.Inf(1), math.NaN()}
	for _, x := range edges {
		edges = append(edges, -x)
	}
	results := make([][14]float64, len(edges)*len(edges))
	for i := range results {
		witness()
		x, y := edges[i/len(edges)], edges[i%len(edges)]
		z := complex(x, y) / complex(y, edges[i%7])
		results[i] = [...]float64{
			x, y, min(x, y), max(x, y), math.Min(x, y), math.Max(x, y), math.Dim(x, y), math.Mod(x, y), math.Remainder(x, y),
			math.Nextafter(x, y), float64(math.Nextafter32(float32(x), float32(y))), math.FMA(x, y, -x), real(z), imag(z),
		}
	}
	for _, row := range results {
		fmt.Println(row)
	}
}

func panicAfterSeveralStretches() {
	cells, sum := make([]int32, 70_000), 0
	defer func() { fmt.Println(sum, cells[0], cells[1], cells[2], cells[32768], cells[69_999]) }()
	for i := 0; i < 40_000; i++ {
		witness()
		sum += i
		cells[69_999-2*i] = int32(sum)
	}
}

// The first index and the last are in range, and those between are not.
func indexThatWrapsBackIntoRange() {
	cells, step := make([]int, 4), zero+1<<62
	defer func() { fmt.Println(cells) }()
	for i := zero; i < 5; i++ {
		witness()
		cells[i*step]++
	}
}

func loopVariableOfEachIteration() {
	sum := 0
	for range 2 {
		witness()
		for i := zero; i < 9; i++ {
			skip := func() { i++ }
			skip()
			sum = sum*3 + i
		}
	}
	previous := &sum
	for i := zero; i < 4; i++ {
		sum += *previous
		previous = &i
	}
	fmt.Println(sum)
}

func boundChangedThroughAlias() {
	cells := []int{6, 0, 0, 0, 0, 0}
	bound := &cells[0]
	defer func() { fmt.Println(cells) }()
	for i := zero; i < *bound; i++ {
		witness()
		cells[i%2*i] += 2
	}
}

func capturedByTwoNames() {
	total := 1
	double := func() { total *= 2 }
	func() {
		for i := range 5 + zero {
			witness()
			total += i
			double()
		}
	}()
	fmt.Println(total)
}

var growing []int

func sliceChangedByExit() {
	growing = []int{1}
	for i := 0; i < len(growing); i++ {
		witness()
		if growing[i]++; i < 20 && i%2 == 0 {
			growing = append(growing, i, growing[i])
		}
	}
	fmt.Println(growing)
}

func largeValuesSwapped() {
	a, b := same([50]int{1, 2}), same([50]int{3, 4})
	for i := range 5 + zero {
		witness()
		next := a
		next[i] += b[1]
		a, b = b, next
	}
	fmt.Println(a, b)
}

var step func()

func funcChangedInLoop() {
	x := 1
	step = func() { x++ }
	for i := range 3000 {
		witness()
		if step(); i%1000 == 999 {
			step = func() { x += 3 }
		}
	}
	fmt.Println(x)
}

type ledger struct {
	name    string
	entries []int
	totals  [50]int
}

func (l ledger) entry(i int) (int, string) {
	l.totals[i]++
	if i%5 == 3 {
		fmt.Println(l.name, "skips", i, l.totals[:9])
		l.name += "!"
	}
	return l.entries[i] + l.totals[i], l.name
}

func (l *ledger) post(i int) int {
	before := l.totals[0]
	amount, name := l.entry(i)
	l.totals[0] += amount
	return before + len(name)
}

func exitFromNestedCalls() {
	l, sum := &ledger{name: "cash", entries: []int{3, 1, 4, 1, 5, 9, 2, 6, 5}}, 0
	for i := range l.entries {
		witness()
		doubled := 2 * sum
		sum = l.post(i) + doubled + l.post(8-i)
	}
	fmt.Println(sum, l.totals[:3])
}

func checked(xs []int, i int) int {
	if i >= len(xs) {
		panic(fmt.Sprint("no element ", i, " in ", xs))
	}
	return xs[i]
}

func guardThatPanics() {
	xs, sum := []int{1, 2, 3}, 0
	defer func() { fmt.Println(sum, recover()) }()
	for i := 0; ; i++ {
		witness()
		sum++
		sum += checked(xs, i)
	}
}

func halve(n int) (int, error) {
	if n%7 == 0 {
		return 0, fmt.Errorf("%d is unlucky", n)
	}
	return n / 2, nil
}

func errorReturnedRarely() {
	sum := 0
	for i := range 20 {
		witness()
		if half, err := halve(i); err == nil {
			sum += half
		} else {
			fmt.Println(err)
		}
	}
	fmt.Println(sum)
}

type tree struct {
	weight      float32
	left, right *tree
}

func (t *tree) heaviest() (*tree, int8) {
	if t == nil {
		return nil, 0
	}
	best, count := t, int8(100)
	for _, child := range [...]*tree{t.left, t.right} {
		found, below := child.heaviest()
		if count += below; found != nil && found.weight > best.weight {
			best = found
		}
	}
	return best, count
}

func isEven(n uint8) bool { return n == 0 || isOdd(n-1) }
func isOdd(n uint8) bool  { return n != 0 && isEven(n-1) }

func area(f func(float64) float64, from, to float64) float64 {
	if middle := (from + to) / 2; to-from > 0.01 {
		return area(f, from, middle) + area(f, middle, to)
	}
	return f(from) * (to - from)
}

func shifted(row [60]int, times int) [60]int {
	if row[times] += times; times > 0 {
		row[0] += shifted(row, times-1)[0] + row[times-1]
	}
	return row
}

func recursionOfManyShapes() {
	root := &tree{1, &tree{5, nil, &tree{weight: 7}}, &tree{weight: 6}}
	scale, areas, evens := 3.0, 0.0, 0
	line := func(x float64) float64 { return float64(scale * x) }
	var best *tree
	var count int8
	for i := range 4 {
		witness()
		best, count = root.heaviest()
		best.weight--
		scale++
		areas += area(line, 0, 1) + area(math.Sqrt, 0, 1)
		evens += either(isEven(uint8(i)), 1, 0)
	}
	fmt.Println(best.weight, count, areas, evens)
}

func recursionOnLargeValues() {
	var row [60]int
	for i := range 4 {
		witness()
		row = shifted(row, i)
	}
	fmt.Println(row[:5])
}

func descend(xs []int, i int) int {
	xs[0]++
	return checked(xs, i) + descend(xs, i+1)
}

func recursionThatPanics() {
	xs := []int{0, 2, 3}
	for _, first := range []int{0, -1} {
		func() {
			defer func() { fmt.Println(xs, recover()) }()
			for range 2 {
				witness()
				descend(xs, first)
			}
		}()
	}
}

func countInto(total *int, n int) *int {
	if *total++; n == 0 {
		return total
	}
	return countInto(total, n-1)
}

func recursionLentAVariable() {
	sum := 0
	var kept []*int
	for i := range 5 {
		witness()
		total := i
		sum += *countInto(&total, 3) + total
	}
	for i := range 3 {
		total := i
		kept = append(kept, countInto(&total, 3))
	}
	fmt.Println(sum, *kept[0], *kept[1], *kept[2])
}

// Two closures of one function call each other, and must keep their own variables.
func closuresOfOneFunction() {
	player := func(other *func(int) int, bonus int) func(int) int {
		return func(n int) int {
			if bonus++; n == 0 {
				return bonus
			}
			return 3*(*other)(n-1) + bonus
		}
	}
	var ping, pong func(int) int
	ping, pong = player(&pong, 10), player(&ping, 100)
	sum := 0
	for i := range 5 {
		sum += ping(i)
	}
	for range 2 {
		witness()
	}
	fmt.Println(sum)
}

// No loop leads to this one, so it is entered from an interpreted call.
func hotRecursion() {
	calls := 0
	var ways func(n int, text string) (int, string)
	ways = func(n int, text string) (int, string) {
		witness()
		if calls++; n < 2 {
			return 1, text[1:]
		}
		a, _ := ways(n-1, text)
		b, rest := ways(n-2, text[1:])
		return a + b, rest
	}
	fmt.Println(ways(18, "abcdefghijklmnop"))
	fmt.Println(calls)
}

// Every pair of leading bytes, with every kind of tail.
func stringsRead() {
	var texts []string
	for i := range 1 << 16 {
		texts = append(texts, string([]byte{byte(i >> 8), byte(i)})+[]string{"", "\x80", "\xbf\xbf", "\x80\x80a", "é"}[(i+i>>8)%5])
	}
	var sum uint64
	for i, text := range texts {
		witness()
		for at, letter := range text {
			sum = both(sum, uint64(at)<<32+uint64(letter))
		}
		for range text[1:] {
			sum++
		}
		other := texts[i*i%7*256+i%256][:i%3]
		for _, holds := range [...]bool{text == other, text[:1] == other, text != texts[i], text < other, text <= text[:2], text > "é", other >= ""} {
			sum = both(sum, either[uint64](holds, 1, 0))
		}
	}
	fmt.Println(sum)
}

func runesAcrossExits() {
	for at, letter := range "añ\xffb☃c𝄞" {
		if witness(); letter > 0x7f {
			fmt.Println(at, letter)
		}
	}
}

// The bins are enough to be fetched early, which must not read past the keys.
func gatheredAtomics() {
	keys, bins := par.NewView1[int32]("keys", 40_000), par.NewView1[int]("bins", 1<<16)
	for i := range keys.Size() {
		keys.Set(i, int32(i*i%bins.Size()))
	}
	keys.Set(39_990, -1<<30)
	defer func() { fmt.Println(bins.At(0), bins.At(4), bins.At(65_529)) }()
	for i := range keys.Size() {
		witness()
		par.AtomicAdd(bins.Element(int(keys.At(i))), i)
	}
}

func pushTwice(stack []int16, x int16) ([]int16, int) {
	before := len(stack)
	stack = append(append(stack, x), -x)
	return stack, before
}

func appendsThatShareAndGrow() {
	backing := make([]int16, 9)
	stack, sum := backing[1:2:8], 0
	var pairs [][2]float32
	var blanks []struct{}
	for i := range 70 {
		witness()
		var before int
		stack, before = pushTwice(stack, int16(i))
		if sum += before + int(backing[3]); i%3 == 0 {
			stack = stack[:len(stack)-1]
			pairs = append(pairs, [2]float32{float32(sum), float32(len(pairs))})
		}
		blanks = append(blanks, struct{}{})
	}
	fmt.Println(backing, stack, sum, pairs, len(blanks))
}
