package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"stride/grader/plot"
	"stride/grader/results"
	"stride/runtime/protocol"
)

// terminal prints a job's reports.
type terminal struct {
	stdout, stderr io.Writer
	midLine        bool  // the last thing printed did not end its line
	err            error // the first failure to write
}

func newTerminal(command *cobra.Command) *terminal {
	return &terminal{stdout: command.OutOrStdout(), stderr: command.ErrOrStderr()}
}

func (t *terminal) write(to io.Writer, text string) {
	if text != "" && t.err == nil {
		_, t.err = io.WriteString(to, text)
		t.midLine = !strings.HasSuffix(text, "\n")
	}
}

func (t *terminal) show(report protocol.Report) {
	switch {
	case report.Output != nil && report.Output.Stderr:
		t.write(t.stderr, string(report.Output.Data))
	case report.Output != nil:
		t.write(t.stdout, string(report.Output.Data))
	case report.Display != nil:
		t.write(t.stdout, report.Display.Text+"\n")
	case report.Waiting != nil && report.Waiting.Position > 0:
		t.say("%s", report.Waiting)
	}
}

// say prints one of Stride's own reports, on a line of its own.
func (t *terminal) say(format string, args ...any) {
	if t.midLine {
		t.write(t.stderr, "\n")
	}
	t.write(t.stderr, fmt.Sprintf(format+"\n", args...))
}

func (t *terminal) summarise(result protocol.Result) {
	for _, diagnostic := range result.Diagnostics {
		t.say("%v", diagnostic)
	}
	for _, note := range result.Notes {
		t.say("note: %s", note)
	}
}

// toStdout is the path that stands for standard output.
const toStdout = "-"

func (t *terminal) save(path string, content []byte) error {
	if path == toStdout {
		t.write(t.stdout, string(content))
		return t.err
	}
	if err := os.WriteFile(path, content, 0o666); err != nil {
		return err
	}
	t.say("wrote %s", path)
	return nil
}

func (t *terminal) saveChart(path string, chart protocol.Chart) error {
	content, err := plot.File(chart, filepath.Ext(path))
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return t.save(path, content)
}

func (t *terminal) saveResults(path string, file *results.File) error {
	content, err := file.JSON()
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return t.save(path, content)
}

func checkPlotFormat(path string) error {
	if !slices.Contains(plot.Formats(), strings.ToLower(filepath.Ext(path))) {
		return fmt.Errorf("%s: a plot's name must end in %s", path, join(plot.Formats(), " or "))
	}
	return nil
}

// checkWritable finds a bad path before the work whose result would be lost. It changes no file.
func checkWritable(paths ...string) error {
	for _, path := range paths {
		if path == "" || path == toStdout {
			continue
		}
		if filepath.Ext(path) == ".go" {
			return fmt.Errorf("%s: refusing to write results over a program; is a file's name missing after a flag?", path)
		}
		_, err := os.Lstat(path)
		isNew := errors.Is(err, fs.ErrNotExist)
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
		if err == nil {
			if err = file.Close(); isNew {
				err = os.Remove(path)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
