// Package submissions finds each student's answer among files as students and
// learning management systems really hand them over.
//
// A class is a folder or a zip. Each thing at its top is one student's: a file,
// a folder or a zip. Canvas, Moodle and Blackboard put the student into those names, and
// what they name alike is gathered. Among a student's files, the answer is the
// one that defines the exercise's functions.
//
// Nothing is unpacked to disk, no link is followed, and no source is parsed:
// that happens only in the sandbox.
package submissions

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Submission is what one student handed in.
type Submission struct {
	// Student and ID are as the names of the files give them. A lone file has neither.
	Student, ID string
	Late        bool

	// Path is where the files are, for messages.
	Path  string
	files []file
	// lone is set for a file that was named by itself, which is the answer whatever it is called.
	lone bool
}

// Set is the submissions at some paths. It must be closed, since it reads their files only when asked.
type Set struct {
	Submissions []Submission
	// Single says that the paths name one submission, and not a class that happens to have one.
	Single bool
	// PassedOver are the files beside a class that were taken for the instructor's own.
	PassedOver []string
	open       []*os.File
}

// Find lists the submissions at each path. A folder or a zip is a class, unless single says that it is one student's.
func Find(paths []string, single bool) (*Set, error) {
	set := &Set{Single: len(paths) == 1}
	for _, path := range paths {
		if err := set.add(path, single); err != nil {
			return nil, errors.Join(err, set.Close())
		}
	}
	return set, nil
}

// Close lets go of the archives.
func (s *Set) Close() (err error) {
	for _, archive := range s.open {
		err = errors.Join(err, archive.Close())
	}
	return err
}

func (s *Set) add(path string, single bool) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	var files []file
	switch {
	case info.IsDir():
		files, err = listFolder(path)
	case isZip(path):
		files, err = s.listArchive(path, info.Size())
	default:
		s.Submissions = append(s.Submissions, Submission{Path: path, lone: true, files: []file{diskFile(filepath.Base(path), path)}})
		return nil
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if single {
		s.Submissions = append(s.Submissions, Submission{Path: path, files: files})
		return nil
	}
	class, paperwork := divide(files, path, !info.IsDir())
	if len(class) == 0 {
		return fmt.Errorf("%s holds no submissions", path)
	}
	s.Submissions, s.PassedOver, s.Single = append(s.Submissions, class...), append(s.PassedOver, paperwork...), false
	return nil
}

func (s *Set) listArchive(path string, size int64) ([]file, error) {
	if size > maxClassBytes {
		return nil, fmt.Errorf("the archive is larger than %d GiB", maxClassBytes>>30)
	}
	archive, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	s.open = append(s.open, archive)
	return listZip(archive, size, path, maxClassBytes)
}

// naming knows how Canvas, Moodle and Blackboard name what they export.
type naming struct {
	canvas, anonymous, moodle, blackboard *regexp.Regexp
	// notCanvas is set for names that only look like Canvas's, such as hw_1_2027_ann.go and hw_1_2027_bob.go.
	notCanvas bool
}

func newNaming() naming {
	return naming{
		// name[_LATE]_userid_attachmentid_filename, or ending _text.html or _link.html
		canvas:    regexp.MustCompile(`^(.*?)(_LATE|_late)?_(\d+)_(?:(\d+)_(.+)|((?:text|link)\.html))$`),
		anonymous: regexp.MustCompile(`^(LATE_)?anon_(\w{5}|[^_]+)_(?:(\d+)_)?(.+)$`),
		// Full Name_participantid_assignsubmission_file, and then a folder's files or _filename
		moodle: regexp.MustCompile(`^(.+)_(\d+)_assignsubmission_[a-z]+(?:_(.*))?$`),
		// title_username_attempt_time, and then _filename or a receipt's .txt
		blackboard: regexp.MustCompile(`^(.+)_attempt_(\d{4}(?:-\d\d){5})_?(.+)$`),
	}
}

