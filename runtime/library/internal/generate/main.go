// Generate writes the library's stubs and its table of native symbols. It runs in the library's folder.
package main

import (
	"log"
	"os"
	"path/filepath"
)

func main() {
	if err := write("."); err != nil {
		log.Fatal(err)
	}
}

func write(folder string) error {
	files, err := generate(folder)
	if err != nil {
		return err
	}
	for name, text := range files {
		name = filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(name, text, 0o644); err != nil {
			return err
		}
	}
	return nil
}
