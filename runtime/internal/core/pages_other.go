//go:build !linux

package core

// Elsewhere par runs only under go run, where Go's own heap serves.

func mapPages(size int) ([]byte, error) { return make([]byte, size), nil }

func unmapPages([]byte) {}

func preferHugePages([]byte) {}
