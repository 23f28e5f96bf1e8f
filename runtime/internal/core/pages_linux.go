package core

import "syscall"

func mapPages(size int) ([]byte, error) {
	return syscall.Mmap(-1, 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON)
}

func unmapPages(pages []byte) {
	if err := syscall.Munmap(pages); err != nil {
		panic(err)
	}
}

// preferHugePages is advice, which a kernel without huge pages may decline.
func preferHugePages(pages []byte) { _ = syscall.Madvise(pages, syscall.MADV_HUGEPAGE) }
