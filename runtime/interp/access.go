package interp

import (
	"reflect"
	"unsafe"

	"stride/runtime/internal/layout"
)

// An access makes the steps that move values of one type. Offsets are in bytes.
type access interface {
	// copy is from part of one register to the whole of another.
	copy(dst, src int, offset int64) func(*frame)
	// load and store follow the pointer in a register.
	load(dst, through int, offset int64) func(*frame)
	store(through int, offset int64, src int) func(*frame)
	loadElement(dst int, of element) func(*frame)
	storeElement(of element, src int) func(*frame)
}

// An element is the registers of a slice and of an index into it.
type element struct {
	slice, index int
	raise        func(index, length int)
}

func (e *element) address(f *frame, size uintptr) unsafe.Pointer {
	slice, i := (*layout.Slice)(f.at(e.slice)), *(*int)(f.at(e.index))
	if uint(i) >= uint(slice.Len) {
		return nil
	}
	return unsafe.Add(slice.Data, uintptr(i)*size)
}

func (e *element) fail(f *frame) { e.raise(*reg[int](f, e.index), reg[layout.Slice](f, e.slice).Len) }

// access spares the common shapes of value a call of move.
func (t *Type) access() access {
	switch kind := t.erased.Kind(); {
	case kind == reflect.String:
		return accessAs[string]{}
	case kind == reflect.Slice:
		return accessAs[[]byte]{}
	case kind == reflect.Interface:
		return accessAs[any]{}
	case t.hasPointers && t.size == layout.Word:
		return accessAs[unsafe.Pointer]{}
	case t.hasPointers:
	case t.size == 1:
		return accessAs[uint8]{}
	case t.size == 4:
		return accessAs[uint32]{}
	case t.size == 8:
		return accessAs[uint64]{}
	case t.size == 16:
		return accessAs[struct{ a, b uint64 }]{}
	case t.size == 24:
		return accessAs[struct{ a, b, c uint64 }]{}
	}
	return accessByMove{t}
}

// The compiler inlines nothing into a closure whose maker it has inlined, so these makers forbid that.
type accessAs[T any] struct{}

//go:noinline
func (accessAs[T]) copy(dst, src int, offset int64) func(*frame) {
	return func(f *frame) { *(*T)(f.at(dst)) = *(*T)(unsafe.Add(f.at(src), offset)) }
}

//go:noinline
func (accessAs[T]) load(dst, through int, offset int64) func(*frame) {
	return func(f *frame) { *(*T)(f.at(dst)) = *(*T)(unsafe.Add(pointer(f, through), offset)) }
}

//go:noinline
func (accessAs[T]) store(through int, offset int64, src int) func(*frame) {
	return func(f *frame) { *(*T)(unsafe.Add(pointer(f, through), offset)) = *(*T)(f.at(src)) }
}

//go:noinline
func (accessAs[T]) loadElement(dst int, of element) func(*frame) {
	return func(f *frame) {
		value := (*T)(of.address(f, unsafe.Sizeof(*new(T))))
		if value == nil {
			of.fail(f)
		}
		*(*T)(f.at(dst)) = *value
	}
}

//go:noinline
func (accessAs[T]) storeElement(of element, src int) func(*frame) {
	return func(f *frame) {
		value := (*T)(of.address(f, unsafe.Sizeof(*new(T))))
		if value == nil {
			of.fail(f)
		}
		*value = *(*T)(f.at(src))
	}
}

type accessByMove struct{ *Type }

func (t accessByMove) copy(dst, src int, offset int64) func(*frame) {
	return func(f *frame) { t.move(f.at(dst), unsafe.Add(f.at(src), offset)) }
}

func (t accessByMove) load(dst, through int, offset int64) func(*frame) {
	return func(f *frame) { t.move(f.at(dst), unsafe.Add(pointer(f, through), offset)) }
}

func (t accessByMove) store(through int, offset int64, src int) func(*frame) {
	return func(f *frame) { t.move(unsafe.Add(pointer(f, through), offset), f.at(src)) }
}

func (t accessByMove) loadElement(dst int, of element) func(*frame) {
	return func(f *frame) { t.move(f.at(dst), t.element(f, &of)) }
}

func (t accessByMove) storeElement(of element, src int) func(*frame) {
	return func(f *frame) { t.move(t.element(f, &of), f.at(src)) }
}

func (t accessByMove) element(f *frame, of *element) unsafe.Pointer {
	address := of.address(f, uintptr(t.size))
	if address == nil {
		of.fail(f)
	}
	return address
}
