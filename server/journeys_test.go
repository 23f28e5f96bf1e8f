package server

import (
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"stride/runtime/protocol"
	"stride/server/store"
)

func (b *tab) handIn(action, source, mark string) {
	b.t.Helper()
	b.write("answer", source)
	b.click("[data-action=" + action + "]")
	b.see(".attempt[open] .mark", mark)
}

func TestBrowserStudentJourney(t *testing.T) {
	s := startBundledSite(t)
	s.needCompiler()
	s.post(classURL1+"/members", "name", "Student 1", "login", "s1@example.edu", "role", "student")
	s.setTerms(termsURL, "deadline", "2099-03-06T12:00", "attempts", "3", "late-days", "2", "late-percent", "10")
	b := startBrowser(t, s)
	_, err := chromedp.Call(b.ctx, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: "Asia/Tokyo"})
	check(t, err)
	b.visit(match(t, `(/invitations/\w+)`, s.expect(http.StatusOK, "POST", classURL1+"/invitations", nil)))
	b.fill("[name=password]", password)
	b.follow("main button")

	b.link("Views and spaces")
	studyLesson(b)
	b.link("Show as slides")
	b.do(chromedp.KeyEvent(kb.ArrowRight), chromedp.KeyEvent(kb.ArrowRight), chromedp.KeyEvent(kb.ArrowRight), chromedp.KeyEvent(kb.ArrowLeft))
	b.see("#slide-number", "3 of")
	b.press("go-basics", "run")
	b.see(in("go-basics", ".printed"), "30")
	b.audit("slides")
	b.link("Back to the text")

	b.link("The inner product yᵀAx")
	b.see(".terms time", "9:00 PM GMT+9")
	b.click(".hint summary")
	b.see(".hint + .hint summary", "Hint 2")
	b.handIn("check", s.wrongAnswer("forgets_y.go"), "0 / 90")
	b.see("#attempts", "0 of 3 attempts used")
	b.handIn("submit", s.solution(), "90 / 90 and 10 hidden")
	b.handIn("submit", s.wrongAnswer("host_loop.go"), "45 / 90")
	b.see(in("answer", ".cm-lintRange-error"), "")
	b.see("#attempts h2", "90 / 90, and 10 still hidden")
	b.audit("exercise")
	b.press("answer", "history")
	b.see("#history code", "row := 0.0")
	b.audit("history")
	b.click("#history [data-action=restore]")
	b.see(in("answer", editor), "*update += y.At(j) * row")

	keepNotebook(b)
	b.fill(".finder input", "which layout is faster")
	b.eval(`(delete document.body.dataset.ready, document.querySelector(".finder").submit())`)
	b.see("body[data-ready] .hit", "The experiment")
	b.audit("search")
	b.link("Contents")
	b.see(".lesson-line", "90 / 90")
	b.audit("outline")
	b.click(".account summary")
	b.follow("[action='/sign-out'] button")
	b.audit("sign-in")
	b.fill("[name=login]", "S1@example.edu", "[name=password]", password)
	b.follow("main button")
	b.see(".lesson-line progress", "")
}

// studyLesson answers a quiz, draws a plot, meets a finding and asks about it.
func studyLesson(b *tab) {
	const quiz = `[id="quiz.which-changes"] `
	b.click(quiz + "label input")
	b.click(quiz + "button")
	b.see(quiz+".why.failed", "copied the handle")
	b.click(quiz + ".why + label input")
	b.click(quiz + "button")
	b.see(quiz+".outcome", "That is the answer")

	// This needs cells above it, which have not run.
	b.press("plot", "run")
	b.see(in("plot", ".origin"), "Measured")
	b.see(in("plot", ".peak"), "in Views")
	b.see(in("first-view", "table"), "23")

	b.press("forgotten-copy", "run")
	b.see(in("forgotten-copy", ".failure"), "DeepCopy")
	b.see(in("forgotten-copy", ".cm-lintRange-error"), "")
	b.audit("lesson")
	b.link("Why does my kernel not see what I wrote to the mirror?")
	b.press("there-and-back", "run")
	b.see(in("there-and-back", ".value"), "40")
	b.visit(lessonURL)
	b.see(quiz+".outcome", "That is the answer")

	b.follow(in("forgotten-copy", "[data-action=ask]"))
	b.see(".attached .failure", "DeepCopy")
	b.fill("[name=question]", "Which way does the copy go?")
	b.audit("ask")
	b.follow("main .primary")
	b.see("h1", "Which way")
	b.visit(lessonURL)
}

