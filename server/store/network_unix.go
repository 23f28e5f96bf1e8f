//go:build unix

package store

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/moby/sys/mountinfo"
)

// networkFileSystem names the kind of network file system that a folder is on, if it is on one.
func networkFileSystem(dir string) string {
	dir, _ = filepath.EvalSymlinks(dir)   // a folder that cannot be reached fails to open
	mounts, _ := mountinfo.GetMounts(nil) // without a table of mounts, nothing is known against it
	return networkMount(mounts, dir)
}

func networkMount(mounts []*mountinfo.Info, dir string) string {
	var nearest mountinfo.Info
	for _, mount := range mounts { // a later one covers an earlier
		if strings.HasPrefix(dir+"/", strings.TrimSuffix(mount.Mountpoint, "/")+"/") && len(mount.Mountpoint) >= len(nearest.Mountpoint) {
			nearest = *mount
		}
	}
	const kinds = "nfs nfs4 cifs smb3 smbfs afpfs afs webdav ceph ceph-fuse glusterfs lustre gpfs beegfs panfs wekafs gfs2 ocfs2 " +
		"sshfs rclone s3fs gcsfuse juicefs"
	if kind := strings.TrimPrefix(nearest.FSType, "fuse."); slices.Contains(strings.Fields(kinds), kind) {
		return kind
	}
	return ""
}
