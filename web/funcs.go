package web

import (
	"fmt"
	"html/template"
	"math"
	"strconv"
	"time"

	"stride/lessons"
	"stride/runtime/protocol"
)

// FieldTime is how a form's field writes a date and a time.
const FieldTime = "2006-01-02T15:04"

func pageFuncs() template.FuncMap {
	return template.FuncMap{
		"markdown": lessons.Render,
		"line":     lessons.RenderLine,
		"note":     lessons.RenderNote,
		"post":     lessons.RenderPost,
		"tools":    protocol.Tools,
		"number":   Number,
		"count":    count,
		"when":     when,
		"field":    field,
		"csvURL":   func(data []byte) template.URL { return dataURL("text/csv", data) },
	}
}

// Number writes a mark with no more decimals than it needs, and two at most.
func Number(n float64) string { return strconv.FormatFloat(math.Round(n*100)/100, 'f', -1, 64) }

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// when gives a time in UTC, which site.js turns into the reader's own zone.
func when(t time.Time) template.HTML {
	return template.HTML(t.UTC().Format(`<time datetime="2006-01-02T15:04:05Z">Mon 2 Jan 2006, 15:04 UTC</time>`))
}

func field(t time.Time, zone *time.Location) string {
	if t.IsZero() {
		return ""
	}
	return t.In(zone).Format(FieldTime)
}
