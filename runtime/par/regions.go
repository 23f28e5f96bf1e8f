package par

import "stride/runtime/internal/core"

// PushRegion begins a named stretch of the program, by which tools group its kernels. Regions nest.
func PushRegion(name string) { core.PushRegion(name) }

// PopRegion ends the innermost region. It panics if none is open.
func PopRegion() { core.PopRegion() }
