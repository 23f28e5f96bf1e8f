package web

import (
	"html/template"
	"strconv"
	"strings"

	"stride/server/store"
)

// Gradebook is every student's standing in every exercise.
type Gradebook struct {
	Frame
	Students []store.Member
	Columns  []Column
	Backlog  store.Backlog
}

// Column is one exercise of the gradebook.
type Column struct {
	Link
	Page, Name string
	MaxScore   int
	Standings  map[store.UserID]store.Standing
}

// Total adds up a student's marks.
func (g Gradebook) Total(student store.UserID) (total float64) {
	for _, column := range g.Columns {
		total += column.Standings[student].Score
	}
	return total
}

// MaxScore is the most that Total can be.
func (g Gradebook) MaxScore() (total int) {
	for _, column := range g.Columns {
		total += column.MaxScore
	}
	return total
}

// Mean is over the students who have a mark in a column.
func (g Gradebook) Mean(column Column) string {
	var sum, marked float64
	for _, student := range g.Students {
		if standing := column.Standings[student.UserID]; standing.Marked {
			sum, marked = sum+standing.Score, marked+1
		}
	}
	if marked == 0 {
		return ""
	}
	return strconv.FormatFloat(sum/marked, 'f', 1, 64)
}

// remarks calls note with the word and the sign for each thing that is special about a standing.
func remarks(s store.Standing, note func(word, sign string)) {
	if s.Late {
		note("late", "L")
	}
	if s.Overridden {
		note("overridden", "O")
	}
	if s.Comments {
		note("has a comment", "C")
	}
	if s.Pending {
		note("being marked", "M")
	}
}

// Remarks words what is special about a standing.
func Remarks(s store.Standing) string {
	var words []string
	remarks(s, func(word, _ string) { words = append(words, word) })
	return strings.Join(words, ", ")
}

// Cells writes a student's row by hand, since a template takes too long over tens of thousands of cells.
// Nothing that a user typed goes into it.
func (g Gradebook) Cells(student store.UserID) template.HTML {
	var row strings.Builder
	for _, column := range g.Columns {
		switch standing := column.Standings[student]; {
		case !standing.Marked && !standing.Pending && !standing.Comments:
			row.WriteString(`<td></td>`)
		default:
			if standing.Score < float64(column.MaxScore) {
				row.WriteString(`<td>`)
			} else {
				row.WriteString(`<td class="full">`)
			}
			if standing.Marked {
				row.WriteString(Number(standing.Score))
			}
			remarks(standing, func(word, sign string) { row.WriteString(`<abbr title="` + word + `">` + sign + `</abbr>`) })
			row.WriteString(`</td>`)
		}
	}
	return template.HTML(row.String())
}
