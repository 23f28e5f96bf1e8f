package exercises

import (
	"bytes"
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"
)

// templateFolder is the folder that stride new writes, which a test may change.
func templateFolder(t *testing.T) fstest.MapFS {
	folder := fstest.MapFS{}
	err := fs.WalkDir(Template(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			folder[name] = new(fstest.MapFile)
			folder[name].Data, err = fs.ReadFile(Template(), name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return folder
}

// changed loads the template with one change to one file.
func changed(t *testing.T, file, from, to string) (*Exercise, error) {
	t.Helper()
	folder := templateFolder(t)
	if !bytes.Contains(folder[file].Data, []byte(from)) {
		t.Fatalf("%s has no %q", file, from)
	}
	folder[file].Data = bytes.Replace(folder[file].Data, []byte(from), []byte(to), 1)
	return Load(folder, "scale")
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestBuiltin(t *testing.T) {
	for _, e := range must(Builtin()) {
		if !bytes.HasPrefix(e.Starter.Source, []byte("package main")) || e.MaxScore() != 100 || len(e.Functions()) == 0 {
			t.Errorf("%s needs a clean starter, 100 points and functions to define", e.Name)
		}
		for _, name := range e.Functions() {
			if !strings.Contains(e.Statement, "func "+name+"(") {
				t.Errorf("the statement of %s does not declare %s", e.Name, name)
			}
		}
	}
}

func TestFilesAsWindowsSavesThem(t *testing.T) {
	want := must(Load(templateFolder(t), "scale"))
	for name, encode := range map[string]func([]byte) ([]byte, error){
		"UTF-8":  unicode.UTF8BOM.NewEncoder().Bytes,
		"UTF-16": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes,
	} {
		folder := templateFolder(t)
		for _, file := range folder {
			file.Data = must(encode(bytes.ReplaceAll(file.Data, []byte("\n"), []byte("\r\n"))))
		}
		folder["wrong/._sums_x.go"] = &fstest.MapFile{Data: []byte{0, 5}}
		got := must(Load(folder, "scale"))
		if got.Folder = want.Folder; !reflect.DeepEqual(got, want) {
			t.Errorf("%s gave another exercise", name)
		}
	}
}

func TestVersionFollowsWhatCanChangeAMark(t *testing.T) {
	version := must(Load(templateFolder(t), "scale")).Version
	for _, test := range []struct {
		file, from, to string
		changes        bool
	}{
		{ManifestName, "Scaling", "Growing", false},
		{ManifestName, "A kernel that", "One that", false},
		{ManifestName, "Launch par", "Use par", false},
		{StatementName, "Scale a", "Grow a", false},
		{ManifestName, "points = 40", "points = 41", true},
		{ManifestName, "plus = 8", "plus = 9", true},
		{HiddenName, "199", "198", true},
		{DriverName, "2, 3", "2, 4", true},
		{SolutionName, "factor*", "2*factor*", true},
	} {
		if got := must(changed(t, test.file, test.from, test.to)).Version; (got != version) != test.changes {
			t.Errorf("with %q in %s, the version went from %s to %s", test.to, test.file, version, got)
		}
	}
}

func TestAuthorsMistakes(t *testing.T) {
	for _, test := range []struct{ from, to, want string }{
		{`title = "`, `title = `, "scale/exercise.toml:2:9:"},
		{"title =", "# title =", "no title"},
		{"points = 40", "pionts = 40", "exercise.toml:21:1: unknown key check.pionts"},
		{"points = 40", "points = 1.5", "exercise.toml:21:"},
		{"points = 40", "points = 0", `exercise.toml:19:1: check "The results": points must be`},
		{"points = 40", "points = 40\nhidden = true", "unknown key check.hidden"},
		{`name = "One element, or none"`, `name = "The results"`, "a name of its own"},
		{`kind = "clean"`, `kind = "claen"`, `kind is "claen"`},
		{`cases = ["edge"]`, `cases = ["awkward"]`, `there are no cases named "awkward"`},
		{`needs = ["The results"]`, `needs = ["Awkward sizes"]`, "not an earlier check"},
		{`[[0], [1]]`, `[[0], [0]]`, `exercise.toml:14:1: cases "edge": edge 0 comes twice`},
		{`[[0], [1]]`, `[[-1]]`, "negative"},
		{`[[0], [1]]`, "[[0]]\nlayouts = [\"left\"]", `a layout is "left"`},
		{`"host-accesses"`, `"host-access"`, `a measure is "host-access"`},
		{`"host-accesses"`, `"host-accesses", view = "x"`, "a measure with a view"},
		{"plus = 8", "plus = nan", "not negative"},
		{`["reduce"]`, `["reduction"]`, `a pattern is "reduction"`},
		{`kind = "structure"`, `kind = "cost"`, "only a structure check has"},
		{`kind = "clean"`, `kind = "structure"`, "it asks for nothing"},
		{`kind = "clean"`, "kind = \"clean\"\nspaces = [\"threads\"]", "runs on sim alone"},
		{`kind = "results"`, `kind = "speed"`, "has within"},
		{`kind = "results"`, "kind = \"speed\"\nwithin = [2, 1.5]", "within must rise"},
		{"hints = [", "tolerance.relative = -1\nhints = [", "tolerances"},
		{"hints = [", "native = true\nhints = [", "native kernels run on cuda or hip"},
	} {
		if _, err := changed(t, ManifestName, test.from, test.to); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("with %s: got %v, want %q", test.to, err, test.want)
		}
	}
	if _, err := changed(t, HiddenName, "partial = true", `cases = ["edge"]`); err == nil || !strings.HasPrefix(err.Error(), "scale/hidden.toml:2:1: no check") {
		t.Errorf("with cases that no check covers: got %v", err)
	}
	for _, name := range []string{DriverName, ManifestName, SolutionName} {
		folder := templateFolder(t)
		delete(folder, name)
		if _, err := Load(folder, "scale"); err == nil || !strings.HasPrefix(err.Error(), "scale/"+name) {
			t.Errorf("without %s: got %v", name, err)
		}
	}
}

func TestNativeKernelsAreMarkedOnResultsAlone(t *testing.T) {
	for check, allowed := range map[string]bool{
		`kind = "results", spaces = ["cuda"]`:                               true,
		`kind = "unchanged", spaces = ["hip"]`:                              true,
		`kind = "clean"`:                                                    false,
		`kind = "structure", policies = ["team"]`:                           false,
		`kind = "cost", at_most = [{ measure = "bytes-moved" }]`:            false,
		`kind = "speed", spaces = ["cuda"], within = [2], cases = ["only"]`: false,
	} {
		folder := templateFolder(t)
		delete(folder, HiddenName)
		folder[ManifestName].Data = []byte("title = 'T'\nnative = true\ncases = [{ name = 'only' }]\ncheck = [{ name = 'C', points = 1, " + check + " }]")
		if _, err := Load(folder, "scale"); (err == nil) != allowed || err != nil && !strings.Contains(err.Error(), "results alone") {
			t.Errorf("with %s: got %v", check, err)
		}
	}
}

func TestOverlay(t *testing.T) {
	private := fstest.MapFS{
		"yax/hidden.toml":   {Data: []byte("[[check]]\nname = 'Secret'\npoints = 50\nkind = 'unchanged'")},
		"yax/wrong/mine.go": {Data: []byte("package main")},
		"notes/todo.md":     {},
	}
	for name, file := range templateFolder(t) {
		private["scale/"+name] = file
	}
	public, all := must(Builtin()), must(Overlay(private))
	find := func(all []*Exercise, name string) *Exercise {
		return all[slices.IndexFunc(all, func(e *Exercise) bool { return e.Name == name })]
	}
	yax := find(all, "yax")
	if len(all) != len(public)+1 || yax.HiddenScore() != 50 || yax.MaxScore() != 140 || len(yax.Wrong) != len(find(public, "yax").Wrong)+1 {
		t.Errorf("got %d exercises, and a yax of %d points", len(all), yax.MaxScore())
	}

	// A whole exercise of a built-in name takes nothing from the built-in one.
	for name, file := range templateFolder(t) {
		private["yax/"+name] = file
	}
	delete(private, "yax/hidden.toml")
	if yax := find(must(Overlay(private)), "yax"); yax.HiddenScore() != 0 || len(yax.Wrong) != 2 {
		t.Errorf("it has %d hidden points and %d wrong answers", yax.HiddenScore(), len(yax.Wrong))
	}

	// A slip in a folder's name must not leave a class marked by the public checks.
	if _, err := Overlay(fstest.MapFS{"yxa/hidden.toml": {}}); err == nil || !strings.Contains(err.Error(), "yxa/exercise.toml") {
		t.Errorf("got %v", err)
	}
}
