package spreadsheet

import (
	"net/mail"
	"slices"
	"strings"
	"unicode"
)

// field is what a column holds.
type field int

const (
	email field = iota
	username
	studentID
	fullName
	sortableName // Canvas's "Lovelace, Ada"
	firstName
	lastName
	section
	role
	maximum // of Moodle's grading worksheet
	fields
)

// headings gives the names of a field's column, the likeliest first. Moodle translates its own.
func (f field) headings() []string {
	return strings.Fields([fields]string{
		email:        "email emailaddress mail emailadresse adressedecourriel courriel direccióndecorreo correo",
		username:     "sisloginid username loginid login netid anmeldename nomdutilisateur",
		studentID:    "sisuserid studentid idnumber studentnumber studentno matrikelnummer idnummer numérodidentification id",
		fullName:     "fullname studentname name displayname vollständigername nomcomplet",
		sortableName: "student sortablename",
		firstName:    "firstname givenname forename first vorname prénom nombre",
		lastName:     "lastname surname familyname last nachname nomdefamille nom apellidos",
		section:      "section group groups gruppe gruppen groupe",
		role:         "role rolle rôle",
		maximum:      "maximumgrade bestwertung notemaximale calificaciónmáxima",
	}[f])
}

// plain drops a heading's case, spaces and punctuation.
func plain(heading string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, heading)
}

func isAddress(text string) bool {
	address, err := mail.ParseAddress(text)
	return err == nil && address.Address == text
}

// recognise gives the column of each field, if header is a row of headings by which people can be told apart.
func recognise(header row, below []row) map[field]int {
	var headings []string
	for column, cell := range header.cells {
		if isAddress(header.at(column)) {
			return nil
		}
		headings = append(headings, plain(cell))
	}
	columns := map[field]int{}
	for f := range fields {
		for _, heading := range slices.Backward(f.headings()) {
			if column := slices.Index(headings, heading); column >= 0 {
				columns[f] = column
			}
		}
	}
	has := func(f field) bool { _, found := columns[f]; return found }
	if !has(email) && !has(username) && len(headings) > 1 && len(below) > 0 {
		// Addresses are known by sight, under a heading in any language.
		if column := slices.IndexFunc(below[0].cells, func(cell string) bool { return isAddress(strings.TrimSpace(cell)) }); column >= 0 {
			columns[email] = column
		}
	}
	if has(firstName) && !has(lastName) && has(fullName) {
		columns[lastName] = columns[fullName]
		delete(columns, fullName)
	}
	if !has(email) && !has(username) && !has(studentID) {
		return nil
	}
	return columns
}
