//go:build !linux

package backend

import "errors"

func open([]byte) (uintptr, error) { return 0, errors.ErrUnsupported }

func findSymbol(uintptr, string) (uintptr, error) { return 0, errors.ErrUnsupported }

func reserve(int) (uintptr, error) { return 0, errors.ErrUnsupported }
