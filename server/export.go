package server

import (
	"cmp"
	"strings"

	"stride/grader/plot"
	"stride/lessons"
	"stride/runtime/protocol"
	"stride/server/ipynb"
	"stride/server/notebook"
)

// asNotebook gives the reader's own version of a sheet. An output goes with its cell only if it came from that very text.
func (s *Server) asNotebook(r *request) (sheet, ipynb.Notebook, error) {
	sheet, err := r.sheet()
	if err != nil {
		return sheet, ipynb.Notebook{}, err
	}
	work, err := s.work(r, sheet)
	file := ipynb.Notebook{Title: sheet.Title}
	addCell := func(cell *lessons.Cell) {
		run, runErr := work.currentRun(cell)
		err = cmp.Or(err, runErr)
		file.Cells = append(file.Cells, ipynb.Cell{Prose: sheet.prose(cell), Source: work.draft(cell).Source, Outputs: outputsOf(run)})
	}
	if sheet.Blocks == nil {
		for _, cell := range sheet.Cells {
			addCell(cell)
		}
	}
	for _, block := range sheet.Blocks {
		if block.Cell != nil {
			addCell(block.Cell)
		}
		switch last := len(file.Cells) - 1; {
		case block.Markdown == "":
		case last >= 0 && file.Cells[last].Prose:
			file.Cells[last].Source += "\n\n" + block.Markdown
		default:
			file.Cells = append(file.Cells, ipynb.Cell{Prose: true, Source: block.Markdown})
		}
	}
	return sheet, file, err
}

func outputsOf(run *notebook.Transcript) (outputs []ipynb.Output) {
	if run == nil {
		return nil
	}
	for _, piece := range run.Pieces {
		output := ipynb.Output{Printed: cmp.Or(piece.Text, piece.Remark+"\n"), Stderr: piece.Stderr}
		if piece.Display != nil {
			output.Value = map[string]string{"text/plain": piece.Display.Text}
			if chart := piece.Display.Chart; chart != nil {
				// The text stands in for a chart that cannot be drawn.
				if svg, _, err := plot.SVG(*chart, plot.Size{Width: 500, Height: 270}); err == nil {
					output.Value["image/svg+xml"] = string(svg)
					outputs = append(outputs, ipynb.Output{Printed: chart.Title + ". " + chart.Origin + "\n"})
				}
			}
		}
		outputs = append(outputs, output)
	}
	if run.Result.Verdict != protocol.OK {
		failure := ipynb.Output{Verdict: string(cmp.Or(run.Result.Verdict, protocol.Internal))}
		for _, diagnostic := range run.Result.Diagnostics {
			failure.Diagnostics = append(failure.Diagnostics, diagnostic.String())
		}
		outputs = append(outputs, failure)
	}
	return outputs
}

func (s *Server) exportSheet(r *request) error {
	sheet, file, err := s.asNotebook(r)
	if err != nil {
		return err
	}
	name := strings.NewReplacer("/", "-", `\`, "-").Replace(sheet.Title)
	if sheet.Exercise != nil {
		name = sheet.Exercise.Name
	}
	switch r.Query("as") {
	case "go":
		return r.download(name+".go", "text/plain; charset=utf-8", file.Go())
	case "ipynb":
		encoded, err := file.JSON()
		if err != nil {
			return err
		}
		return r.download(name+".ipynb", "application/x-ipynb+json", encoded)
	}
	return invalid("Ask for as=ipynb or as=go.")
}

func (s *Server) copySheet(r *request) error {
	_, file, err := s.asNotebook(r)
	if err != nil {
		return err
	}
	return s.keep(r, file)
}
