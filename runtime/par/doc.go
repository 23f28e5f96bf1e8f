// Package par is Kokkos's programming model in Go: Views hold the data, and
// parallel patterns run kernels over them.
//
// A View is a handle to a labelled array of up to six dimensions. Copying the
// handle shares the elements, and so does a subview; [DeepCopy] copies them. The
// memory is freed once no handle is left. A View's [Layout] decides which index
// walks through neighbouring addresses, and so how fast a kernel can read it. Its
// [MemorySpace] decides which processors can read it at all.
//
// A kernel is a function of one iteration, which [For], [Reduce] or [Scan] calls
// for every index of a [Policy], in any order and on any thread. It reads the
// variables that it captures, and writes only to its own variables and to
// elements of Views. Iterations that write one element need an atomic operation,
// such as [AtomicAdd].
//
// Under go run, the environment variable STRIDE_SPACE chooses between the
// execution spaces threads (the default) and serial. The package is driven from
// one goroutine.
package par
