// Package spreadsheet reads rosters as spreadsheets and other systems save them, fills marks into
// those systems' own exports, and writes CSV that no spreadsheet will run as a formula.
//
// Its errors are all worded for the person who chose the file.
package spreadsheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// The limits on a file.
const (
	MaxBytes = 4 << 20
	MaxRows  = 10_000
)

// headerSearch is how many rows may come before the headings.
const headerSearch = 20

// Table is a file of people, one to a row.
type Table struct {
	encoding encoding.Encoding
	text     string
	comma    rune

	header  []string
	columns map[field]int
	rows    []row
	// points is Canvas's row of maximum marks, if there is one.
	points row
}

type row struct {
	line     int
	cells    []string
	from, to int // its bytes in the text
}

func (r row) at(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return strings.Join(strings.Fields(strings.ReplaceAll(r.cells[column], "\u200b", "")), " ")
}

func (t *Table) get(r row, f field) string {
	if column, found := t.columns[f]; found {
		return r.at(column)
	}
	return ""
}

// Read finds a file's encoding, separator and headings.
func Read(data []byte) (*Table, error) {
	t := &Table{encoding: encodingOf(data)}
	text, err := t.encoding.NewDecoder().Bytes(data)
	switch {
	case len(data) > MaxBytes:
		return nil, fmt.Errorf("the file is larger than %d MiB", MaxBytes>>20)
	case bytes.HasPrefix(data, []byte("PK\x03\x04")) || bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return nil, errors.New("this is a workbook, not text; save it as CSV")
	case err != nil || bytes.IndexByte(text, 0) >= 0:
		return nil, errors.New("the file is not text, or is UTF-16 with no byte order mark; save it as CSV UTF-8")
	}
	t.text = string(text)

	first := -1
	for _, comma := range ",;\t|" {
		rows, _ := split(t.text, comma, headerSearch) // a fault is reported below, if this is the separator
		for i, r := range rows {
			if columns := recognise(r, rows[i+1:]); len(columns) > len(t.columns) {
				t.comma, t.header, t.columns, first = comma, r.cells, columns, i+1
			}
		}
	}
	if first < 0 {
		if t.comma, t.columns, first = ',', map[field]int{email: 0}, 0; !isListOfAddresses(t.text) {
			return nil, errors.New("no row of headings was found; the file needs a column headed Email, Username or SIS Login ID")
		}
	}
	rows, err := split(t.text, t.comma, MaxRows+headerSearch+1)
	if err != nil {
		return nil, err
	}
	if t.rows = rows[first:]; len(t.rows) > MaxRows {
		return nil, fmt.Errorf("the file has more than %d rows", MaxRows)
	}
	t.dropRowsOfNobody()
	return t, nil
}

func encodingOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		return unicode.UTF8BOM
	case utf8.Valid(data):
		return unicode.UTF8
	}
	return charmap.Windows1252 // Excel's plain "CSV"
}

// split reads up to limit rows that are not blank.
func split(text string, comma rune, limit int) (rows []row, err error) {
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = comma, -1, true, comma != '\t'
	for len(rows) < limit {
		from := int(reader.InputOffset())
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return rows, err
		}
		line, _ := reader.FieldPos(0)
		r := row{line, cells, from, int(reader.InputOffset())}
		// A lenient reader would let one stray quotation mark swallow the rows below it.
		if raw := text[r.from:r.to]; strings.Count(raw, `"`)%2 == 1 && strings.Contains(strings.TrimSpace(raw), "\n") || swallowsRows(r, comma) {
			return rows, fmt.Errorf("row %d opens a quotation mark and does not close it", line)
		}
		if strings.TrimSpace(strings.Join(cells, "")) != "" {
			rows = append(rows, r)
		}
	}
	return rows, nil
}

func swallowsRows(r row, comma rune) bool {
	return slices.ContainsFunc(r.cells, func(cell string) bool {
		return strings.Contains(cell, "\n") && strings.Contains(cell, string(comma)) && strings.Count(cell, "@") > 1
	})
}

func isListOfAddresses(text string) bool {
	lines := strings.Fields(text)
	return len(lines) > 0 && !slices.ContainsFunc(lines, func(line string) bool { return !isAddress(line) })
}

func (t *Table) fromCanvas() bool { return t.points.cells != nil }

// dropRowsOfNobody leaves out repeated headings, and Canvas's rows of points, of posting policies and of its test student.
func (t *Table) dropRowsOfNobody() {
	t.rows = slices.DeleteFunc(t.rows, func(r row) bool {
		if slices.ContainsFunc(r.cells, func(cell string) bool { return strings.EqualFold(strings.TrimSpace(cell), "Points Possible") }) {
			t.points = r
			return true
		}
		anonymous := true
		for f := range t.columns {
			anonymous = anonymous && t.get(r, f) == ""
		}
		tester := t.get(r, sortableName) == "Student, Test" || t.fromCanvas() && t.get(r, lastName) == "Student" && t.get(r, firstName) == "Test"
		return anonymous || tester || slices.Equal(r.cells, t.header)
	})
	// That is Canvas's own number for a user, and may well be somebody else's student ID.
	if at, found := t.columns[studentID]; found && t.fromCanvas() && plain(t.header[at]) == "id" {
		delete(t.columns, studentID)
	}
}

// Text makes a cell that a spreadsheet will show and not run, whatever a user typed.
func Text(cell string) string {
	if trimmed := strings.TrimSpace(cell); trimmed != "" && strings.ContainsRune("=+-@＝＋－＠", []rune(trimmed)[0]) {
		cell = "'" + cell
	}
	if !strings.ContainsAny(cell, ";\t\r\n") {
		return cell
	}
	// Where the list separator is a semicolon, a spreadsheet begins a new cell after one.
	return strings.NewReplacer(";=", ";'=", ";+", ";'+", ";-", ";'-", ";@", ";'@", "\t", " ", "\r", " ", "\n", " ").Replace(cell)
}

// Write returns CSV with the byte order mark by which Excel knows UTF-8. Every cell goes through Text.
func Write(rows [][]string) []byte {
	out := bytes.NewBufferString("\uFEFF")
	writer := csv.NewWriter(out)
	writer.UseCRLF = true
	for _, cells := range rows {
		safe := make([]string, len(cells))
		for i, cell := range cells {
			safe[i] = Text(cell)
		}
		_ = writer.Write(safe) // a Buffer never fails
	}
	writer.Flush()
	return out.Bytes()
}
