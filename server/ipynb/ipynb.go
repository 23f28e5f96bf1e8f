// Package ipynb moves notebooks in and out of Stride, as Jupyter's nbformat 4.5 or as Go.
//
// Import takes only text and code. Outputs in a file are dropped: they could
// hold any HTML, and Stride shows only figures whose origin it knows.
package ipynb

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Notebook is a title and cells.
type Notebook struct {
	Title string
	Cells []Cell
}

// Cell is Go, or Markdown if Prose is set.
type Cell struct {
	Prose   bool
	Source  string
	Outputs []Output
}

// Output is printed text, a value with the forms in which it can be shown, or a failure.
type Output struct {
	Printed string
	Stderr  bool
	// Value has a text for each media type.
	Value map[string]string
	// Verdict names a failure, and Diagnostics tell of it.
	Verdict     string
	Diagnostics []string
}

type object = map[string]any

// JSON returns the notebook as an .ipynb file.
func (n Notebook) JSON() ([]byte, error) {
	cells := []object{}
	for i, cell := range n.Cells {
		encoded := object{"id": fmt.Sprint("cell-", i+1), "cell_type": "markdown", "metadata": object{}, "source": cell.Source}
		if !cell.Prose {
			outputs := []object{}
			for _, output := range cell.Outputs {
				outputs = append(outputs, output.encode())
			}
			encoded["cell_type"], encoded["outputs"], encoded["execution_count"] = "code", outputs, nil
		}
		cells = append(cells, encoded)
	}
	return json.MarshalIndent(object{
		"nbformat": 4, "nbformat_minor": 5, "cells": cells,
		"metadata": object{
			"title":         n.Title,
			"kernelspec":    object{"name": "stride", "display_name": "Go (Stride)", "language": "go"},
			"language_info": object{"name": "go", "file_extension": ".go"},
		},
	}, "", " ")
}

func (o Output) encode() object {
	switch {
	case o.Value != nil:
		return object{"output_type": "display_data", "data": o.Value, "metadata": object{}}
	case o.Verdict != "":
		return object{"output_type": "error", "ename": o.Verdict, "evalue": strings.Join(o.Diagnostics, "\n"), "traceback": append([]string{}, o.Diagnostics...)}
	case o.Stderr:
		return object{"output_type": "stream", "name": "stderr", "text": o.Printed}
	}
	return object{"output_type": "stream", "name": "stdout", "text": o.Printed}
}

// Read takes a .go file, and any other for an .ipynb. Its errors are worded for the person who chose it.
func Read(name string, data []byte) (Notebook, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	switch {
	case err != nil || !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0:
		return Notebook{}, errors.New("the file is not UTF-8 text; save it as UTF-8")
	case len(bytes.TrimSpace(data)) == 0:
		return Notebook{}, errors.New("the file is empty")
	case !strings.EqualFold(path.Ext(name), ".go"):
		return readJSON(data)
	}
	return readGo(plainLines(string(data))), nil
}

func plainLines(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
}

// multiline is a string, or a list of its lines.
type multiline string

func (m *multiline) UnmarshalJSON(data []byte) error {
	var lines []string
	if json.Unmarshal(data, &lines) != nil {
		return json.Unmarshal(data, (*string)(m))
	}
	*m = multiline(strings.Join(lines, ""))
	return nil
}

func readJSON(data []byte) (n Notebook, err error) {
	var file struct {
		Format   int `json:"nbformat"`
		Metadata struct {
			Title      string
			Kernelspec struct{ Language string }
		}
		Cells []struct {
			Type   string `json:"cell_type"`
			Source multiline
		}
	}
	if err := json.Unmarshal(data, &file); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return n, fmt.Errorf("the file is not named .go, and as a notebook it is damaged on line %d: %w", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
		}
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
			return n, fmt.Errorf("the notebook is damaged: %s cannot be a %s", wrong.Field, wrong.Value)
		}
		return n, errors.New("the file is neither a notebook nor named .go")
	}
	if file.Format != 4 {
		return n, errors.New("the file is not a notebook of nbformat 4; open it in Jupyter and save it again")
	}
	if language := file.Metadata.Kernelspec.Language; language != "" && !strings.EqualFold(language, "go") {
		return n, fmt.Errorf("the notebook is in %.40s, and Stride runs Go", language)
	}
	n.Title = file.Metadata.Title
	for _, cell := range file.Cells {
		n.Cells = append(n.Cells, Cell{Prose: cell.Type != "code", Source: plainLines(string(cell.Source))})
	}
	return n, nil
}
