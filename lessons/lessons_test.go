package lessons

import (
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
)

const header = "+++\ntitle = \"Sums\"\n+++\n"

const sample = header + `Before <script>alert(1)</script>.

## What's ~x~?

![Two
boxes](boxes.svg "A <caption>")

~~~go cell=one
x := 1
~~~

~~~go
listing
~~~

~~~go cell=two fails
x / 0
~~~
`

func loadOne(lesson, qa string) (*Lesson, error) {
	all, err := Load(fstest.MapFS{
		"sums/lesson.md": {Data: []byte(strings.ReplaceAll(lesson, "~", "`"))},
		"sums/qa.md":     {Data: []byte(qa)},
		"sums/boxes.svg": {Data: []byte("<svg/>")},
	})
	if err != nil {
		return nil, err
	}
	return all[0], nil
}

func TestLoad(t *testing.T) {
	lesson, err := loadOne(sample, "## Why?\n\nBecause.\n\nReally.\n")
	if err != nil {
		t.Fatal(err)
	}
	cells := []*Cell{{ID: "one", Number: 1, Source: "x := 1"}, {ID: "two", Number: 2, Source: "x / 0", Aside: true, Fails: true}}
	if !reflect.DeepEqual(lesson.Cells, cells) {
		t.Errorf("cells: %+v", lesson.Cells)
	}
	if want := []Section{{"whats-x", "What’s x?"}}; !reflect.DeepEqual(lesson.Sections, want) {
		t.Errorf("sections: %+v", lesson.Sections)
	}
	if want := []Question{{Section{"why", "Why?"}, "<p>Because.</p>\n<p>Really.</p>\n"}}; !reflect.DeepEqual(lesson.Questions, want) {
		t.Errorf("questions: %+v", lesson.Questions)
	}
	prose := string(lesson.Blocks[0].Prose)
	if strings.Contains(prose, "<script") || !strings.Contains(prose, `alt="Two boxes"><figcaption>A &lt;caption&gt;`) {
		t.Errorf("prose: %s", prose)
	}
	if !strings.Contains(string(lesson.Blocks[1].Prose), "listing") {
		t.Errorf("the listing is missing from %s", lesson.Blocks[1].Prose)
	}
}

func TestWindowsFilesLoadAlike(t *testing.T) {
	clean, _ := loadOne(sample, "")
	windows, err := loadOne("\uFEFF"+strings.ReplaceAll(strings.TrimSpace(sample), "\n", "\r\n"), "")
	if err != nil || !reflect.DeepEqual(clean, windows) {
		t.Errorf("got %+v, %v; want %+v", windows, err, clean)
	}
}

func TestMistakesArePlaced(t *testing.T) {
	for _, c := range []struct{ lesson, qa, want string }{
		{"# Sums", "", "sums/lesson.md:1:1: begin the lesson"},
		{"\xff\xfe+\x00", "", "sums/lesson.md:1:1: the file is not UTF-8"},
		{"+++\n+++\n", "", "sums/lesson.md:1:1: the header needs a title"},
		{"+++\ntitle = 'a'\ntitel = 'b'\n+++\n", "", "sums/lesson.md:3:1: "},
		{"+++\ntitle = Sums\n+++\n", "", "sums/lesson.md:2:9: "},
		{header + "\n~~~go aside\n~~~", "", "sums/lesson.md:5:1: give the cell an id"},
		{header + "~~~go cell=a slow\n~~~", "", `sums/lesson.md:4:1: "slow" is not`},
		{header + "~~~go cell=a\n~~~\n~~~go cell=a\n~~~", "", "sums/lesson.md:6:1: another cell"},
		{header + "- item\n\n  ~~~go cell=a\n  ~~~", "", "sums/lesson.md:6:1: a cell belongs"},
		{header + "\n![](gone.svg)", "", "sums/lesson.md:5:1: reading a figure"},
		{header + "![](../../outside.svg)", "", "sums/lesson.md:4:1: reading a figure"},
		{header + "See ![](boxes.svg)", "", "sums/lesson.md:4:1: give a figure a paragraph"},
		{header, "\nAn answer.", "sums/qa.md:2:1: begin with a question"},
	} {
		if _, err := loadOne(c.lesson, c.qa); err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %s", c.lesson, err, c.want)
		}
	}
}
