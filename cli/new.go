package cli

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/mod/modfile"

	"stride/exercises"
	"stride/runtime"
)

//go:embed sample/main.go
var sample []byte

// The module has Stride's own name, so that a program's imports are the same under go run and stride run.
const (
	moduleName    = "stride"
	goMod         = "module " + moduleName + "\n\ngo 1.26.0\n"
	libraryFolder = "runtime"
)

func newNewCommand() *cobra.Command {
	var module bool
	var from string
	command := &cobra.Command{
		Use:   "new [flags] DIR",
		Short: "Make an exercise, or a folder in which programs work with go run",
		Long: "Make an exercise in DIR: a small one that works, for you to rewrite, or a copy of a built-in one.\n" +
			"With --module, make a Go module with a sample program and the source of par, fad and chart.\n" +
			"Programs in it work with go run and with any Go editor, offline. No file that is there already is changed.",
		Example: "  stride new course/exercises/norm && stride check course\n" +
			"  stride new --module mine && cd mine && go run ./yax",
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			folder := args[0]
			if !module {
				if err := writeExercise(folder, from); err != nil {
					return err
				}
				_, err := fmt.Fprintf(command.OutOrStdout(), "Made an exercise in %s. As you change it, prove it with: stride check %[1]s\n", folder)
				return err
			}
			written, err := writeModule(folder)
			if err != nil {
				return err
			}
			_, err = fmt.Fprintf(command.OutOrStdout(), "Files added to %s: %d. In that folder, try: go run ./yax\n", folder, written)
			return err
		},
	}
	command.Flags().BoolVar(&module, "module", false, "make or complete a Go module, and not an exercise")
	command.Flags().StringVar(&from, "from", "", "copy the built-in exercise `NAME`")
	command.MarkFlagsMutuallyExclusive("module", "from")
	return command
}

func writeExercise(folder, from string) error {
	model := exercises.Template()
	if from != "" {
		exercise, err := findExercise("", from)
		if err != nil {
			return err
		}
		model = exercise.Folder
	}
	if err := requireEmpty(folder); err != nil {
		return err
	}
	return os.CopyFS(folder, model)
}

// requireEmpty keeps new files from being mixed with old ones.
func requireEmpty(folder string) error {
	switch entries, err := os.ReadDir(folder); {
	case len(entries) > 0:
		return fmt.Errorf("%s is not empty; choose another folder", folder)
	case errors.Is(err, fs.ErrNotExist):
		return nil
	default:
		return err
	}
}

func moduleFiles() (map[string][]byte, error) {
	files := map[string][]byte{"go.mod": []byte(goMod), "yax/main.go": sample}
	return files, fs.WalkDir(runtime.Module, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasSuffix(name, "_test.go") {
			files[libraryFolder+"/"+name], err = runtime.Module.ReadFile(name)
		}
		return err
	})
}

// writeModule adds the files that a folder lacks, or none if they would not work with those that it has.
func writeModule(folder string) (written int, err error) {
	files, err := moduleFiles()
	if err != nil {
		return 0, err
	}
	var missing []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(folder, name)
		present, err := os.ReadFile(path)
		present = bytes.ReplaceAll(present, []byte("\r\n"), []byte("\n")) // as git may have checked it out
		switch {
		case errors.Is(err, fs.ErrNotExist):
			missing = append(missing, name)
		case err != nil:
			return 0, err
		case name == "go.mod" && modfile.ModulePath(present) != moduleName:
			return 0, fmt.Errorf("%s is another module's, in which %q cannot be imported; choose another folder", path, moduleName+"/runtime/par")
		case strings.HasPrefix(name, libraryFolder+"/") && !bytes.Equal(present, files[name]):
			return 0, fmt.Errorf("%s was edited, or is from another version of Stride; move %s away and run this again", path, filepath.Join(folder, libraryFolder))
		}
	}
	for _, name := range missing {
		if err := create(filepath.Join(folder, name), files[name]); err != nil {
			return 0, err
		}
	}
	return len(missing), nil
}

// create never replaces a file, and leaves none half written.
func create(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
