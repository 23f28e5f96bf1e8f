package export

import (
	"archive/zip"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"regexp"
	"slices"

	"stride/exercises"
	"stride/runtime/protocol"
)

// Gradescope unpacks the zip into /autograder/source, runs setup.sh once, and copies run_autograder to /autograder.
const (
	setup = `#!/bin/sh
set -e
chmod 755 /autograder/source/stride
/autograder/source/stride --help >/dev/null
`
	// The results begin as a failure without a score, and are replaced whole. So a run that is cut short gives no mark.
	runAutograder = `#!/bin/sh
cd /autograder || exit 2
mkdir -p results
echo '{"output": "Grading did not finish. Submit again, or tell the course staff.", "output_format": "text"}' >results/results.json
exec source/stride grade --single --fail-under 0 --report gradescope=results/results.json "source/exercises/%s" submission
`
)

// Gradescope writes an autograder zip, with a stride binary for Linux on x86-64.
func Gradescope(w io.Writer, exercise *exercises.Exercise, binary []byte) error {
	if err := suitsGradescope(exercise); err != nil {
		return fmt.Errorf("exercise %s: %w", exercise.Name, err)
	}
	programs := Files{"setup.sh": []byte(setup), "run_autograder": fmt.Appendf(nil, runAutograder, exercise.Name), "stride": binary}
	files, folder := maps.Clone(programs), "exercises/"+exercise.Name+"/"
	names := []string{exercises.ManifestName, exercises.StatementName, exercises.StarterName, exercises.DriverName, exercises.SolutionName}
	if _, err := fs.Stat(exercise.Folder, exercises.HiddenName); err == nil {
		names = append(names, exercises.HiddenName)
	}
	for _, wrong := range exercise.Wrong {
		names = append(names, wrong.Name) // for their causes
	}
	if err := files.copy(exercise, folder, names...); err != nil {
		return err
	}

	archive := zip.NewWriter(w)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate}
		if header.SetMode(0o600); programs[name] != nil {
			header.SetMode(0o755)
		}
		entry, err := archive.CreateHeader(header)
		if err == nil {
			_, err = entry.Write(files[name])
		}
		if err != nil {
			return err
		}
	}
	return archive.Close()
}

func suitsGradescope(exercise *exercises.Exercise) error {
	if !regexp.MustCompile(`^[\w.-]+$`).MatchString(exercise.Name) {
		return fmt.Errorf("its name goes into a script, so it may have only letters, digits and %q", "_.-")
	}
	for _, check := range exercise.Checks {
		if check.Kind == exercises.Speed {
			return fmt.Errorf("check %q judges speed, which Gradescope's shared machines cannot", check.Name)
		}
		if slices.ContainsFunc(check.Spaces, protocol.Space.NeedsGPU) {
			return fmt.Errorf("check %q needs a GPU, which Gradescope's machines lack", check.Name)
		}
	}
	return nil
}
