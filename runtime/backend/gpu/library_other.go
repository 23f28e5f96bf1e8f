//go:build !linux

package gpu

import "errors"

var errNotLinux = errors.New("kernels run on a GPU only under Linux")

func openLibrary(string) (uintptr, error)         { return 0, errNotLinux }
func findSymbol(uintptr, string) (uintptr, error) { return 0, errNotLinux }
func stringAt(*byte) string                       { return "" }
