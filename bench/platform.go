package main

import (
	"cmp"
	"os"

	"stride/runtime/protocol"
)

// platform is one of Stride's spaces, and how Kokkos is built and run for the same hardware.
type platform struct {
	space                    protocol.Space
	backEnd                  string
	cxx, cxxFlags, libraries string
	settings                 string // of the twins' environment
	warmRounds               int
}

func platformOf(space protocol.Space) (p platform, known bool) {
	if space == protocol.CUDA {
		// A round of a GPU's is long, and each program warms the card itself.
		return platform{
			space: space, backEnd: "Cuda", cxx: cmp.Or(os.Getenv("CUDACXX"), "nvcc"),
			cxxFlags:  "-x cu -std=c++17 -O3 -DNDEBUG --extended-lambda --expt-relaxed-constexpr -arch=native",
			libraries: "-lcuda -ldl", settings: "KOKKOS_DISABLE_WARNINGS=1",
		}, true
	}
	return platform{
		space: space, backEnd: "OpenMP", cxx: cmp.Or(os.Getenv("CXX"), "c++"),
		cxxFlags:  "-std=c++17 -O3 -march=native -fopenmp",
		libraries: "-ldl", settings: "OMP_PROC_BIND=spread OMP_PLACES=threads", warmRounds: 1,
	}, space == protocol.Threads
}
