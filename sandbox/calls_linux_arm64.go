package sandbox

import "golang.org/x/sys/unix"

const (
	auditArch = unix.AUDIT_ARCH_AARCH64
	loader    = "/lib/ld-linux-aarch64.so.1"
)

func legacyCompilerCalls() []uint32 { return nil }
func legacyFileCalls() []uint32     { return nil }
