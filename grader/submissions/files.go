package submissions

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// The limits on archives. Each bounds the size both packed and unpacked.
const (
	maxClassBytes   = 4 << 30
	maxStudentBytes = 64 << 20
	maxEntries      = 200_000
	// maxNesting is the number of zips inside one another that a student's files may have.
	maxNesting = 2
)

// file is a file on disk or in an archive.
type file struct {
	// name has slashes, and ends with one if it is a folder's. shown is its whole path, for messages.
	name, shown string
	// upload is Canvas's number or Blackboard's time for it, which is higher for a later one.
	upload string
	// open is nil for anything but a plain file.
	open func() (io.ReadCloser, error)
}

func (f file) isFolder() bool { return f.name == "" || strings.HasSuffix(f.name, "/") }

// read returns at most one byte more than the limit.
func (f file) read(limit int64) ([]byte, error) {
	reader, err := f.open()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	return io.ReadAll(io.LimitReader(reader, limit+1))
}

func diskFile(name, path string) file {
	return file{name: name, shown: path, open: func() (io.ReadCloser, error) { return os.Open(path) }}
}

func isZip(name string) bool { return strings.EqualFold(path.Ext(name), ".zip") }

// isLitter picks what systems and editors leave behind, such as the __MACOSX and ._ files of a zip made on a Mac.
func isLitter(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return strings.HasPrefix(part, ".") || slices.Contains([]string{"__MACOSX", "Thumbs.db", "desktop.ini"}, part)
	})
}

// listFolder follows no links, with which a student could hand in the solution.
func listFolder(folder string) (files []file, err error) {
	// The separator makes a folder that is itself a link one to enter.
	err = filepath.WalkDir(folder+string(filepath.Separator), func(whole string, entry fs.DirEntry, failure error) error {
		name, err := filepath.Rel(folder, whole)
		f := diskFile(filepath.ToSlash(name), whole)
		switch {
		case err != nil || name == ".":
			return errors.Join(err, failure)
		case failure != nil: // which costs only that student's row
			f.name, f.open = f.name+"/unreadable.go", func() (io.ReadCloser, error) { return nil, failure }
		case isLitter(entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case isLitter(entry.Name()):
			return nil
		case entry.IsDir():
			f.name, f.open = f.name+"/", nil
		case !entry.Type().IsRegular():
			f.open = nil
		}
		files = append(files, f)
		return nil
	})
	return files, err
}

// listZip refuses an archive that is too large, or that has a name which points outside it.
func listZip(archive io.ReaderAt, size int64, shown string, limit uint64) (files []file, err error) {
	reader, err := zip.NewReader(archive, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, fmt.Errorf("the archive is damaged, or is no zip: %w", err)
	}
	if len(reader.File) > maxEntries {
		return nil, fmt.Errorf("the archive has more than %d files", maxEntries)
	}
	left := limit
	for _, entry := range reader.File {
		name := entry.Name
		if !utf8.ValidString(name) {
			name, _ = charmap.CodePage437.NewDecoder().String(name) // the format's own default, in which every byte is a character
		}
		name = strings.ReplaceAll(name, `\`, "/") // as some Windows programs write it
		if strings.HasPrefix(name, "/") || strings.HasPrefix(name[min(1, len(name)):], ":/") || slices.Contains(strings.Split(name, "/"), "..") {
			return nil, fmt.Errorf("the archive's entry %q points outside its folder", entry.Name)
		}
		// The reader fails on an entry that is longer than it says.
		if entry.UncompressedSize64 > left {
			return nil, fmt.Errorf("the archive would unpack to more than %d MiB", limit>>20)
		}
		left -= entry.UncompressedSize64

		f := file{name: path.Clean(name), shown: shown + "/" + path.Clean(name)}
		const encrypted = 1
		switch {
		case isLitter(f.name):
			continue
		case strings.HasSuffix(name, "/") || entry.Mode().IsDir():
			f.name += "/"
		case entry.Flags&encrypted != 0:
			f.open = func() (io.ReadCloser, error) { return nil, Refusal(shown + " is locked with a password") }
		case entry.Mode().IsRegular():
			f.open = func() (io.ReadCloser, error) { return entry.Open() }
		}
		files = append(files, f)
	}
	return files, nil
}

// unpack replaces a student's zips with their files. What they hold is charged to left.
func unpack(files []file, depth int, left *int64) (plain []file, err error) {
	for _, f := range files {
		if !isZip(f.name) || f.open == nil {
			plain = append(plain, f)
			continue
		}
		if depth == maxNesting {
			return nil, Refusal(f.shown + " is in too many other archives")
		}
		packed, err := f.read(*left)
		if *left -= int64(len(packed)); err != nil {
			return nil, unreadable(f, err)
		} else if *left < 0 {
			return nil, Refusal(fmt.Sprintf("%s: a student's archives may take %d MiB, and these are larger", f.shown, maxStudentBytes>>20))
		}
		inner, err := listZip(bytes.NewReader(packed), int64(len(packed)), f.shown, maxStudentBytes)
		if err != nil {
			return nil, Refusal(f.shown + ": " + err.Error())
		}
		for i := range inner {
			inner[i].name, inner[i].upload = strings.TrimSuffix(f.name, path.Ext(f.name))+"/"+inner[i].name, f.upload
		}
		if inner, err = unpack(inner, depth+1, left); err != nil {
			return nil, err
		}
		plain = append(plain, inner...)
	}
	return plain, nil
}

// unreadable blames the machine for a file on disk, and the student for a damaged archive.
func unreadable(f file, err error) error {
	if errors.As(err, new(*fs.PathError)) || errors.As(err, new(Refusal)) {
		return err
	}
	return Refusal(fmt.Sprintf("%s cannot be unpacked: %v", f.shown, err))
}
