package server

import (
	"crypto/sha256"
	"html/template"
	"slices"
	"strings"
	"sync"

	"stride/server/notebook"
	"stride/web"
)

// maxDrawnBytes bounds the drawings that are kept. At the bound they are all dropped, and drawn again as needed.
const maxDrawnBytes = 64 << 20

// drawings keeps the HTML of outputs that have charts, which would otherwise take most of a page's time.
type drawings struct {
	mu    sync.Mutex
	html  map[[sha256.Size]byte]template.HTML
	bytes int
}

func hasChart(transcript *notebook.Transcript) bool {
	return slices.ContainsFunc(transcript.Pieces, func(p notebook.Piece) bool { return p.Display != nil && p.Display.Chart != nil })
}

// draw renders the pieces of a transcript, which saved encodes.
func (s *Server) draw(transcript *notebook.Transcript, saved []byte) (template.HTML, error) {
	d, key := &s.drawings, sha256.Sum256(saved)
	d.mu.Lock()
	kept, found := d.html[key]
	d.mu.Unlock()
	if found {
		return kept, nil
	}
	var html strings.Builder
	for _, piece := range transcript.Pieces {
		if err := s.templates.Write(&html, web.Piece(piece)); err != nil {
			return "", err
		}
	}
	drawn := template.HTML(html.String())
	if hasChart(transcript) {
		d.mu.Lock()
		defer d.mu.Unlock()
		if d.bytes += len(drawn); d.html == nil || d.bytes > maxDrawnBytes {
			d.html, d.bytes = map[[sha256.Size]byte]template.HTML{}, len(drawn)
		}
		d.html[key] = drawn
	}
	return drawn, nil
}

// output shows a saved run. It is nil where nothing was saved.
func (s *Server) output(saved []byte, readings readings) (*web.Output, error) {
	transcript, err := readTranscript(saved)
	if transcript == nil {
		return nil, err
	}
	pieces, err := s.draw(transcript, saved)
	return &web.Output{Source: transcript.Source, Pieces: pieces, Ending: readings.ending(transcript.Result, transcript.Space)}, err
}
