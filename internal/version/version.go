// Package version names this build of Stride.
package version

import "runtime/debug"

// String is the tag or commit that the go command found in Git, or "(devel)" for a build outside a repository.
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
