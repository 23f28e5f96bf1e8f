package spreadsheet

import (
	"cmp"
	"encoding/csv"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Column is one that marks could go into.
type Column struct {
	Index   int
	Heading string
	// Maximum is what marks will be scaled to. If the file does not say, it is 0 and they go in as they are.
	Maximum float64
}

// Columns lists those that the other system would read marks from.
func (t *Table) Columns() (columns []Column) {
	if marks, worksheet := t.worksheetColumn(); worksheet {
		return []Column{marks}
	}
	identities := slices.Collect(maps.Values(t.columns))
	details := strings.Fields(`id institution department identifier status gradecanbechanged feedbackcomments
		lastmodifiedsubmission lastmodifiedgrade lastdownloadedfromthiscourse lastaccess availability`)
	// Canvas ends an assignment's heading with its number; its other columns are totals and notes.
	assignment := regexp.MustCompile(`\(\d+\)\s*$`)
	// Moodle can export a mark in these forms too, but would import a number from them as points, or as a comment.
	otherForm := regexp.MustCompile(`\((Feedback|Percentage|Letter)\)\s*$`)
	for i, heading := range t.header {
		switch {
		case heading == "", slices.Contains(identities, i), slices.Contains(details, plain(heading)), otherForm.MatchString(heading):
		case !t.fromCanvas():
			_, points, _ := strings.Cut(heading, "[Total Pts: ") // as Blackboard has it
			points, _, _ = strings.Cut(points, " ")
			columns = append(columns, Column{i, heading, parseGroupedNumber(points)})
		case assignment.MatchString(heading) && !strings.HasPrefix(t.points.at(i), "("):
			columns = append(columns, Column{i, heading, parseGroupedNumber(t.points.at(i))})
		}
	}
	return columns
}

// worksheetColumn finds the one column of marks in Moodle's grading worksheet, whose rows each repeat the maximum.
func (t *Table) worksheetColumn() (Column, bool) {
	at := slices.IndexFunc(t.header, func(heading string) bool {
		return slices.Contains([]string{"grade", "bewertung", "note", "calificación"}, plain(heading))
	})
	for _, r := range t.rows {
		if most := parseNumber(t.get(r, maximum)); most > 0 && at >= 0 {
			return Column{at, t.header[at], most}, true
		}
	}
	return Column{}, false
}

// parseNumber reads one with a decimal point or comma. Anything else is 0.
func parseNumber(text string) float64 {
	number, _ := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return number
}

// parseGroupedNumber is for numbers with two decimals at most, in which a separator before three digits groups thousands.
func parseGroupedNumber(text string) float64 {
	whole, fraction := text, ""
	if at := strings.LastIndexAny(text, ".,"); at >= 0 && len(text)-at <= 3 {
		whole, fraction = text[:at], text[at+1:]
	}
	return parseNumber(strings.NewReplacer(".", "", ",", "", " ", "", "'", "").Replace(whole) + "." + fraction)
}

// Match says which of people each row is, or -1. It goes by e-mail address, then user name, then student ID,
// and never by name. A row's label is how the file calls it.
func (t *Table) Match(people []Person) (matches []int, labels []string) {
	const ambiguous = -1
	logins, ids := map[string]int{}, map[string]int{}
	note := func(index map[string]int, key string, person int) {
		if other, taken := index[strings.ToLower(key)]; taken && other != person {
			person = ambiguous
		}
		index[strings.ToLower(key)] = person
	}
	for i, person := range people {
		note(logins, person.Login, i)
		note(logins, person.Username, i)
		note(ids, person.StudentID, i)
	}
	for _, r := range t.rows {
		match := ambiguous
		for f, index := range []map[string]int{email: logins, username: logins, studentID: ids} {
			key := strings.ToLower(t.get(r, field(f)))
			if person, found := index[key]; found && key != "" && match == ambiguous {
				match = person
			}
		}
		person, _ := t.person(r)
		matches, labels = append(matches, match), append(labels, "Row "+strconv.Itoa(r.line)+": "+cmp.Or(person.Name, person.StudentID))
	}
	return matches, labels
}

// Marks are what goes into one column.
type Marks struct {
	Column Column
	OutOf  float64
	// Of gives the mark of one of the people, if they have one.
	Of func(person int) (float64, bool)
}

// Fill returns the file with marks put in, in its own encoding. Every other cell keeps its
// text, as do those of students who have no mark here or whom Canvas has excused.
func (t *Table) Fill(people []Person, marks []Marks) ([]byte, error) {
	matches, _ := t.Match(people)
	decimal := t.decimalMark()
	var out strings.Builder
	copied := 0
	for i, r := range t.rows {
		if matches[i] < 0 {
			continue
		}
		cells := append(slices.Clone(r.cells), make([]string, max(len(t.header)-len(r.cells), 0))...)
		for _, m := range marks {
			if mark, marked := m.Of(matches[i]); marked && r.at(m.Column.Index) != "EX" && r.at(m.Column.Index) != "N/A" {
				if m.Column.Maximum > 0 && m.OutOf > 0 {
					mark *= m.Column.Maximum / m.OutOf
				}
				cells[m.Column.Index] = strings.Replace(strconv.FormatFloat(math.Round(mark*100)/100, 'f', 2, 64), ".", decimal, 1)
			}
		}
		var line strings.Builder
		writer := csv.NewWriter(&line)
		writer.Comma = t.comma
		if err := writer.WriteAll([][]string{cells}); err != nil {
			return nil, err
		}
		// The line ends around the row stay as they were.
		from := r.to - len(strings.TrimLeft(t.text[r.from:r.to], "\r\n"))
		out.WriteString(t.text[copied:from] + strings.TrimSuffix(line.String(), "\n"))
		copied = len(strings.TrimRight(t.text[:r.to], "\r\n"))
	}
	return t.encoding.NewEncoder().Bytes([]byte(out.String() + t.text[copied:]))
}

// decimalMark follows the file's own numbers.
func (t *Table) decimalMark() string {
	// Only in a worksheet's maximum are three digits known to be decimals.
	if len(t.rows) > 0 && strings.Contains(t.get(t.rows[0], maximum), ",") {
		return ","
	}
	number := regexp.MustCompile(`^\d+(?:[., ']\d{3})*([.,])\d\d$`)
	for _, r := range append([]row{t.points}, t.rows...) {
		for column := range r.cells {
			if found := number.FindStringSubmatch(r.at(column)); found != nil {
				return found[1]
			}
		}
	}
	return "."
}