func keepNotebook(b *tab) {
	b.link("Notebooks")
	b.choose("[name=file]", "Trials.go", "// %%\nbase := 20\n// %%\nbase + 1")
	b.audit("notebooks")
	b.follow("[action$=import] button")
	b.write("1", "base := 41")
	b.follow("[value='text 0']")
	b.write("3", "Half of *it* is $\\frac{x}{2}$.")
	b.press("3", "run")
	b.see(in("3", ".typeset mfrac"), "")
	b.press("2", "run")
	b.see(in("2", ".value"), "42")
	b.follow("[value='remove 1']")
	b.click(".orphans summary")
	b.follow("[value='restore 1']")
	b.follow("[value='down 3']")
	b.see(in("1", editor), "base := 41")
	b.audit("notebook")
}

func TestBrowserInstructorJourney(t *testing.T) {
	s := startBundledSite(t, withOwnYax(t))
	b := startBrowser(t, s).administer()
	b.visit("/account")
	b.fill("[name=name]", "Instructor", "[name=login]", "instructor@example.edu", "[name=password]", password)
	b.follow("main button")
	b.visit("/people")
	b.audit("people")
	b.visit("/classes")
	b.fill("[name=name]", "Parallel programming, spring", "[name=time-zone]", "Europe/Oslo")
	b.audit("classes")
	b.follow("main .primary")

	const class = "/classes/2"
	b.choose("[name=file]", "roster.csv", "Name;E-mail;Section\nStudent 1;s1@example.edu;A\nStudent 2;s2@example.edu;B\nStudent 3;s3 at example;B")
	b.follow("[action$=preview] button")
	b.see(".failure", "Row 4")
	b.audit("roster-preview")
	b.follow("main .primary")
	b.audit("roster")
	b.follow("[action$=invitations] button")
	b.see(".invitation", "/invitations/")

	b.link("Schedule")
	b.follow("[href$='schedule/exercises/yax']")
	b.offline.Store(true)
	b.fill("#terms [name=deadline]", "2020-01-10T17:00", "[name=release]", "2021-01-01T00:00")
	b.click("#terms .primary")
	b.see(".refusal", "after the release")
	b.offline.Store(false)
	b.fill("[name=release]", "")
	b.follow("#terms .primary")
	b.audit("schedule")

	stuck, late := s.as("s1@example.edu"), s.as("s2@example.edu")
	late.submit(class+"/exercises/yax", s.solution())
	cell := class + "/lessons/views-and-spaces/cells/forgotten-copy"
	for range stuckAfter {
		stuck.run(protocol.Flawed, cell, s.original("forgotten-copy")+" // tried")
	}
	stuck.post(class+"/questions", "question", "Why is the total 0?", "audience", "staff", "page", "lessons/views-and-spaces")
	b.link("Live")
	b.see(".stuck", "Student 1")
	b.see(".commonest", "unfilled-mirror")
	b.audit("live")
	answerAndPromote(b)
	contains(t, stuck.run(protocol.Flawed, cell, s.original("forgotten-copy")).html, "Why is the total 0?")

	b.visit(class + "/workers")
	b.see("table.workers", "threads")
	b.audit("workers")

	b.visit(class + "/schedule/exercises/yax")
	b.fill("#extend [name=student]", late.id, "#extend [name=deadline]", "2099-01-01T00:00")
	b.follow("#extend button")
	b.audit("terms")
	s.reviseYax("solution.go", strings.Replace(s.solution(), "*update += ", "*update += 2 * ", 1))
	b.follow("#regrade button")
	b.see(".shifts", "Student 2")
	b.audit("regrade")
	b.follow("[value=apply]")
	b.see(".gradebook .full", "100")
	b.follow(".gradebook .full")
	b.fill("[name=override]", "95", "[name=reason]", "Shared code", "[name=comment]", "Please come and talk.")
	b.follow("#review .primary")
	b.audit("review")
	b.link("Gradebook")
	b.see(".gradebook tbody", "95")
	b.audit("gradebook")
	b.click("main .menu summary")
	b.choose("[name=file]", "moodle.csv", "First name,Surname,Email address,Assignment: yax (Real)\nStudent,2,s2@example.edu,-\n")
	b.follow("[action$=preview] button")
	b.see("main", "a student for 1 row")
	b.audit("fill")
	b.link("Log")
	b.see("table", "Shared code")
}

