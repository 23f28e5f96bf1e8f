package server

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"stride/lessons"
	"stride/runtime/protocol"
	"stride/server/course"
	"stride/server/notebook"
	"stride/server/store"
	"stride/web"
)

// sees says whether a page of the course is open to the reader. A curated answer goes with its lesson.
func (r *request) sees(sheet *course.Sheet) bool {
	if sheet != nil && sheet.Entry != nil {
		sheet = sheet.Parent
	}
	return sheet != nil && r.course.OnTrack(r.class.Track, sheet) && (r.staff() || r.released(sheet))
}

// released says whether students can see a lesson or an exercise. An exercise with no date of its own opens with its lesson.
func (r *request) released(sheet *course.Sheet) bool {
	terms := r.schedule.Terms(sheet.Page)
	follows := sheet.Parent != nil && terms.Release.IsZero() && r.course.OnTrack(r.class.Track, sheet.Parent)
	return terms.Released(r.received) && (!follows || r.released(sheet.Parent))
}

// seesWhatIsAbout says whether to show a question or an entry. It stays when its page leaves the course.
func (r *request) seesWhatIsAbout(page string) bool {
	sheet := r.course.Sheet(page)
	return r.staff() || sheet == nil || r.sees(sheet)
}

// sheet is a page of the course, or one of the reader's own notebooks.
type sheet struct {
	*course.Sheet
	own *store.Notebook
}

// prose says whether a cell is text in an own notebook.
func (s sheet) prose(cell *lessons.Cell) bool {
	return s.own != nil && slices.Contains(s.own.Cells, store.NotebookCell{Number: cell.Number, Prose: true})
}

// sheet finds the page that a request's address names.
func (r *request) sheet() (sheet, error) {
	segments := strings.Split(r.Route().Path, "/")
	kind := segments[slices.Index(segments, ":slug")-1]
	return r.sheetAt(r.Params("kind", kind) + "/" + r.Params("slug"))
}

func (r *request) sheetAt(page string) (sheet, error) {
	id, isOwn := strings.CutPrefix(page, "notebooks/")
	if found := r.course.Sheet(page); r.sees(found) {
		return sheet{Sheet: found}, nil
	} else if !isOwn {
		return sheet{}, notFound()
	}
	own, err := r.server.store.Notebook(r.ctx, r.user.ID, parseID(id))
	body := &lessons.Body{}
	for _, cell := range own.Cells {
		if !cell.Removed {
			body.Cells = append(body.Cells, &lessons.Cell{ID: cell.Part(), Number: cell.Number, Aside: cell.Prose})
		}
	}
	return sheet{&course.Sheet{Page: own.Page(), Title: own.Title, Body: body}, &own}, err
}

// cell finds the editor that a request's address names.
func (r *request) cell() (sheet, *lessons.Cell, error) {
	sheet, err := r.sheet()
	if err != nil {
		return sheet, nil, err
	} else if cell := sheet.Cell(r.Params("cell")); cell != nil {
		return sheet, cell, nil
	}
	return sheet, nil, notFound()
}

func (r *request) link(sheet *course.Sheet) web.Link {
	return web.Link{Title: sheet.Title, URL: r.url("%s", sheet.Page)}
}

// links leaves out what is not open to the reader.
func (r *request) links(sheets ...*course.Sheet) (links []web.Link) {
	for _, sheet := range sheets {
		if r.sees(sheet) {
			links = append(links, r.link(sheet))
		}
	}
	return links
}

// work is a reader's own version of a sheet.
type work struct {
	drafts  map[string]store.Draft
	outputs map[string]store.Output
}

func (s *Server) work(r *request, sheet sheet) (w work, err error) {
	if w.drafts, err = s.store.Drafts(r.ctx, r.user.ID, sheet.Page); err != nil {
		return w, err
	}
	w.outputs, err = s.store.Outputs(r.ctx, r.user.ID, sheet.Page)
	return w, err
}

func (w work) draft(cell *lessons.Cell) store.Draft {
	if draft, saved := w.drafts[cell.ID]; saved {
		return draft
	}
	return store.Draft{Source: cell.Source}
}

