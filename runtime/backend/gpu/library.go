package gpu

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"unsafe"

	"github.com/ebitengine/purego"
)

// find loads the first of some libraries that is under the vendor's root, or on the loader's path.
func (v vendor) find(names []string) (uintptr, error) {
	var folders []string
	if root := os.Getenv(v.rootVariable); root != "" {
		folders = append(folders, filepath.Join(root, "lib64"), filepath.Join(root, "lib"))
	}
	var unusable error
	for _, folder := range append(folders, "", filepath.Join(v.root, "lib64"), filepath.Join(v.root, "lib")) {
		for _, name := range names {
			path := filepath.Join(folder, name)
			library, err := openLibrary(path)
			if err == nil {
				return library, nil
			}
			if _, absent := os.Stat(path); absent == nil {
				unusable = errors.Join(unusable, err)
			}
		}
	}
	if unusable != nil {
		return 0, unusable
	}
	return 0, fmt.Errorf("%s is not on the loader's path, nor under $%s or %s", strings.Join(names, " or "), v.rootVariable, v.root)
}

// bind fills in the functions of an API that this vendor has, and returns their addresses by field.
func (v vendor) bind(api any, names []string) (map[string]uintptr, error) {
	library, err := v.find(names)
	if err != nil {
		return nil, err
	}
	addresses := map[string]uintptr{}
	for field, function := range reflect.ValueOf(api).Elem().Fields() {
		if symbol := field.Tag.Get(string(v.space)); symbol != "" {
			if addresses[field.Name], err = findSymbol(library, symbol); err != nil {
				return nil, err
			}
			purego.RegisterFunc(function.Addr().Interface(), addresses[field.Name])
		}
	}
	return addresses, nil
}

// shortcut replaces the two calls that a small kernel's time depends on by ones that need no reflection.
func (api *driverAPI) shortcut(addresses map[string]uintptr) {
	query, launch := addresses["Query"], addresses["Launch"]
	api.Query = func(stream handle) status {
		result, _, _ := purego.SyscallN(query, uintptr(stream))
		return status(result)
	}
	api.Launch = func(function handle, gridX, gridY, gridZ, blockX, blockY, blockZ, sharedBytes uint32, on handle, parameters, extra *unsafe.Pointer) status {
		result, _, _ := purego.SyscallN(launch, uintptr(function), uintptr(gridX), uintptr(gridY), uintptr(gridZ),
			uintptr(blockX), uintptr(blockY), uintptr(blockZ), uintptr(sharedBytes), uintptr(on),
			uintptr(unsafe.Pointer(parameters)), uintptr(unsafe.Pointer(extra)))
		return status(result)
	}
}

func terminated(text []byte) string {
	text, _, _ = bytes.Cut(text, []byte{0})
	return string(text)
}

// pointer is sound because an address is never of Go's memory.
func (a address) pointer() unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&a)) }
