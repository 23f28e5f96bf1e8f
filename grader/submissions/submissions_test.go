package submissions_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"stride/exercises"
	"stride/grader/submissions"
)

const (
	right = "package main\n\n// café\nfunc YAx() {}\n"
	older = "package main\n\nfunc YAx() { panic(0) }\n"
)

type tree map[string]string

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func yax() *exercises.Exercise { return must(exercises.Open(exercises.BuiltinFiles(), "yax")) }

func zipped(files tree, change ...func(*zip.FileHeader)) string {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate}
		for _, change := range change {
			change(header)
		}
		must(must(archive.CreateHeader(header)).Write([]byte(files[name])))
	}
	must(0, archive.Close())
	return packed.String()
}

func onDisk(t *testing.T, files tree) string {
	folder, dir := fstest.MapFS{}, t.TempDir()
	for name, text := range files {
		folder[name] = &fstest.MapFile{Data: []byte(text)}
	}
	must(0, os.CopyFS(dir, folder))
	return dir
}

func archive(t *testing.T, packed string) string {
	return filepath.Join(onDisk(t, tree{"class.zip": packed}), "class.zip")
}

// outcomes has a line for each student, which says whether the right file was found.
func outcomes(t *testing.T, path string, single bool) (lines []string) {
	t.Helper()
	set := must(submissions.Find([]string{path}, single))
	defer set.Close()
	for _, s := range set.Submissions {
		answer, notes, err := s.Answer(yax())
		outcome := map[string]string{right: "right", older: "older"}[string(answer.Source)]
		if err != nil {
			outcome = map[bool]string{true: "refused: ", false: "failed: "}[errors.As(err, new(submissions.Refusal))] + err.Error()
		}
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s|%s|%v|%s %s", s.Student, s.ID, s.Late, outcome, strings.Join(notes, " "))))
	}
	return lines
}

