package sweep

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"stride/grader/results"
)

//go:embed recorded
var recorded embed.FS

// Recordings names the sweeps that are built in.
func Recordings() []string {
	names, _ := fs.Glob(recorded, "recorded/*.json") // the pattern is well formed
	for i, name := range names {
		names[i] = strings.TrimSuffix(path.Base(name), ".json")
	}
	return names
}

// Recording gives a built-in sweep.
func Recording(name string) (*results.File, error) {
	data, err := recorded.ReadFile("recorded/" + name + ".json")
	if err != nil {
		return nil, fmt.Errorf("no recording is named %q; the built-in ones are %v", name, Recordings())
	}
	return results.Parse(name, data)
}