// readTranscript returns nil where nothing was saved.
func readTranscript(saved []byte) (transcript *notebook.Transcript, err error) {
	if saved != nil {
		err = json.Unmarshal(saved, &transcript)
	}
	return transcript, err
}

// currentRun is a cell's last run, if that was of the text which it has now.
func (w work) currentRun(cell *lessons.Cell) (*notebook.Transcript, error) {
	transcript, err := readTranscript(w.outputs[cell.ID].Transcript)
	if transcript == nil || transcript.Source != w.draft(cell).Source {
		return nil, err
	}
	return transcript, err
}

// maxTypeset bounds the text cells that are typeset as a notebook opens. Later ones open in their editors.
const maxTypeset = 256 << 10

// open returns the reader's own version of a sheet, and starts its runner while they read.
func (s *Server) open(r *request, section string, sheet sheet) (web.Sheet, error) {
	view := web.Sheet{Frame: r.frame(section, sheet.Title), Body: sheet.Body, Page: sheet.Page, Editors: map[string]web.Cell{}}
	view.Run = &web.RunBar{
		URL: r.url("%s", sheet.Page), Owner: fmt.Sprint(s.store.SiteID(), "/", r.user.ID), Notebook: sheet.Exercise == nil, Spaces: s.spaces(),
	}
	if len(sheet.Cells) == 0 {
		view.Run = nil
	} else if claim, err := s.notebooks.Claim(r.notebookKey(sheet.Page)); err == nil {
		go func() {
			defer claim.Release()
			claim.Warm()
		}()
	}
	work, err := s.work(r, sheet)
	if err != nil {
		return view, err
	}
	readings, err := s.readings(r)
	if err != nil {
		return view, err
	}
	standings, err := s.standings(r, sheet.Page)
	if err != nil {
		return view, err
	}
	prose := 0
	for _, cell := range sheet.Cells {
		editor, err := s.editor(r, sheet, cell, work, readings)
		if err != nil {
			return view, fmt.Errorf("opening %s of %s: %w", cell.ID, sheet.Page, err)
		}
		if editor.Prose {
			if prose += len(editor.Draft.Source); prose <= maxTypeset {
				editor.RanSource = new(editor.Draft.Source)
			}
		}
		if standing, ran := standings[cell.ID]; ran {
			editor.Standing = string(standing)
		}
		view.Editors[cell.ID] = editor
	}
	for _, part := range slices.Sorted(maps.Keys(work.drafts)) {
		if sheet.Cell(part) == nil && work.drafts[part].Source != "" {
			view.Orphans = append(view.Orphans, work.drafts[part])
		}
	}
	view.Quizzes, err = s.quizzes(r, sheet)
	return view, err
}

func (s *Server) editor(r *request, sheet sheet, cell *lessons.Cell, work work, readings readings) (web.Cell, error) {
	editor := web.Cell{
		ID: cell.ID, Name: sheet.CellName(cell), URL: r.url("%s/cells/%s", sheet.Page, cell.ID), Original: cell.Source,
		Draft: work.draft(cell), Standing: string(notebook.Forgotten), Prose: sheet.prose(cell), Recording: cell.Recording,
		AskURL: r.askURL(sheet.Page, cell.ID),
	}
	if editor.Space = cell.Space; cell.GPU && cell.Space == "" {
		if editor.Space = protocol.CUDA; s.offers(protocol.HIP) {
			editor.Space = protocol.HIP
		}
	}
	if editor.Space != "" {
		editor.Spaces = s.spaces()
	}
	if editor.Alone = sheet.Exercise != nil || editor.Prose || cell.Alone; editor.Alone {
		editor.Standing = string(notebook.Current)
	}
	output, err := s.output(work.outputs[cell.ID].Transcript, readings)
	if output != nil {
		editor.RanSource, editor.Output = &output.Source, output
	}
	return editor, err
}

func (s *Server) offers(space protocol.Space) bool { return s.fleet.Offers(space) == nil }

func (s *Server) spaces() (spaces []web.Space) {
	for _, space := range protocol.Spaces() {
		spaces = append(spaces, web.Space{Name: space, Offered: s.offers(space)})
	}
	return spaces
}
