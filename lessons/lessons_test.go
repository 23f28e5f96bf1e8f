package lessons

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"stride/internal/need"
	"stride/runtime/protocol"
	"stride/runtime/runner"
	"stride/sandbox"
)

func TestMain(m *testing.M) {
	sandbox.ServeIfChild(runner.Serve)
	os.Exit(m.Run())
}

const header = "+++\ntitle = \"Sums\"\n+++\n"

const sample = header + `A View<double*> costs $5 or $10, and <script>alert(1)</script> is text.

## What's ~x~?

![Two
boxes](boxes.svg "A <caption>")

~~~go cell=one space=sim lanes=64 param=n=4
x := 1
~~~

~~~cpp kokkos
int x = 1;
~~~

See [here](#whats-x), [why](answer:why) and [For](api:par.For), where $x_i$ is
$$
a^2
$$

---

~~~quiz id=pick
Which?

- [x] This
  > Since.
- [ ] That
~~~

~~~go cell=two gpu
x
~~~

~~~recorded A card
1
~~~
`

// load reads one lesson, in which ~ stands for a backtick. More files come in pairs of name and text.
func load(lesson string, more ...string) (*Course, string) {
	files := fstest.MapFS{"sums/boxes.svg": {Data: []byte("<svg/>")}}
	for more = append(more, "sums/lesson.md", lesson); len(more) > 0; more = more[2:] {
		files[more[0]] = &fstest.MapFile{Data: []byte(strings.ReplaceAll(more[1], "~", "`"))}
	}
	course, mistakes := Check(files, []string{"yax"})
	if mistakes == nil {
		return course, ""
	}
	return course, fmt.Sprint(mistakes)
}

const qa = "## Why? {findings=\"race panicked\"}\n\nBecause.\n\n~~~go cell=one\n1\n~~~\n"

func TestCheck(t *testing.T) {
	course, mistakes := load(sample, "sums/qa.md", qa)
	if mistakes != "" {
		t.Fatal(mistakes)
	}
	lesson := course.Lessons[0]
	cells := []*Cell{
		{ID: "one", Number: 1, Line: 11, Source: "x := 1", Space: protocol.Sim, WarpLanes: 64, Params: protocol.Params{"n": "4"}},
		{ID: "two", Number: 2, Line: 34, Source: "x", Aside: true, GPU: true, Recording: &Recording{"A card", "1"}},
	}
	if !reflect.DeepEqual(lesson.Cells, cells) {
		t.Errorf("cells: %+v %+v", lesson.Cells[0], lesson.Cells[1])
	}
	var page strings.Builder
	for _, block := range lesson.Blocks {
		fmt.Fprintf(&page, "(%d %s)%s%s", block.Slide, block.Heading, block.Prose, block.Kokkos)
	}
	entry, quiz := lesson.Entries[0], lesson.Quizzes[0]
	fmt.Fprint(&page, lesson.Sections, lesson.Kokkos, entry.ID, entry.Findings, len(entry.Cells), quiz.Question, quiz.Options[0].Why)
	for _, want := range []string{
		"View&lt;double*&gt; costs $5 or $10, and &lt;script&gt;", `alt="Two boxes"><figcaption>A &lt;caption&gt;`,
		`(2 What’s x?)<pre tabindex="0"><code class="language-cpp">`, `href="../answers/why"`, `href="../api/par#For"`,
		"<msub><mi>x</mi>", `<math display="block">`, "(4 What’s x?)(5 What’s x?)",
		"[{whats-x What’s x?}] [{15 int x = 1;}]why[race panicked] 1<p>Which?</p>\n<p>Since.</p>",
	} {
		if !strings.Contains(page.String(), want) {
			t.Errorf("no %s in %s", want, &page)
		}
	}
}

func TestAnAnswerKeepsItsMeaningWhenOptionsMove(t *testing.T) {
	quiz := func(options string) *Quiz {
		course, _ := load(header + "~~~quiz id=q\nWhich?\n\n" + options + "~~~")
		return course.Lessons[0].Quizzes[0]
	}
	before, after := quiz("- [x] a\n- [ ] b\n"), quiz("- [ ] c\n- [ ] b\n- [x] a\n")
	if !after.Solved(before.RightKeys()) || after.Solved([]string{before.Options[1].Key}) || after.Solved(nil) {
		t.Errorf("%+v became %+v", before, after)
	}
}

func TestANoteCannotGrowOutOfBounds(t *testing.T) {
	many := strings.Repeat
	for _, note := range []string{
		many("|a", 2000) + "\n" + many("|-", 2000) + many("\na", 2000), "[a]: " + many("x", 16000) + "\n\n" + many("[a] ", 250),
		many(">", 30000), many("- ", 15000) + "a",
	} {
		if html, err := RenderNote(note); err != nil || len(html) > 5*len(note) {
			t.Errorf("%.20q… gave %d bytes, %v", note, len(html), err)
		}
	}
}

