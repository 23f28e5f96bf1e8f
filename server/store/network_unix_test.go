//go:build unix

package store

import (
	"testing"

	"github.com/moby/sys/mountinfo"
)

func TestTheNearestMountDecides(t *testing.T) {
	mounts := []*mountinfo.Info{
		{Mountpoint: "/", FSType: "ext4"},
		{Mountpoint: "/home/a/local", FSType: "xfs"},
		{Mountpoint: "/home", FSType: "autofs"},
		{Mountpoint: "/home", FSType: "nfs4"},
		{Mountpoint: "/mnt", FSType: "fuse.sshfs"},
	}
	for dir, want := range map[string]string{"/home": "nfs4", "/home/a": "nfs4", "/home/a/local/d": "", "/homework": "", "/mnt/d": "sshfs"} {
		equal(t, dir, networkMount(mounts, dir), want)
	}
}
