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
