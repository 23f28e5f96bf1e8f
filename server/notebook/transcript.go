package notebook

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"stride/runtime/protocol"
)

// Transcript is all that a page shows of one run.
type Transcript struct {
	Source string          `json:"source"`
	Space  protocol.Space  `json:"space"`
	Pieces []Piece         `json:"pieces,omitempty"`
	Result protocol.Result `json:"result"`
}

// Piece is a stretch of printed text, a display, or a remark on what has been left out.
type Piece struct {
	Text    string            `json:"text,omitempty"`
	Stderr  bool              `json:"stderr,omitempty"`
	Display *protocol.Display `json:"display,omitempty"`
	Remark  string            `json:"remark,omitempty"`
}

// A page keeps only the beginning and the end of long output, so that it stays quick to load.
const (
	headBytes   = 64 << 10
	tailBytes   = 4 << 10
	maxDisplays = 40
)

// scribe turns a runner's reports into pieces of whole characters.
type scribe struct {
	added  func(Piece)
	pieces []Piece

	unfinished map[bool][]byte // the start of a character, by whether it went to stderr
	printed    int
	tail       []byte
	displays   int
}

func (s *scribe) note(report protocol.Report) {
	switch {
	case report.Output != nil:
		s.print(*report.Output)
	case report.Display != nil && report.Display.Progress != nil:
		s.added(Piece{Display: report.Display}) // the next display takes its place
	case report.Display != nil:
		if s.displays++; s.displays <= maxDisplays {
			s.add(Piece{Display: report.Display})
		}
	}
}

func (s *scribe) print(output protocol.Output) {
	if s.unfinished == nil {
		s.unfinished = map[bool][]byte{}
	}
	room := min(max(headBytes-s.printed, 0), len(output.Data))
	s.printed += len(output.Data)

	head := append(s.unfinished[output.Stderr], output.Data[:room]...)
	whole := wholeCharacters(head)
	s.addText(head[:whole], output.Stderr)
	s.unfinished[output.Stderr] = head[whole:]

	if room < len(output.Data) {
		s.tail = append(append(s.tail, s.unfinished[output.Stderr]...), output.Data[room:]...)
		s.tail = s.tail[max(len(s.tail)-tailBytes-utf8.UTFMax, 0):]
		delete(s.unfinished, output.Stderr)
	}
}

// wholeCharacters is the length of text without a last character that is still incomplete.
func wholeCharacters(text []byte) int {
	for start := len(text) - 1; start >= max(len(text)-utf8.UTFMax, 0); start-- {
		if utf8.RuneStart(text[start]) {
			if utf8.FullRune(text[start:]) {
				break
			}
			return start
		}
	}
	return len(text)
}

func (s *scribe) addText(text []byte, stderr bool) {
	if len(text) > 0 {
		s.add(Piece{Text: string(bytes.ToValidUTF8(text, []byte("\uFFFD"))), Stderr: stderr})
	}
}

func (s *scribe) add(piece Piece) {
	s.added(piece)
	if n := len(s.pieces); n > 0 && piece.Text != "" && s.pieces[n-1].Text != "" && s.pieces[n-1].Stderr == piece.Stderr {
		s.pieces[n-1].Text += piece.Text
		return
	}
	s.pieces = append(s.pieces, piece)
}

func (s *scribe) finish() []Piece {
	s.addText(s.unfinished[false], false)
	s.addText(s.unfinished[true], true)
	if s.printed > headBytes+tailBytes {
		if _, wholeLines, _ := bytes.Cut(s.tail, []byte("\n")); len(wholeLines) > 0 {
			s.tail = wholeLines
		}
		s.add(Piece{Remark: fmt.Sprintf("The middle of %d KiB of output is left out.", s.printed>>10)})
	}
	s.addText(s.tail, false)
	if s.displays > maxDisplays {
		s.add(Piece{Remark: fmt.Sprintf("Only the first %d of %d displays are shown.", maxDisplays, s.displays)})
	}
	return s.pieces
}
