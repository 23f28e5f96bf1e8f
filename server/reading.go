package server

import (
	"slices"

	"stride/lessons"
	"stride/lessons/reference"
	"stride/server/course"
	"stride/server/search"
	"stride/server/store"
	"stride/web"
)

func (s *Server) showOutline(r *request) error {
	progress, err := s.store.Progress(r.ctx, r.user.ID)
	if err != nil {
		return err
	}
	marks, err := s.marks(r, r.user.ID)
	if err != nil {
		return err
	}
	page := web.Outline{Frame: r.frame("contents", r.course.Title), Summary: r.course.Summary}
	listed := map[*course.Sheet]bool{}
	for _, module := range r.course.Modules {
		chapter := web.Chapter{Module: module}
		for _, slug := range module.Lessons {
			lesson := r.course.Sheet(course.LessonPage(slug))
			if !r.sees(lesson) {
				continue
			}
			line := r.lessonLine(lesson, progress)
			for _, exercise := range r.exercisesOf(lesson) {
				line.Exercises, listed[exercise] = append(line.Exercises, marks.line(exercise)), true
			}
			chapter.Lines = append(chapter.Lines, line)
		}
		if chapter.Lines != nil {
			page.Chapters = append(page.Chapters, chapter)
		}
	}
	for _, exercise := range r.exercises() {
		if !listed[exercise] {
			page.Exercises = append(page.Exercises, marks.line(exercise))
		}
	}
	return r.show(page)
}

// exercises lists those that are open to the reader.
func (r *request) exercises() []*course.Sheet {
	return slices.DeleteFunc(slices.Clone(r.course.Sheets), func(sheet *course.Sheet) bool { return sheet.Exercise == nil || !r.sees(sheet) })
}

func (r *request) exercisesOf(lesson *course.Sheet) (sheets []*course.Sheet) {
	for _, name := range lesson.Lesson.Exercises {
		if exercise := r.course.Sheet(course.ExercisePage(name)); r.sees(exercise) {
			sheets = append(sheets, exercise)
		}
	}
	return sheets
}

// lessonLine counts a step for each cell that was run and each quiz that was solved. Cells that need a GPU are not asked of anybody.
func (r *request) lessonLine(sheet *course.Sheet, progress store.Progress) web.LessonLine {
	line := web.LessonLine{Link: r.link(sheet), Lesson: sheet.Lesson, Unreleased: !r.released(sheet)}
	step := func(done bool) {
		if line.Steps++; done {
			line.Done++
		}
	}
	for _, cell := range sheet.Cells {
		if _, ran := progress[r.place(sheet.Page, cell.ID)]; !cell.GPU {
			step(ran)
		}
	}
	for _, quiz := range sheet.Quizzes {
		step(quiz.Solved(progress[r.place(sheet.Page, quiz.ID)]))
	}
	return line
}

func (s *Server) showLesson(r *request) error {
	sheet, err := r.sheet()
	if err != nil {
		return err
	}
	page := web.Lesson{Lesson: sheet.Lesson, Slides: r.Request().URI().QueryArgs().Has("slides"), AskURL: r.askURL(sheet.Page, "")}
	if page.Sheet, err = s.open(r, "contents", sheet); err != nil {
		return err
	}
	marks, err := s.marks(r, r.user.ID)
	if err != nil {
		return err
	}
	for _, exercise := range r.exercisesOf(sheet.Sheet) {
		page.Exercises = append(page.Exercises, marks.line(exercise))
	}
	if page.Answers, err = s.curated(r, sheet.Sheet); err != nil {
		return err
	}
	for _, module := range r.course.Modules {
		if slices.Contains(module.Lessons, sheet.Lesson.Slug) {
			page.Module = module.Title
		}
	}
	open := slices.DeleteFunc(slices.Clone(r.course.Sheets), func(other *course.Sheet) bool { return other.Lesson == nil || !r.sees(other) })
	at := slices.Index(open, sheet.Sheet)
	page.Previous, page.Next = r.links(open[max(at-1, 0):at]...), r.links(open[at+1:min(at+2, len(open))]...)
	return r.show(page)
}

