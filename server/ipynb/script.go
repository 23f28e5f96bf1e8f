package ipynb

import "strings"

// A .go file parts its cells with the comments that Jupytext and several editors know.
const (
	codeMarker  = "// %%"
	proseMarker = codeMarker + " [markdown]"
)

// isMarker also says yes to a marker that has been escaped with more percent signs.
func isMarker(line string) bool { return strings.HasPrefix(line, codeMarker) }

// Go returns the cells as one text, with prose in comments. A notebook of one whole program gives that program.
func (n Notebook) Go() []byte {
	var text strings.Builder
	for i, cell := range n.Cells {
		if i > 0 {
			text.WriteString("\n")
		}
		if cell.Prose {
			text.WriteString(proseMarker + "\n")
		} else if len(n.Cells) > 1 {
			text.WriteString(codeMarker + "\n")
		}
		for line := range strings.SplitSeq(strings.TrimRight(cell.Source, "\n"), "\n") {
			if cell.Prose {
				line = strings.TrimSuffix("// "+line, " ") + line[len(strings.TrimSuffix(line, " ")):]
			}
			if isMarker(line) {
				line = codeMarker + "%" + line[len(codeMarker):]
			}
			text.WriteString(line + "\n")
		}
	}
	return []byte(text.String())
}

func readGo(text string) (n Notebook) {
	var cell Cell
	var lines []string
	flush := func() {
		if cell.Source = strings.Trim(strings.Join(lines, "\n"), "\n"); cell.Source != "" {
			n.Cells = append(n.Cells, cell)
		}
	}
	for line := range strings.SplitSeq(text, "\n") {
		if rest, escaped := strings.CutPrefix(line, codeMarker+"%"); escaped {
			line = codeMarker + rest
		} else if isMarker(line) {
			flush()
			cell, lines = Cell{Prose: strings.HasPrefix(line, proseMarker)}, nil
			continue
		}
		if cell.Prose {
			line = strings.TrimPrefix(strings.TrimPrefix(line, "//"), " ")
		}
		lines = append(lines, line)
	}
	flush()
	return n
}
