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
}

// State is a Source at one moment.
type State struct {
	*Course
	// Stamp changes whenever the folder does. It is empty for the built-in course.
	Stamp string
	// Mistakes are what keeps the folder, as it is now, from being served.
	Mistakes []string
}

// Open loads a course as Load does.
func Open(dir string) (*Source, error) {
	s := &Source{dir: dir}
	stamp := s.stamp()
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
	for seen := s.State().Stamp; s.dir != ""; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		// A folder that is still being written could load, and mark answers with half an exercise.
		stamp := s.stamp()
		if settled := stamp == seen; !settled || stamp == s.State().Stamp {
			seen = stamp
			continue
		}
		next := &State{Course: s.State().Course, Stamp: stamp}
		if course, err := Load(s.dir); err != nil {
			next.Mistakes = strings.Split(err.Error(), "\n")
		} else {
			next.Course = course
		}
		s.current.Store(next)
		changed(next)
	}
}

// stamp sums up the names, sizes and times of the course's files, but not of an editor's hidden ones.
func (s *Source) stamp() string {
	if s.dir == "" {
		return ""
	}
	sum, files := sha256.New(), os.DirFS(s.dir)
	for _, folder := range []string{"lessons", "exercises"} {
		// What cannot be read is left out here, and reported by Load.
		_ = fs.WalkDir(files, folder, func(name string, entry fs.DirEntry, _ error) error {
			if info, err := fs.Stat(files, name); err == nil && !info.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
				fmt.Fprintln(sum, name, info.Size(), info.ModTime().UnixNano())
			}
			return nil
		})
	}
	return fmt.Sprintf("%x", sum.Sum(nil)[:8])
}