func answerAndPromote(b *tab) {
	b.link("waiting for an answer")
	b.audit("questions")
	b.link("Why is the total 0?")
	b.fill("[name=reply]", "The kernel reads the View, and you filled its mirror. Call `par.DeepCopy(heights, staging)` in between.")
	b.follow("main .primary")
	b.audit("thread")
	b.link("Promote to the curated set")
	b.fill("[name=finding]", "unfilled-mirror")
	b.follow("main .primary")
	b.see("main code", "par.DeepCopy")
}

func TestBrowserGuestJourney(t *testing.T) {
	s := startBundledSite(t)
	live := s.post("/classes", "kind", "workshop", "name", "GPU day", "time-zone", "UTC")
	guest, trainer := startBrowser(t, s), startSecondBrowser(t, s).become(s.client)
	trainer.visit(live)
	guest.visit(strings.TrimPrefix(trainer.eval(`document.querySelector(".join-link").innerText`), s.base))
	guest.audit("join")
	guest.fill("[name=nickname]", "Guest 1")
	guest.follow("main button")
	guest.link("The inner product yᵀAx")
	guest.fill("#space", "sim")
	guest.press("answer", "run")
	guest.see(".facts", "sim")
	guest.handIn("submit", s.wrongAnswer("host_loop.go"), "55 / 100")
	lacks(t, guest.eval(`document.body.innerText`), "See a solution")

	trainer.visit(live)
	trainer.see(".commonest", "No loop on the host")
	trainer.follow("[action$='yax/solution'] button")
	trainer.audit("workshop")
	guest.do(chromedp.Reload())
	guest.see("body[data-ready]", "")
	guest.link("See a solution")
	guest.see("main code", "par.Reduce")
	guest.audit("solution")
}

func TestBrowserAuthorJourney(t *testing.T) {
	const file, header, address = "lessons/mine/lesson.md", "+++\ntitle = 'Mine'\n+++\n", classURL1 + "/lessons/mine"
	const kept, dropped = "~~~go cell=kept\nbase := 1\n~~~\n", "~~~go cell=dropped\nbase\n~~~\n"
	s := startBundledSite(t, withCourse(t, map[string]string{file: header + "First words.\n" + kept + dropped}))
	student := s.enrol(classURL1, "Student 1", store.Student)
	student.expect(http.StatusOK, "PUT", address+"/cells/kept/draft", object{"source": "base := 7 // theirs"})
	student.expect(http.StatusOK, "PUT", address+"/cells/dropped/draft", object{"source": "// theirs too"})
	b := startBrowser(t, s).administer()
	b.link("Mine")
	b.write("kept", "base := 20")
	b.press("dropped", "run")
	b.see(in("dropped", ".value"), "20")

	writeFile(t, s.config.CourseDir, file, header+"\nHalf is $\\frak{1}{2}$.\n"+kept+kept)
	b.see(".mistakes", file+`:5:1: in a formula: \frak`)
	b.see(".mistakes", file+":9:1: another cell")
	b.see("body[data-ready] main", "First words")
	b.audit("mistakes")
	lacks(t, student.get(address), "mistake")

	writeFile(t, s.config.CourseDir, file, header+"Half is $\\frac{1}{2}$.\n~~~go cell=new\nstep := 2\n~~~\n"+kept+"~~~go cell=sum\nbase + step\n~~~\n")
	b.see("body[data-ready]:not(:has(.mistakes)) mfrac", "")
	b.press("sum", "run")
	b.see(in("sum", ".value"), "22")
	contains(t, student.get(address), "base := 7 // theirs</textarea>", "no longer has", "// theirs too")
}
