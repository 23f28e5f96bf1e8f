package sandbox

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// cache keeps compiled libraries in a directory that several processes may
// share. It is only ever a short cut: whatever goes wrong with it is a miss.
//
// An entry is a checksum and then the library. Entries are spread over shards
// by the first digit of their key, so that keeping to size reads few names.
type cache struct {
	dir      string // none if empty
	maxBytes int64
}

const (
	cacheShards = 16
	// entryBlock is the least that a file takes on disk.
	entryBlock = 4 << 10
)

func (c cache) path(key string) string { return filepath.Join(c.dir, key[:1], key) }

// checksum covers the key, so that an entry under the wrong name is a miss too.
func checksum(key string, library []byte) []byte {
	sum := sha256.Sum256(slices.Concat([]byte(key), library))
	return sum[:]
}

func (c cache) load(key string) (library []byte, ok bool) {
	if c.dir == "" {
		return nil, false
	}
	entry, err := os.ReadFile(c.path(key))
	if err != nil || len(entry) < sha256.Size {
		return nil, false
	}
	sum, library := entry[:sha256.Size], entry[sha256.Size:]
	if !bytes.Equal(sum, checksum(key, library)) {
		return nil, false
	}
	_ = os.Chtimes(c.path(key), time.Time{}, time.Now()) // marks it as lately used
	return library, true
}

func (c cache) store(key string, library []byte) error {
	if c.dir == "" {
		return nil
	}
	shard := filepath.Dir(c.path(key))
	if err := os.MkdirAll(shard, 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(shard, "draft-")
	if err != nil {
		return err
	}
	_, err = draft.Write(append(checksum(key, library), library...))
	if err = errors.Join(err, draft.Close()); err == nil {
		err = os.Rename(draft.Name(), c.path(key))
	}
	if err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return trim(shard, c.maxBytes/cacheShards)
}

// trim removes the files of a shard that were used longest ago, until it fits.
func trim(shard string, maxBytes int64) error {
	entries, err := os.ReadDir(shard)
	if err != nil {
		return err
	}
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files {
		if maxBytes -= max(file.Size(), entryBlock); maxBytes < 0 {
			err = errors.Join(err, os.Remove(filepath.Join(shard, file.Name())))
		}
	}
	return err
}
