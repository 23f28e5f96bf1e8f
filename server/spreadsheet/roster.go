package spreadsheet

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// MaxName bounds a name, a login or any other detail, in characters.
const MaxName = 200

// Person is a row of a roster.
type Person struct {
	// Login is the e-mail address, or the user name where the row has none, in lower case.
	Login                        string
	Name                         string
	StudentID, Username, Section string
	// Role is student, assistant, instructor, or empty if the file does not say.
	Role string
}

// Problem is why a row was left out.
type Problem struct {
	Row   int
	Cause string
}

// Roster returns the people of the good rows, and what is wrong with the others.
func (t *Table) Roster() (people []Person, problems []Problem, err error) {
	_, hasEmail := t.columns[email]
	if _, hasUsername := t.columns[username]; !hasEmail && !hasUsername {
		return nil, nil, errors.New("people need something to sign in with; add a column headed Email, Username or SIS Login ID")
	}
	if len(t.rows) == 0 {
		return nil, nil, errors.New("the file has headings and no people")
	}
	rounded := regexp.MustCompile(`^\d([.,]\d+)?[eE]\+\d+$`)
	firstRow := map[string]int{}
	for _, r := range t.rows {
		person, cause := t.person(r)
		if rounded.MatchString(person.StudentID) {
			cause = fmt.Sprintf("the spreadsheet has rounded the ID to %s; format that column as text", person.StudentID)
		}
		if earlier := firstRow[person.Login]; cause == "" && earlier > 0 {
			cause = fmt.Sprintf("%s is on row %d already", person.Login, earlier)
		}
		if cause != "" {
			problems = append(problems, Problem{r.line, cause})
			continue
		}
		firstRow[person.Login], people = r.line, append(people, person)
	}
	return people, problems, nil
}

func (t *Table) person(r row) (p Person, cause string) {
	address := t.get(r, email)
	p = Person{StudentID: t.get(r, studentID), Username: t.get(r, username), Section: t.get(r, section)}
	p.Login = strings.ToLower(cmp.Or(address, p.Username))
	sortable := t.get(r, sortableName)
	if last, first, found := strings.Cut(sortable, ", "); found && !strings.Contains(first, ",") {
		sortable = first + " " + last
	}
	p.Name = cmp.Or(strings.TrimSpace(t.get(r, firstName)+" "+t.get(r, lastName)), t.get(r, fullName), sortable, p.Login)
	p.Role = map[string]string{
		"student": "student", "learner": "student", "instructor": "instructor", "teacher": "instructor",
		"assistant": "assistant", "ta": "assistant", "teachingassistant": "assistant",
	}[plain(t.get(r, role))]

	switch {
	case t.header != nil && len(r.cells) > len(t.header) && strings.TrimSpace(strings.Join(r.cells[len(t.header):], "")) != "":
		cause = fmt.Sprintf("it has %d cells under %d headings; put a name that holds %q in quotation marks", len(r.cells), len(t.header), t.comma)
	case p.Login == "":
		cause = "it has no e-mail address or user name"
	case address != "" && !isAddress(address):
		cause = fmt.Sprintf("%.80q is not an e-mail address", address)
	case strings.Contains(p.Login, " "):
		cause = fmt.Sprintf("the user name %.80q has a space in it", p.Login)
	case p.Role == "" && t.get(r, role) != "":
		cause = fmt.Sprintf("the role %.80q is not student, assistant or instructor", t.get(r, role))
	}
	for _, detail := range []string{p.Login, p.Name, p.StudentID, p.Username, p.Section} {
		if utf8.RuneCountInString(detail) > MaxName {
			cause = fmt.Sprintf("a cell is longer than %d characters", MaxName)
		}
	}
	return p, cause
}