func (s *Server) showAnswer(r *request) error {
	sheet, err := r.sheet()
	if err != nil {
		return err
	}
	page := web.Answer{From: r.link(sheet.Parent), AskURL: r.askURL(sheet.Page, "")}
	if page.Sheet, err = s.open(r, "questions", sheet); err != nil {
		return err
	}
	return r.show(page)
}

func (r *request) quiz(sheet sheet, quiz *lessons.Quiz, chosen []string) web.Quiz {
	return web.Quiz{Quiz: quiz, URL: r.url("%s/quizzes/%s", sheet.Page, quiz.ID), CSRF: r.csrf, Chosen: quiz.Known(chosen)}
}

func (s *Server) quizzes(r *request, sheet sheet) (map[string]web.Quiz, error) {
	if sheet.Quizzes == nil {
		return nil, nil
	}
	progress, err := s.store.Progress(r.ctx, r.user.ID)
	quizzes := map[string]web.Quiz{}
	for _, quiz := range sheet.Quizzes {
		quizzes[quiz.ID] = r.quiz(sheet, quiz, progress[r.place(sheet.Page, quiz.ID)])
	}
	return quizzes, err
}

func (s *Server) answerQuiz(r *request) error {
	sheet, err := r.sheet()
	if err != nil {
		return err
	}
	quiz := sheet.Quiz(r.Params("quiz"))
	if quiz == nil {
		return notFound()
	}
	var chosen []string
	for _, key := range r.Request().PostArgs().PeekMulti("choice") {
		chosen = append(chosen, string(key))
	}
	view := r.quiz(sheet, quiz, chosen)
	if view.Chosen == nil {
		return invalid("Choose an answer first.")
	}
	if err := s.store.AnswerQuiz(r.ctx, r.place(sheet.Page, quiz.ID), view.Chosen); err != nil {
		return err
	} else if r.Get("X-Stride-Form") == "" {
		return r.done(r.url("%s#quiz.%s", sheet.Page, quiz.ID), "")
	}
	return r.show(view)
}

func (s *Server) showReference(r *request) error {
	all := reference.Packages()
	at := slices.IndexFunc(all, func(p reference.Package) bool { return p.Name == r.Params("package") })
	if at < 0 {
		return notFound()
	}
	return r.show(web.Reference{Frame: r.frame("api", "Package "+all[at].Name), Package: all[at], All: all})
}

const mostHits = 30

func (s *Server) search(r *request) error {
	f := r.form()
	page := web.Search{Frame: r.frame("", "Search"), Query: f.line("q")}
	if f.err != nil {
		return invalid("Search for a few words, of %d characters at most.", maxLine)
	}
	open := map[string]bool{"": true}
	for _, sheet := range slices.Concat(r.course.Sheets, r.course.Answers) {
		open[sheet.Page] = r.sees(sheet)
	}
	documents := slices.DeleteFunc(slices.Clone(r.course.Documents()), func(d search.Document) bool { return !open[d.Page] })
	entries, err := s.entries(r)
	if err != nil {
		return err
	}
	for _, e := range entries {
		documents = append(documents, search.Prepare(search.Document{
			Kind: "Answer", Title: e.Title, URL: entryPage(e), Text: e.Body, Weight: course.AnswerWeight,
		}))
	}
	questions, err := s.questions(r)
	if err != nil {
		return err
	}
	for _, q := range questions {
		documents = append(documents, search.Prepare(search.Document{Kind: "Question", Title: q.Title, URL: questionPage(q.ID), Text: q.Body, Weight: 0.9}))
	}
	page.Hits = search.Find(documents, page.Query, mostHits)
	return r.show(page)
}
