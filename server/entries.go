package server

import (
	"fmt"
	"slices"
	"strings"

	"stride/lessons"
	"stride/server/course"
	"stride/server/store"
	"stride/web"
)

func isExercise(page string) bool { return strings.HasPrefix(page, course.ExercisePage("")) }

func entryPage(e store.Entry) string { return fmt.Sprint("entries/", e.ID) }

func (r *request) entryLink(e store.Entry) web.Link {
	return web.Link{Title: e.Title, URL: r.url("%s", entryPage(e))}
}

// entries are the answers that the class's staff have added to the curated set.
func (s *Server) entries(r *request) ([]store.Entry, error) {
	entries, err := s.store.Entries(r.ctx, r.class.ID)
	return slices.DeleteFunc(entries, func(e store.Entry) bool { return !r.seesWhatIsAbout(e.Page) }), err
}

func (s *Server) entry(r *request, id int64) (store.Entry, error) {
	entries, err := s.entries(r)
	if at := slices.IndexFunc(entries, func(e store.Entry) bool { return e.ID == id }); at >= 0 {
		return entries[at], err
	} else if err == nil {
		err = notFound()
	}
	return store.Entry{}, err
}

// byLesson gives the curated answers, the course's and then the class's, under their lessons. Those with none are under nil.
func (s *Server) byLesson(r *request) (map[*course.Sheet][]web.Link, error) {
	links := map[*course.Sheet][]web.Link{}
	for _, answer := range r.course.Answers {
		links[answer.Parent] = append(links[answer.Parent], r.links(answer)...)
	}
	entries, err := s.entries(r)
	for _, entry := range entries {
		lesson := r.course.Sheet(entry.Page)
		if lesson != nil && lesson.Lesson == nil {
			lesson = lesson.Parent
		}
		if !r.sees(lesson) {
			lesson = nil
		}
		links[lesson] = append(links[lesson], r.entryLink(entry))
	}
	return links, err
}

func (s *Server) curated(r *request, lesson *course.Sheet) ([]web.Link, error) {
	links, err := s.byLesson(r)
	return links[lesson], err
}

func (s *Server) topics(r *request) (topics []web.Topic, err error) {
	links, err := s.byLesson(r)
	for _, sheet := range r.course.Sheets {
		if links[sheet] != nil {
			topics = append(topics, web.Topic{Title: sheet.Title, Answers: links[sheet]})
		}
	}
	if links[nil] != nil {
		topics = append(topics, web.Topic{Title: "Other answers", Answers: links[nil]})
	}
	return topics, err
}

func (s *Server) showEntry(r *request) error {
	entry, err := s.entry(r, r.id("id"))
	if err != nil {
		return err
	}
	return r.show(web.Entry{Frame: r.frame("questions", entry.Title), Entry: entry, From: r.links(r.course.Sheet(entry.Page))})
}

// editEntry starts from an entry, from a reply that is to be promoted, or from nothing.
func (s *Server) editEntry(r *request) (err error) {
	page := web.EntryForm{Frame: r.frame("questions", "A curated answer"), Kinds: lessons.FindingKinds()}
	if r.Query("entry") != "" {
		page.Entry, err = s.entry(r, parseID(r.Query("entry")))
	} else if r.Query("question") != "" {
		page.Entry, err = s.promoted(r)
	}
	if err != nil {
		return err
	}
	return r.show(page)
}

// promoted takes the words of a question and a reply, and neither names nor code.
func (s *Server) promoted(r *request) (store.Entry, error) {
	q, replies, err := s.thread(r, parseID(r.Query("question")))
	entry := store.Entry{Page: q.Page, Title: q.Title}
	for _, reply := range replies {
		if reply.ID == parseID(r.Query("reply")) {
			entry.Body = reply.Body
		}
	}
	return entry, err
}

func (s *Server) saveEntry(r *request) (err error) {
	f := r.form()
	entry := store.Entry{
		ID: max(parseID(r.FormValue("entry")), 0), ClassID: r.class.ID, Page: f.line("page"),
		Title: f.need("question", f.line), Body: f.need("answer", f.text), Finding: choice(f, "finding", append(lessons.FindingKinds(), "")...),
	}
	if f.err != nil {
		return f.err
	}
	if entry.ID, err = s.store.SaveEntry(r.ctx, entry); err != nil {
		return err
	}
	return r.done(r.entryLink(entry).URL, "It is in the curated set, for the whole class.")
}

func (s *Server) removeEntry(r *request) error {
	if err := s.store.RemoveEntry(r.ctx, r.class.ID, r.id("id")); err != nil {
		return err
	}
	return r.done(r.url("questions"), "The answer is removed.")
}
