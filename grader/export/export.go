// Package export packs exercises for use elsewhere: for students, without
// their secrets, and for Gradescope, with all that marking needs.
package export

import (
	"context"
	"fmt"
	"io/fs"
	"strings"

	"stride/exercises"
	"stride/grader"
)

// Files are the contents of a folder, by their names with slashes.
type Files map[string][]byte

func (f Files) copy(exercise *exercises.Exercise, folder string, names ...string) (err error) {
	for _, name := range names {
		if f[folder+name], err = fs.ReadFile(exercise.Folder, name); err != nil {
			return err
		}
	}
	return nil
}

// ForStudents gives the folder of an exercise with which students can mark their own work on the visible checks.
// It names the files that go in, so that nothing an author adds to the folder can leak.
func ForStudents(ctx context.Context, box grader.Sandbox, exercise *exercises.Exercise, options grader.Options) (Files, error) {
	recording, err := grader.Record(ctx, box, exercise, options)
	if err != nil {
		return nil, err
	}
	files := Files{exercises.RecordingName: recording, "README.md": []byte(readme(exercise))}
	if err := files.copy(exercise, "", exercises.ManifestName, exercises.StatementName, exercises.StarterName, exercises.DriverName); err != nil {
		return nil, err
	}
	return files, nil
}

func readme(e *exercises.Exercise) string {
	var text strings.Builder
	fmt.Fprintf(&text, "# %s\n\n%s\n\n| Check | Points |\n|---|---|\n", e.Title, strings.TrimSpace(e.Statement))
	for _, check := range e.VisibleChecks() {
		fmt.Fprintf(&text, "| %s | %d |\n", strings.ReplaceAll(check.Name, "|", `\|`), check.Points)
	}
	if e.HiddenScore() > 0 {
		fmt.Fprintf(&text, "| Hidden checks | %d |\n", e.HiddenScore())
	}
	fmt.Fprintf(&text, "\nIn this folder:\n\n```sh\ncp %s %s\nstride run %[2]s\nstride grade . %[2]s\n```\n\n"+
		"That mark is a guide. The one that counts comes from fresh inputs.\n", exercises.StarterName, e.Starter.Name)
	return text.String()
}
