package cli

import (
	"io"
	"os"

	"stride/runtime/protocol"
)

// readSource reads a learner's file as it was saved. Of one that is too large
// it reads just enough for the sandbox to refuse it.
func readSource(path string) (protocol.File, error) {
	file, err := os.Open(path)
	if err != nil {
		return protocol.File{}, err
	}
	defer file.Close()
	source, err := io.ReadAll(io.LimitReader(file, protocol.MaxSourceBytes+1))
	return protocol.File{Name: path, Source: source}, err
}