func TestWindowsFilesLoadAlike(t *testing.T) {
	clean, _ := load(sample, "sums/qa.md", qa)
	windows, mistakes := load("\uFEFF"+strings.ReplaceAll(strings.TrimSpace(sample), "\n", "\r\n"), "sums/qa.md", qa)
	if mistakes != "" || !reflect.DeepEqual(clean, windows) {
		t.Errorf("got %+v, %v; want %+v", windows, mistakes, clean)
	}
}

func TestMistakesArePlaced(t *testing.T) {
	for _, c := range []struct{ lesson, want string }{
		{"# Sums", "1:1: begin the lesson"},
		{"+\x00+\x00", "1:1: the file is not UTF-8"},
		{"+++\n+++\n", "1:1: the header needs a title"},
		{"+++\ntitle = 'a'\ntitel = 'b'\n+++\n", "3:1: unknown key titel"},
		{"+++\ntitle = Sums\n+++\n", "2:9: "},
		{"+++\ntitle = 'a'\nexercises = [\n'gone']\n+++\n", `4:1: the course has no exercise "gone"`},
		{"+++\ntitle = 'a'\naims = ['$x^$']\n+++\n", "3:1: in a formula"},
		{header + "\n~~~go aside\n~~~", "5:1: give it an id"},
		{header + "~~~go cell=a slow\n~~~", `4:1: slow: "slow" is not`},
		{header + "~~~go cell=a space=gpu\n~~~", `4:1: space=gpu: "gpu" is not`},
		{header + "~~~go cell=a\n~~~\n~~~go cell=a\n~~~", "6:1: another cell"},
		{header + "- item\n\n  ~~~go cell=a\n  ~~~", "6:1: a cell block belongs"},
		{header + "\n![a](gone.svg)", "5:1: reading a figure"},
		{header + "![a](../../outside.svg)", "4:1: reading a figure"},
		{header + "![](boxes.svg)", "4:1: describe the figure"},
		{header + "See ![a](boxes.svg)", "4:1: give a figure a paragraph"},
		{header + "One\ntwo $\\oops$", `5:1: in a formula: \oops`},
		{header + "One\n[a](lesson:sums#gone)", `5:1: the course has no lesson "sums#gone"`},
		{header + "[a](api:par.Nothing)", "4:1: the library has no par.Nothing"},
		{header + "[a](other.md)", "4:1: the link"},
		{header + "Text\n\n~~~cpp kokkos\n~~~", "6:1: put a kokkos block right after"},
		{header + "~~~quiz id=q\nWhich?\n\n- [ ] a\n- [ ] b\n~~~", "4:1: a quiz is a question"},
		{header + "~~~quiz id=q\nWhich?\n\n- [x] a\n- b\n~~~", "8:1: begin an option"},
	} {
		if _, mistakes := load(c.lesson); !strings.HasPrefix(mistakes, "[sums/lesson.md:"+c.want) {
			t.Errorf("%q: got %s, want %s", c.lesson, mistakes, c.want)
		}
	}
	for _, c := range []struct{ file, text, want string }{
		{"sums/qa.md", "\nAn answer.", "2:1: begin with a question"},
		{"sums/qa.md", "## A {#a}\n## B {#a}", "2:1: give the question an id of its own"},
		{"sums/qa.md", `## A {findings="rase"}`, `1:1: the finding "rase"`},
		{"course.toml", "[[module]]\nlessons = ['gone']", `2:1: the course has no lesson "gone"`},
		{"course.toml", "[[module]]\nlessons = ['sums', 'sums']", `2:1: the lesson "sums" is listed twice`},
		{"course.toml", "[[track]]\nname = 'a b'", "2:1: give each track"},
	} {
		if _, mistakes := load(header, c.file, c.text); !strings.HasPrefix(mistakes, "["+c.file+":"+c.want) {
			t.Errorf("%q: got %s, want %s", c.text, mistakes, c.want)
		}
	}
}

func TestRunCellsHoldsCellsToTheirWords(t *testing.T) {
	box, err := sandbox.New(sandbox.Config{Compiler: "none"})
	need.NoError(t, err)
	cases := []struct{ words, source, want string }{
		{"", "x := 1", "<nil>"},
		{"aside", "y := x", "<nil>"},
		{"aside", "x + y", "sums/lesson.md:11:5: running the cell c2: undefined: y"},
		{"fails", "x", "meant to fail, and did not"},
		{"fails=panicked", "panic(x)", "<nil>"},
		{"fails=race", "panic(x)", "meant to fail with race, and gave [panicked]"},
		{"alone", "x", "undefined: x"},
		{"space=hip", "x", "<nil>"},
		{"space=hip", "z", "undefined: z"},
	}
	lesson := header
	for i, c := range cases {
		lesson += fmt.Sprintf("~~~go cell=c%d %s\n%s\n~~~\n", i, c.words, c.source)
	}
	course, _ := load(lesson)
	for i, outcome := range RunCells(t.Context(), box, sandbox.DefaultLimits(), course.Lessons[0]) {
		skips := outcome.Cell.GPU && box.Offers(protocol.HIP) != nil && outcome.Err == nil
		if !strings.Contains(fmt.Sprint(outcome.Err), cases[i].want) || skips != (outcome.Skipped != "") {
			t.Errorf("%+v: got %+v", cases[i], outcome)
		}
	}
}
