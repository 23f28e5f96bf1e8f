package server

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"stride/runtime/protocol"
	"stride/server/ipynb"
	"stride/server/store"
	"stride/web"
)

func (s *Server) showNotebooks(r *request) error {
	notebooks, err := s.store.Notebooks(r.ctx, r.user.ID)
	if err != nil {
		return err
	}
	page := web.Notebooks{Frame: r.frame("notebooks", "Your notebooks")}
	for _, n := range notebooks {
		if n.Binned {
			page.Binned = append(page.Binned, n)
		} else {
			page.Kept = append(page.Kept, n)
		}
	}
	return r.show(page)
}

const firstCell = `import "stride/runtime/par"

x := par.NewView1[float64]("x", 8)
par.For("fill", x.Extent(0), func(i int) { x.Set(i, float64(i)) })
x`

func (s *Server) addNotebook(r *request) error {
	f := r.form()
	title := f.need("title", f.line)
	if f.err != nil {
		return f.err
	}
	return s.keep(r, ipynb.Notebook{Title: title, Cells: []ipynb.Cell{{Source: firstCell}}})
}

func (s *Server) importNotebook(r *request) error {
	name, data, err := r.upload()
	if err != nil {
		return err
	}
	file, err := ipynb.Read(name, data)
	if err != nil {
		return unreadable(name, err)
	}
	file.Title = cmp.Or(strings.TrimSpace(file.Title), strings.TrimSuffix(name, path.Ext(name)), "Imported")
	return s.keep(r, file)
}

// keep makes an own notebook, and opens it.
func (s *Server) keep(r *request, file ipynb.Notebook) error {
	if err := r.take(fileLimit, "notebooks"); err != nil {
		return err
	}
	own := store.Notebook{UserID: r.user.ID, Title: fmt.Sprintf("%.*s", maxLine, file.Title)}
	var texts []string
	for i, cell := range file.Cells {
		if len(cell.Source) > protocol.MaxSourceBytes {
			return tooLarge(fmt.Sprint("Cell ", i+1), protocol.MaxSourceBytes)
		}
		own.Cells, texts = append(own.Cells, store.NotebookCell{Number: i + 1, Prose: cell.Prose}), append(texts, cell.Source)
	}
	own, err := s.store.AddNotebook(r.ctx, own, texts)
	if err != nil {
		return err
	}
	return r.done(r.url("%s", own.Page()), "")
}

func (s *Server) showNotebook(r *request) error {
	sheet, err := r.sheet()
	if err != nil {
		return err
	}
	page := web.Notebook{Notebook: *sheet.own}
	if page.Sheet, err = s.open(r, "notebooks", sheet); err != nil {
		return err
	}
	return r.show(page)
}

// changeNotebook does what the pressed button says: a verb, and perhaps the number of a cell.
func (s *Server) changeNotebook(r *request) error {
	verb, part, _ := strings.Cut(r.FormValue("change"), " ")
	next := r.Path()
	err := s.store.ChangeNotebook(r.ctx, r.user.ID, r.id("slug"), func(n *store.Notebook) error {
		f := r.form()
		switch verb {
		case "rename":
			n.Title = f.need("title", f.line)
		case "bin":
			n.Binned, next = true, r.url("notebooks")
		case "unbin":
			n.Binned = false
		default:
			focus, err := arrange(&n.Cells, verb, part)
			next += "#cell." + focus
			return err
		}
		return f.err
	})
	if err != nil {
		return err
	}
	return r.done(next, "")
}

// arrange adds a cell after another (or at the top), or moves, removes or restores one. It returns the cell to go to.
func arrange(cells *store.NotebookCells, verb, part string) (string, error) {
	list := *cells
	at := slices.IndexFunc(list, func(cell store.NotebookCell) bool { return cell.Part() == part })
	if verb == "code" || verb == "text" {
		added := store.NotebookCell{Number: len(list) + 1, Prose: verb == "text"}
		*cells = slices.Insert(list, at+1, added)
		return added.Part(), nil
	} else if at < 0 {
		return "", notFound()
	}
	neighbour := func(step int) int {
		for other := at + step; other >= 0 && other < len(list); other += step {
			if !list[other].Removed {
				return other
			}
		}
		return at
	}
	switch verb {
	case "up", "down":
		other := neighbour(map[string]int{"up": -1, "down": 1}[verb])
		list[at], list[other] = list[other], list[at]
	case "remove":
		list[at].Removed, part = true, list[neighbour(-1)].Part()
	case "restore":
		list[at].Removed = false
	default:
		return "", invalid("A notebook cannot be changed in that way.")
	}
	return part, nil
}
