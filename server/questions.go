package server

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"

	"stride/server/store"
	"stride/web"
)

func questionPage(id int64) string { return fmt.Sprint("questions/", id) }

func (r *request) reader() store.Reader {
	return store.Reader{Class: r.class.ID, User: r.user.ID, Staff: r.staff()}
}

func (r *request) askURL(page, part string) string {
	return r.url("questions/new?%s", url.Values{"page": {page}, "part": {part}}.Encode())
}

func (r *request) seesQuestion(q store.Question) bool {
	return q.UserID == r.user.ID || r.seesWhatIsAbout(q.Page)
}

func (s *Server) questions(r *request) ([]store.Question, error) {
	questions, err := s.store.Questions(r.ctx, r.reader())
	return slices.DeleteFunc(questions, func(q store.Question) bool { return !r.seesQuestion(q) }), err
}

// mostQuestions bounds the list, unless all are asked for.
const mostQuestions = 100

func (s *Server) showQuestions(r *request) (err error) {
	page := web.Questions{Frame: r.frame("questions", "Questions and answers")}
	if page.Asked, err = s.questions(r); err != nil {
		return err
	}
	if r.staff() {
		slices.SortStableFunc(page.Asked, func(a, b store.Question) int {
			return map[bool]int{true: 1}[a.Answered] - map[bool]int{true: 1}[b.Answered]
		})
	}
	if len(page.Asked) > mostQuestions && r.Query("all") == "" {
		page.Asked, page.More = page.Asked[:mostQuestions], true
	}
	if page.Topics, err = s.topics(r); err != nil {
		return err
	}
	return r.show(page)
}

// draftQuestion begins a question with where it is asked, and the reader's cell and its result.
func (s *Server) draftQuestion(r *request) (q store.Question, from []web.Link, err error) {
	q = store.Question{ClassID: r.class.ID, UserID: r.user.ID}
	if r.FormValue("page") == "" {
		return q, nil, nil
	}
	sheet, err := r.sheetAt(r.FormValue("page"))
	if err != nil {
		return q, nil, err
	}
	q.Page, from = sheet.Page, []web.Link{r.whereabouts(sheet.Sheet, r.FormValue("part"))}
	cell := sheet.Cell(r.FormValue("part"))
	if cell == nil {
		return q, from, nil
	}
	work, err := s.work(r, sheet)
	if err != nil {
		return q, nil, err
	}
	q.Part, q.Code = cell.ID, work.draft(cell).Source
	run, err := work.currentRun(cell)
	if run != nil && err == nil {
		q.Transcript, err = json.Marshal(run)
	}
	return q, from, err
}

// attachment leaves out an answer to an exercise, except for its author and the staff.
func (s *Server) attachment(r *request, q store.Question) (*web.Attachment, error) {
	if q.Part == "" {
		return nil, nil
	}
	attachment := &web.Attachment{Guarded: isExercise(q.Page)}
	if attachment.Guarded && q.UserID != r.user.ID && !r.staff() {
		return attachment, nil
	}
	attachment.Code = q.Code
	readings, err := s.readings(r)
	if err == nil {
		attachment.Output, err = s.output(q.Transcript, readings)
	}
	return attachment, err
}

func (s *Server) showAsk(r *request) error {
	q, from, err := s.draftQuestion(r)
	if err != nil {
		return err
	}
	page := web.Ask{Frame: r.frame("questions", "Ask a question"), Question: q, From: from}
	if page.Attachment, err = s.attachment(r, q); err != nil {
		return err
	}
	return r.show(page)
}

func (s *Server) ask(r *request) error {
	q, _, err := s.draftQuestion(r)
	if err != nil {
		return err
	}
	f := r.form()
	q.Title, q.Body, q.Private = f.need("question", f.line), f.text("details"), choice(f, "audience", "class", "staff") == "staff"
	if !f.flag("attach") {
		q.Part, q.Code, q.Transcript = "", "", nil
	}
	if f.err != nil {
		return f.err
	}
	if err := r.take(postLimit, "questions"); err != nil {
		return err
	}
	id, err := s.store.Ask(r.ctx, q)
	if err != nil {
		return err
	}
	return r.done(r.url("%s", questionPage(id)), "")
}

func (s *Server) thread(r *request, id int64) (store.Question, []store.Reply, error) {
	q, replies, err := s.store.Thread(r.ctx, r.reader(), id)
	if err == nil && !r.seesQuestion(q) {
		err = notFound()
	}
	return q, replies, err
}

func (s *Server) showThread(r *request) error {
	q, replies, err := s.thread(r, r.id("id"))
	if err != nil {
		return err
	}
	page := web.Thread{Frame: r.frame("questions", q.Title), Question: q, Replies: replies}
	if sheet := r.course.Sheet(q.Page); r.sees(sheet) {
		page.From = []web.Link{r.whereabouts(sheet, q.Part)}
	}
	if page.Attachment, err = s.attachment(r, q); err != nil {
		return err
	}
	return r.show(page)
}

func (s *Server) reply(r *request) error {
	q, _, err := s.thread(r, r.id("id"))
	if err != nil {
		return err
	}
	f := r.form()
	body := f.need("reply", f.text)
	if f.err == nil && !r.staff() {
		f.err = r.take(postLimit, "replies")
	}
	if f.err != nil {
		return f.err
	}
	if err := s.store.Reply(r.ctx, r.reader(), q.ID, body); err != nil {
		return err
	}
	return r.done(r.url("%s", questionPage(q.ID)), "")
}

func (s *Server) makePrivate(r *request) error {
	q, _, err := s.thread(r, r.id("id"))
	if err != nil {
		return err
	} else if q.UserID != r.user.ID && !r.staff() {
		return forbidden("Only its asker and the staff can make a question private.")
	}
	if err := s.store.MakePrivate(r.ctx, r.class.ID, q.ID); err != nil {
		return err
	}
	return r.done(r.url("%s", questionPage(q.ID)), "Only its asker and the staff see it now.")
}
