package core

import (
	"fmt"
	"strings"
	"testing"
	"unsafe"
)

func TestRulesOfEachSpace(t *testing.T) {
	for space, want := range map[MemorySpace]struct {
		cpu, gpu bool
		layout   Layout
	}{Host: {true, false, Right}, Device: {false, true, Left}, Shared: {true, true, Left}, Pinned: {true, true, Right}} {
		if cpu.reaches(space) != want.cpu || gpu.reaches(space) != want.gpu || space.defaultLayout() != want.layout {
			t.Errorf("%v: got %v, %v and %v, want %+v", space, cpu.reaches(space), gpu.reaches(space), space.defaultLayout(), want)
		}
		if cpu.resolve(space) != Host || gpu.resolve(space) != space {
			t.Errorf("%v becomes %v with no GPU and %v with one", space, cpu.resolve(space), gpu.resolve(space))
		}
	}
	if cpu.resolve(Default) != Host || gpu.resolve(Default) != Device {
		t.Errorf("the default is %v with no GPU and %v with one", cpu.resolve(Default), gpu.resolve(Default))
	}
}

func TestWhichViewsAreTheirOwnMirrors(t *testing.T) {
	spaces := []MemorySpace{Host, Device, Shared, Pinned}
	for _, source := range spaces {
		if got := mirrorAliases(source, Host, false); got != (source != Device) {
			t.Errorf("%v, with no space named: got %v", source, got)
		}
		for _, target := range spaces {
			if got := mirrorAliases(source, target, true); got != (source == target) {
				t.Errorf("%v, with %v named: got %v", source, target, got)
			}
		}
	}
}

func TestWhichCopiesAreLegal(t *testing.T) {
	// A row for each destination and a column for each source: Host, Device, Shared, Pinned.
	rearranging := []string{"y-yy", "-yyy", "yyyy", "yyyy"}
	for dst, row := range rearranging {
		for src, legal := range row {
			dst, src := MemorySpace(dst), MemorySpace(src)
			if err := copyRule(dst, src, false); (err == nil) != (legal == 'y') {
				t.Errorf("rearranging from %v to %v: got %v", src, dst, err)
			}
			if err := copyRule(dst, src, true); err != nil {
				t.Errorf("bytes from %v to %v: %v", src, dst, err)
			}
		}
	}
}

// matrix has a shape and a space, but no elements.
func matrix(space MemorySpace, extents, strides [2]int) Handle {
	view := &struct {
		Header
		extents, strides [2]int
	}{Header{Memory: &Allocation{label: strings.ToLower(space.String()[:1]), space: space}}, extents, strides}
	return Handle{View: unsafe.Pointer(view), Rank: 2, ElementSize: 8}
}

func TestCopiesFromADeviceMustBeOneRunOfBytes(t *testing.T) {
	const refusal = `copy from view "d" to view "h": no processor reaches both DeviceSpace and HostSpace, ` +
		"so the Views must be contiguous, with one type and layout; first copy one to a new View in its own space, or to a mirror of the other"
	for name, test := range map[string]struct {
		extents, host, device [2]int
		sameType              bool
		want                  any
	}{
		"one layout":           {[2]int{3, 4}, [2]int{1, 3}, [2]int{1, 3}, true, nil},
		"one column":           {[2]int{3, 1}, [2]int{1, 1}, [2]int{1, 3}, true, nil},
		"no elements":          {[2]int{3, 0}, [2]int{0, 1}, [2]int{1, 3}, true, nil},
		"two layouts":          {[2]int{3, 4}, [2]int{4, 1}, [2]int{1, 3}, true, refusal},
		"the same gaps":        {[2]int{3, 4}, [2]int{1, 5}, [2]int{1, 5}, true, refusal},
		"gaps in one":          {[2]int{3, 4}, [2]int{1, 3}, [2]int{1, 5}, true, refusal},
		"elements that repeat": {[2]int{2, 2}, [2]int{0, 3}, [2]int{0, 3}, true, refusal},
		"two types":            {[2]int{3, 4}, [2]int{1, 3}, [2]int{1, 3}, false, refusal},
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if got := recover(); fmt.Sprint(got) != fmt.Sprint(test.want) {
					t.Errorf("got %v, want %v", got, test.want)
				}
			}()
			CheckCopy("copy", matrix(Host, test.extents, test.host), matrix(Device, test.extents, test.device), test.sameType)
		})
	}
}