func TestOneStudentsFiles(t *testing.T) {
	starter := string(yax().Starter.Source)
	utf16 := must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(right, "\n", "\r\n")))
	for name, test := range map[string]struct {
		files tree
		want  string
	}{
		"another name":     {tree{"Homework 1 FINAL.GO": right}, "right"},
		"nested":           {tree{"hw/src/main.go": right, "hw/report.pdf": "%PDF"}, "right"},
		"from a Mac":       {tree{"a.zip": zipped(tree{"hw/yax.go": right, "__MACOSX/hw/._yax.go": "\x00\x05", "hw/.DS_Store": ""})}, "right"},
		"from Windows":     {tree{"a.ZIP": zipped(tree{`hw\yax.go`: "\uFEFF" + strings.ReplaceAll(right, "\n", "\r\n")})}, "right"},
		"UTF-16":           {tree{"yax.go": utf16}, "right"},
		"Windows-1252":     {tree{"yax.go": strings.ReplaceAll(right, "é", "\xe9")}, "right"},
		"as text":          {tree{"yax.go.txt": right, "notes.txt": "func YAx("}, "right"},
		"a zip in a zip":   {tree{"a.zip": zipped(tree{"b.zip": zipped(tree{"yax.go": right})})}, "right"},
		"with the starter": {tree{"yax.go": starter, "mine.go": right}, "right An answer is one file, so only mine.go was marked."},
		"with a module":    {tree{"main.go": right, "runtime/par/view.go": "package par", "main_test.go": older}, "right An answer is one file"},
		"in the handout":   {tree{"driver.go": string(yax().Driver.Source), "starter.go": "//go:build ignore\n\n" + starter, "hw.go": right}, "right"},
		"an older handout": {tree{"driver.go": "package driver\n\nfunc YAx(n int)\n", "hw.go": right}, "right"},
		"twice":            {tree{"a.go": right, "backup/a.go": right}, "right"},
		"downloaded again": {tree{"hw.go": older, "hw (2).go": older, "hw (10).go": right}, "the one marked is hw (10).go."},
		"with a draft":     {tree{"draft.go": older, "yax.go": right}, "right Of draft.go and yax.go, the one marked is yax.go."},
		"two answers":      {tree{"a.go": older, "b.go": right}, "refused: there is no telling which of a.go and b.go is the answer; hand in one file, named yax.go"},
		"no Go":            {tree{"hw.docx": "PK", "hw.tar.gz": ""}, "refused: there is no Go file, only hw.docx and hw.tar.gz"},
		"damaged":          {tree{"hw.zip": zipped(tree{"yax.go": right})[:60]}, "hw.zip: the archive is damaged"},
		"locked":           {tree{"hw.zip": zipped(tree{"yax.go": right}, func(h *zip.FileHeader) { h.Flags |= 1 })}, "locked with a password"},
		"a link":           {tree{"hw.zip": zipped(tree{"yax.go": "../../solution.go"}, func(h *zip.FileHeader) { h.SetMode(fs.ModeSymlink) })}, "refused: hw/yax.go is a link"},
		"pointing outside": {tree{"hw.zip": zipped(tree{"../yax.go": right})}, `"../yax.go" points outside its folder`},
		"a bomb":           {tree{"hw.zip": zipped(tree{"yax.go": right, "zeros": strings.Repeat("\x00", 65<<20)})}, "would unpack to more than 64 MiB"},
		"zips without end": {tree{"a.zip": zipped(tree{"b.zip": zipped(tree{"c.zip": zipped(tree{"yax.go": right})})})}, "too many other archives"},
	} {
		if got := outcomes(t, onDisk(t, test.files), true); len(got) != 1 || !strings.Contains(got[0], test.want) || strings.Contains(got[0], "failed: ") {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestClasses(t *testing.T) {
	for name, test := range map[string]struct {
		files tree
		want  []string
	}{
		"Canvas": {tree{
			"lovelaceada_101_9001_yax.go":         older,
			"lovelaceada_101_10002_yax-1.go":      right,
			"müllerbo_LATE_102_9003_hw_1_2_a.zip": zipped(tree{"hw/main.go": right}),
			"müllerbo_late_7_9004_yax.go":         right,
			"ngcy_103_text.html":                  "<p>see my mail</p>",
			"LATE_anon_x7Ab2_9005_yax.go":         right,
		}, []string{
			"anonymous|x7Ab2|true|right",
			"lovelaceada|101|false|right Of yax-1.go and yax.go, the one marked is yax-1.go.",
			"müllerbo|102|true|right",
			"müllerbo|7|true|right",
			"ngcy|103|false|refused: there is no Go file, only text.html; hand in one Go file, named yax.go",
		}},
		"Moodle": {tree{
			"Ada Lovelace_11_assignsubmission_file/src/yax.go":            right,
			"Ada Lovelace_11_assignsubmission_onlinetext/onlinetext.html": "<p>",
			"Ada Lovelace_12_assignsubmission_file_/yax.go":               older,
			"Bo Müller_13_assignsubmission_file_my_yax.go":                right,
		}, []string{"Ada Lovelace|11|false|right", "Ada Lovelace|12|false|older", "Bo Müller|13|false|right"}},
		"one student from Moodle": {tree{"Ada_11_assignsubmission_file/yax.go": right}, []string{"Ada|11|false|right"}},
		"by hand": {
			tree{"ada/yax.go": right, "Bo.go": older, "cy.zip": zipped(tree{"../x": ""}), "di.pdf": "", "marks.csv": ""},
			[]string{"ada||false|right", "Bo.go||false|older", "cy.zip||false|refused", "di.pdf||false|refused"},
		},
	} {
		wrapped := tree{"__MACOSX/._class": ""}
		for name, text := range test.files {
			wrapped["class/"+name] = text
		}
		for form, path := range map[string]string{"folder": onDisk(t, test.files), "zip": archive(t, zipped(test.files)), "zipped folder": archive(t, zipped(wrapped))} {
			if got := outcomes(t, path, false); !slices.EqualFunc(got, test.want, strings.HasPrefix) {
				t.Errorf("%s, as a %s: got\n%s", name, form, strings.Join(got, "\n"))
			}
		}
	}
}

func TestEveryStudentOfAFolderHasARow(t *testing.T) {
	class := onDisk(t, tree{"ada/yax.go": right, "bo/.keep": ""})
	must(0, os.Symlink("ada/yax.go", filepath.Join(class, "cy.go")))
	must(0, os.Symlink("ada", filepath.Join(class, "di")))
	link := filepath.Join(t.TempDir(), "class")
	must(0, os.Symlink(class, link))
	want := []string{"ada||false|right", "bo||false|refused: nothing was handed in", "cy.go||false|refused: cy.go is a link", "di||false|refused: di is a link"}
	if got := outcomes(t, link, false); !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

func TestBadClassArchivesAreRefused(t *testing.T) {
	var claims bytes.Buffer
	huge := zip.NewWriter(&claims)
	must(huge.CreateRaw(&zip.FileHeader{Name: "ada.go", UncompressedSize64: 1 << 40}))
	must(0, huge.Close())
	for _, test := range []struct{ packed, want string }{
		{zipped(tree{"ada/../../yax.go": right}), "points outside"},
		{zipped(tree{"/etc/yax.go": right}), "points outside"},
		{zipped(tree{`..\yax.go`: right}), "points outside"},
		{zipped(tree{`C:\yax.go`: right}), "points outside"},
		{claims.String(), "would unpack to more than 4096 MiB"},
		{"Rar!", "is no zip"},
		{zipped(tree{}), "holds no submissions"},
	} {
		if _, err := submissions.Find([]string{archive(t, test.packed)}, false); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
}

func TestNoStudentIsLostAmongNames(t *testing.T) {
	class := onDisk(t, tree{
		"hw_1_2027_ann.go": right, "hw_1_2027_bob.go": older, "cat.md": right, "README.md": "", "marks.html": "",
		"HW_d_an_attempt_2027-01-04-10-11-12_yax.go": older, "HW_d_an_attempt_2027-01-05-09-00-00_yax.go": right,
		"HW_d_an_attempt_2027-01-05-09-00-00.txt": "Name: Dan",
	})
	got, want := outcomes(t, class, false), []string{"cat.md||false|refused", "hw_1_2027_ann.go||false|right", "hw_1_2027_bob.go||false|older", "HW_d_an||false|right"}
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("got %q, want %q", got, want)
	}
	if set := must(submissions.Find([]string{class}, false)); len(set.PassedOver) != 2 {
		t.Errorf("%q were passed over, want the README and the marks", set.PassedOver)
	}
}
