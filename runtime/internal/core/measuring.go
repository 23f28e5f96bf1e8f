package core

import "stride/runtime/protocol"

// Measuring is the part of a Config that tools and experiments set.
type Measuring struct {
	Conditions protocol.Conditions

	// Bracket is called as a launch, a pass, a copy or a fill begins, and its result as that ends.
	// The event, if there is one, comes in between.
	Bracket func() (end func())
	// BeforeAllocation lets a tool Collect, so that dead Views do not count towards a peak.
	BeforeAllocation func(memory string, bytes int64)
	// Benchmarked hears of each Benchmark.
	Benchmarked func(protocol.Benchmark)
	// LayoutApplied is called when Conditions decide the layout of a View of rank 2 or more.
	LayoutApplied func()
}

// chosenLayout is the default layout that the job asked for, or else the space's own.
func chosenLayout(own Layout) Layout {
	switch config.Conditions.DefaultLayout {
	case "left":
		return Left
	case "right":
		return Right
	}
	return own
}

// withChosenLayout gives the job's default layout, if it has one, to a new View that names none.
func withChosenLayout(rank int, p Properties) Properties {
	if len(p.Layouts) == 0 && config.Conditions.DefaultLayout != "" {
		p.Layouts = []Layout{chosenLayout(Right)}
		if rank > 1 && config.LayoutApplied != nil {
			config.LayoutApplied()
		}
	}
	return p
}