// repeatsAnUpload reports whether two of a student's files at the top have one number, which Canvas never gives.
func (n naming) repeatsAnUpload(files []file) bool {
	seen := map[[2]string]bool{}
	return slices.ContainsFunc(files, func(f file) bool {
		m := n.canvas.FindStringSubmatch(f.name)
		if m == nil || m[4] == "" || strings.Contains(f.name, "/") {
			return false
		}
		upload := [2]string{m[3], m[4]}
		repeats := seen[upload]
		seen[upload] = true
		return repeats
	})
}

// identify gives the student that a name at the top of a class belongs to, and the name that the student gave it.
func (n naming) identify(top string, isFolder bool) (who Submission, own, upload string, known bool) {
	if m := n.moodle.FindStringSubmatch(top); m != nil {
		return Submission{Student: m[1], ID: m[2]}, m[3], "", true
	}
	if m := n.blackboard.FindStringSubmatch(top); m != nil && !isFolder {
		return Submission{Student: m[1]}, m[3], m[2], true
	}
	if m := n.anonymous.FindStringSubmatch(top); m != nil && !isFolder {
		return Submission{Student: "anonymous", ID: m[2], Late: m[1] != ""}, m[4], m[3], true
	}
	if m := n.canvas.FindStringSubmatch(top); m != nil && !isFolder && !n.notCanvas {
		return Submission{Student: cmp.Or(m[1], m[3]), ID: m[3], Late: m[2] != ""}, m[5] + m[6], m[4], true
	}
	if isFolder {
		return Submission{Student: top}, "", "", false
	}
	return Submission{Student: top}, top, "", false
}

// divide gives each student their files, in order of name. Every student has a submission, even an empty one.
func divide(files []file, path string, zipped bool) (class []Submission, paperwork []string) {
	names := newNaming()
	if zipped {
		files = unwrap(files, names)
	}
	names.notCanvas = names.repeatsAnUpload(files)
	places := map[[2]string]int{}
	for _, f := range files {
		top, below, isFolder := strings.Cut(f.name, "/")
		who, own, upload, known := names.identify(top, isFolder)
		if !known && !isFolder && isPaperwork(top) {
			paperwork = append(paperwork, f.shown)
			continue
		}
		key := [2]string{who.Student, who.ID}
		place, met := places[key]
		if !met {
			place, places[key], who.Path = len(class), len(class), filepath.Join(path, top)
			class = append(class, who)
		}
		student := &class[place]
		student.Late = student.Late || who.Late
		if f.name, f.upload = strings.TrimPrefix(own+"/"+below, "/"), upload; !isFolder {
			f.name = own
		}
		student.files = append(student.files, f)
	}
	slices.SortStableFunc(class, func(a, b Submission) int {
		return strings.Compare(strings.ToLower(a.Student), strings.ToLower(b.Student))
	})
	return class, paperwork
}

// isPaperwork picks the instructor's own files, which may lie beside the students'.
func isPaperwork(name string) bool {
	name = strings.ToLower(name)
	return name == "readme.md" || slices.Contains([]string{".csv", ".xlsx", ".json", ".yml", ".xml", ".html", ".mod", ".sum"}, filepath.Ext(name))
}

// unwrap takes off the one folder that zipping a folder puts around a class.
func unwrap(files []file, names naming) []file {
	if len(files) == 0 {
		return nil
	}
	wrapper, _, _ := strings.Cut(files[0].name, "/")
	_, _, _, isStudent := names.identify(wrapper, true)
	if isStudent || slices.ContainsFunc(files, func(f file) bool { return !strings.HasPrefix(f.name, wrapper+"/") }) {
		return files
	}
	for i := range files {
		files[i].name = strings.TrimPrefix(files[i].name, wrapper+"/")
	}
	return slices.DeleteFunc(files, func(f file) bool { return f.name == "" })
}
