package exercises

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"
)

// yaxFolder returns a copy of the yax exercise that a test may change.
func yaxFolder(t *testing.T) fstest.MapFS {
	folder := fstest.MapFS{}
	names, _ := fs.Glob(builtin, "yax/*.*")
	for _, name := range names {
		data, err := builtin.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		folder[path.Base(name)] = &fstest.MapFile{Data: data}
	}
	return folder
}

func TestBuiltin(t *testing.T) {
	all, err := Builtin()
	if err != nil || len(all) == 0 {
		t.Fatalf("got %d exercises and %v", len(all), err)
	}
	for _, e := range all {
		if !bytes.HasPrefix(e.Starter.Source, []byte("package main")) || len(e.Hints) == 0 || len(e.Wrong) == 0 {
			t.Errorf("%s needs a clean starter, hints and wrong answers", e.Name)
		}
		for _, check := range e.Checks {
			if row := fmt.Sprintf("| %s | %d |", check.Name, check.Points); !strings.Contains(e.Statement, row) {
				t.Errorf("the statement of %s lacks the row %s", e.Name, row)
			}
		}
	}
}

func TestFilesAsWindowsSavesThem(t *testing.T) {
	want, err := Load(yaxFolder(t), "yax")
	if err != nil {
		t.Fatal(err)
	}
	for name, encode := range map[string]func([]byte) ([]byte, error){
		"UTF-8":  unicode.UTF8BOM.NewEncoder().Bytes,
		"UTF-16": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes,
	} {
		folder := yaxFolder(t)
		for _, file := range folder {
			if file.Data, err = encode(bytes.ReplaceAll(file.Data, []byte("\n"), []byte("\r\n"))); err != nil {
				t.Fatal(err)
			}
		}
		if got, err := Load(folder, "yax"); !reflect.DeepEqual(got, want) {
			t.Errorf("%s gave another exercise, or the error %v", name, err)
		}
	}
}

func TestAuthorsMistakes(t *testing.T) {
	for _, test := range []struct{ from, to, want string }{
		{`title = "`, `title = `, "exercise.toml:1:9:"},
		{"title", "# title", "no title"},
		{"points = 15", "pionts = 15", "exercise.toml:11:1: unknown key check.pionts"},
		{"points = 15", "points = 1.5", "exercise.toml:11:"},
		{"points = 15", "points = 0", "check 1: points must be positive"},
		{`"Tall and wide matrices"`, `"Square matrices"`, "check 2: it needs a name of its own"},
		{`kind = "launch"`, `kind = "lunch"`, `check 5: kind "lunch"`},
		{`view = "A"`, "", "check 5: it names no view"},
		{`records = ["result"]`, "", "check 1: it lists no records"},
		{"relative = 1e-11", "relative = nan", "check 1: tolerances"},
		{`needs = "Square matrices"`, `needs = "No loop on the host"`, "not an earlier check"},
	} {
		folder := yaxFolder(t)
		manifest := folder[manifestName]
		manifest.Data = bytes.Replace(manifest.Data, []byte(test.from), []byte(test.to), 1)
		if _, err := Load(folder, "yax"); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("with %s: got %v, want %q", test.to, err, test.want)
		}
	}

	folder := yaxFolder(t)
	delete(folder, "driver.go")
	if _, err := Load(folder, "yax"); err == nil || !strings.Contains(err.Error(), "driver.go") {
		t.Errorf("without a driver: got %v", err)
	}
}
