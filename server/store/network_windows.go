package store

import (
	"path/filepath"

	"golang.org/x/sys/windows"
)

// networkFileSystem names the kind of network file system that a folder is on, if it is on one.
func networkFileSystem(dir string) string {
	root, err := windows.UTF16PtrFromString(filepath.VolumeName(dir) + `\`)
	if err == nil && windows.GetDriveType(root) == windows.DRIVE_REMOTE {
		return "a network drive"
	}
	return ""
}
