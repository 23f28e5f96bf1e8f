package core

import "stride/runtime/protocol"

// regions has the names of those that are open, the innermost last.
var regions []string

// HostOnly panics if a kernel is running. Name is the function that was called.
func HostOnly(name string) {
	if launching {
		Fail("a kernel cannot call %s", name)
	}
}

// PushRegion opens a named stretch of the program.
func PushRegion(name string) {
	HostOnly("par.PushRegion")
	regions = append(regions, name)
	emit(protocol.Event{Kind: protocol.PushRegion, Label: name})
}

// PopRegion closes the innermost region.
func PopRegion() {
	HostOnly("par.PopRegion")
	if len(regions) == 0 {
		Fail("par.PopRegion: no region is open; each pop needs a par.PushRegion before it")
	}
	name := regions[len(regions)-1]
	regions = regions[:len(regions)-1]
	emit(protocol.Event{Kind: protocol.PopRegion, Label: name})
}
