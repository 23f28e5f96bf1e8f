package course

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync/atomic"
	"time"
)

// pollInterval is how often an author's folder is looked at. Unlike notifications,
// looking works alike on network drives, in containers and with editors that save by renaming.
const pollInterval = 300 * time.Millisecond

// Source gives the newest course that had no mistakes. It is safe for concurrent use.
type Source struct {
	dir     string
	current atomic.Pointer[State]
	// loaded is the times of the folder as it was last read.
	loaded string
}

// State is a Source at one moment.
type State struct {
	*Course
	// Stamp changes with what the folder holds, so servers with copies of one folder agree on it. It is empty for the built-in course.
	Stamp string
	// Mistakes are what keeps the folder, as it is now, from being served.
	Mistakes []string
}

// Open loads a course as Load does.
func Open(dir string) (*Source, error) {
	s := &Source{dir: dir}
	s.loaded = s.sum(times)
	stamp := s.sum(content)
	course, err := Load(dir)
	s.current.Store(&State{Course: course, Stamp: stamp})
	return s, err
}

// State returns the course as it is now.
func (s *Source) State() *State { return s.current.Load() }

// Follow reloads the folder as it changes, and tells of each new state, until ctx ends.
func (s *Source) Follow(ctx context.Context, changed func(*State)) {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for seen := s.loaded; s.dir != ""; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		// A folder that is still being written could load, and mark answers with half an exercise.
		now := s.sum(times)
		if settled := now == seen; !settled || now == s.loaded {
			seen = now
			continue
		}
		s.loaded = now
		next := &State{Course: s.State().Course, Stamp: s.sum(content)}
		if course, err := Load(s.dir); err != nil {
			next.Mistakes = strings.Split(err.Error(), "\n")
		} else {
			next.Course = course
		}
		s.current.Store(next)
		changed(next)
	}
}

func times(_ fs.FS, info fs.FileInfo, _ string) any { return info.ModTime().UnixNano() }

func content(files fs.FS, _ fs.FileInfo, name string) any {
	text, _ := fs.ReadFile(files, name) // Load reports what cannot be read
	return sha256.Sum256(text)
}

// sum sums up the names, sizes and one more trait of the course's files, but not of an editor's hidden ones.
func (s *Source) sum(trait func(fs.FS, fs.FileInfo, string) any) string {
	if s.dir == "" {
		return ""
	}
	sum, files := sha256.New(), os.DirFS(s.dir)
	for _, folder := range []string{"lessons", "exercises"} {
		// What cannot be read is left out here, and reported by Load.
		_ = fs.WalkDir(files, folder, func(name string, entry fs.DirEntry, _ error) error {
			if info, err := fs.Stat(files, name); err == nil && info.Mode().IsRegular() && !strings.HasPrefix(entry.Name(), ".") {
				fmt.Fprintln(sum, name, info.Size(), trait(files, info, name))
			}
			return nil
		})
	}
	return fmt.Sprintf("%x", sum.Sum(nil)[:8])
}
