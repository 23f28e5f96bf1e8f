package server

import (
	"strings"

	"stride/grader/measure"
	"stride/runtime/protocol"
	"stride/web"
)

// compare sets two sweeps' result files side by side.
func (s *Server) compare(r *request) error {
	var sent struct{ Old, New []protocol.Attachment }
	if err := r.readJSON(&sent); err != nil {
		return err
	} else if err := r.take(fileLimit, "comparisons"); err != nil {
		return err
	}
	displays, err := measure.CompareFiles(sent.Old, sent.New)
	if err != nil {
		return invalid("%v", err)
	}
	var html strings.Builder
	for _, display := range displays {
		if err := s.templates.Write(&html, web.Piece{Display: &display}); err != nil {
			return err
		}
	}
	return r.JSON(map[string]string{"html": html.String()})
}
