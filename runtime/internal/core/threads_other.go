//go:build !linux

package core

import "errors"

func bindThread([]int) (undo func(), err error) { return nil, errors.ErrUnsupported }

// CPUSeconds is known only on Linux.
func CPUSeconds() float64 { return 0 }
