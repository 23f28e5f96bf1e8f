package course

import (
	"strings"

	"stride/lessons/reference"
	"stride/server/search"
)

// AnswerWeight puts curated answers first, since they were written for just such questions.
const AnswerWeight = 1.3

func (c *Course) documents() (all []search.Document) {
	add := func(d search.Document) { all = append(all, search.Prepare(d)) }
	for _, s := range c.Answers {
		var text strings.Builder
		for _, passage := range s.Passages {
			text.WriteString(passage.Title + " " + passage.Text)
		}
		add(search.Document{Kind: "Answer", Title: s.Title, URL: s.Page, Page: s.Page, Text: text.String(), Weight: AnswerWeight})
	}
	for _, s := range c.Sheets {
		if s.Exercise != nil {
			add(search.Document{Kind: "Exercise", Title: s.Title, URL: s.Page, Page: s.Page, Text: s.Exercise.Statement, Weight: 0.8})
			continue
		}
		for _, passage := range s.Passages {
			d := search.Document{Kind: "Lesson", Title: s.Title, URL: s.Page, Page: s.Page, Text: passage.Text, Weight: 1}
			if passage.ID != "" {
				d.Kind, d.Title, d.URL = "Lesson · "+s.Title, passage.Title, s.Page+"#"+passage.ID
			}
			add(d)
		}
	}
	for _, p := range reference.Packages() {
		for _, symbol := range p.Symbols {
			d := search.Document{
				Kind: "API", Title: strings.TrimSuffix(p.Name+"."+symbol.Name, "."), URL: "api/" + p.Name + "#" + symbol.Name,
				Text: symbol.Text + strings.Join(symbol.Others, " "), Weight: 0.9,
			}
			if symbol.Member {
				d.Weight = 0.6 // the same method is there for each rank of View
			}
			add(d)
		}
	}
	return all
}
