package backend

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// libraries counts the libraries that this process has opened.
var libraries atomic.Int64

// open loads a shared library from memory.
func open(object []byte) (uintptr, error) {
	if _, err := purego.Dlopen("libm.so.6", purego.RTLD_LAZY|purego.RTLD_GLOBAL); err != nil {
		return 0, err
	}
	created, err := unix.MemfdCreate("routines", unix.MFD_CLOEXEC)
	if err != nil {
		return 0, err
	}
	file := os.NewFile(uintptr(created), "routines")
	defer func() { _ = file.Close() }() // the loader has mapped it by then
	if _, err := file.Write(object); err != nil {
		return 0, err
	}
	// The loader answers a path that it has seen with the library that it already has. Descriptors
	// would run out if each were used once, so the count is spelled into the path in idle separators.
	unique := strings.NewReplacer("0", "./", "1", ".//").Replace(strconv.FormatInt(libraries.Add(1), 2))
	return purego.Dlopen(fmt.Sprint("/proc/self/fd/", unique, created), purego.RTLD_NOW|purego.RTLD_LOCAL)
}

func findSymbol(library uintptr, name string) (uintptr, error) { return purego.Dlsym(library, name) }

// reserve maps memory for the rest of the process's life.
func reserve(size int) (uintptr, error) {
	address, err := unix.MmapPtr(-1, 0, nil, uintptr(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_NORESERVE|unix.MAP_STACK)
	return uintptr(address), err
}
