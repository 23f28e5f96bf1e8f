package spreadsheet

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

const clean = "Name,Email,Student ID\nZoë Müller,zoe@example.edu,007\nAl O'Hara,al@example.edu,008\n"

const canvas = `Student,ID,SIS User ID,SIS Login ID,Section,yax (31),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Müller, Zoë",501,007,zoe@example.edu,,,0.00
"O'Hara, Al",502,008,al@example.edu,,EX,
"Student, Test",503,,4f1e,,,
`

func encode(t *testing.T, as encoding.Encoding, text string) string {
	encoded, err := as.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func roster(file string) ([]Person, []Problem, error) {
	table, err := Read([]byte(file))
	if err != nil {
		return nil, nil, err
	}
	return table.Roster()
}

func TestRostersImportAlike(t *testing.T) {
	want := []Person{{Login: "zoe@example.edu", Name: "Zoë Müller", StudentID: "007"}, {Login: "al@example.edu", Name: "Al O'Hara", StudentID: "008"}}
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	for name, file := range map[string]string{
		"clean":                    clean,
		"BOM and CRLF":             "\uFEFF" + swap("\n", "\r\n"),
		"CR":                       swap("\n", "\r"),
		"no final newline":         strings.TrimSpace(clean),
		"UTF-16 with tabs":         encode(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), swap(",", "\t", "\n", "\r\n")),
		"UTF-16 big-endian":        encode(t, unicode.UTF16(unicode.BigEndian, unicode.UseBOM), clean),
		"Windows-1252":             encode(t, charmap.Windows1252, clean),
		"semicolons":               "sep=;\n" + swap(",", ";"),
		"case":                     swap("Name", "NAME", "Email", "e-mail", "Student ID", "student_id", "zoe@", "Zoe@"),
		"spaces":                   swap(",", " ,\u00a0"),
		"blank rows":               "\n,,\n" + swap("\n", "\n\n,,\n"),
		"title lines":              "Parallel programming, spring\nExported today,,\n\n" + clean,
		"empty columns":            swap("\n", ",,\n"),
		"repeated headings":        swap("Al O", "Name,Email,Student ID\nAl O"),
		"order":                    "ID number,Email address,Surname,First name\n007,zoe@example.edu,Müller,Zoë\n008,al@example.edu,O'Hara,Al",
		"translated":               "Vorname;Name;Matrikelnummer;Elektronische Post\nZoë;Müller;007;zoe@example.edu\nAl;O'Hara;008;al@example.edu",
		"Canvas":                   canvas,
		"Canvas, with names apart": strings.NewReplacer("Student,ID", "LastName,FirstName,ID", `"`, "", "\n,", "\n,,", "Possible", "Possible,").Replace(canvas),
	} {
		people, problems, err := roster(file)
		for i := range people {
			people[i].Username = ""
		}
		if err != nil || problems != nil || !reflect.DeepEqual(people, want) {
			t.Errorf("%s: %+v, %v, %v", name, people, problems, err)
		}
	}
	if people, _, err := roster("a@example.edu\nb@example.edu"); len(people) != 2 {
		t.Errorf("a bare list: %v, %v", people, err)
	}
}

func TestFaultsNameTheRowAndTheCause(t *testing.T) {
	for file, want := range map[string]string{
		clean + "\nBo,bo at example,9":                       `5 "bo at example" is not an e-mail address`,
		clean + "Bo,,9":                                      "4 it has no e-mail",
		clean + "Z,ZOE@example.edu,9":                        "4 zoe@example.edu is on row 2",
		clean + "Bo, Jr,bo@example.edu,9":                    "4 it has 4 cells under 3 headings",
		clean + "Bo,bo@example.edu,1.23E+11":                 "4 the spreadsheet has rounded",
		clean + "\"Bo,bo@example.edu,9\nCy,cy@example.edu,1": "row 4 opens a quotation mark",
		"Email,Role\na@example.edu,dean":                     `2 the role "dean"`,
		"Name,Town\nBo,Oslo":                                 "no row of headings",
		"Bo,bo@example.edu\nCy,cy@example.edu":               "no row of headings",
		"Name,Email\n":                                       "no people",
		"":                                                   "no row of headings",
		"PK\x03\x04":                                         "workbook",
		"N\x00a\x00":                                         "UTF-16 with no byte order mark",

		"Email\n" + strings.Repeat("a@example.edu\n", MaxRows+1): "more than 10000 rows",
	} {
		if _, problems, err := roster(file); !strings.Contains(fmt.Sprint(problems, err), want) {
			t.Errorf("%.120q: got %v, %v; want %s", file, problems, err, want)
		}
	}
}

func TestFillChangesOnlyTheMarks(t *testing.T) {
	people := []Person{{Login: "al@example.edu"}, {Login: "other@example.edu", StudentID: "007"}, {Login: "nobody@example.edu"}}
	german := strings.NewReplacer(`, `, `, `, ",", ";", ".00", ",00", "\n", "\r\n", `"`, "")
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	filled := strings.Replace(canvas, "edu,,,0.00", "edu,,8.00,0.00", 1)
	const moodle = "First name,Surname,ID number,Institution,Email address,Assignment: yax (Real)\nAl,O,,,al@example.edu,%s\n\nX,Y,,,x@example.edu,-"
	const worksheet = "Identifier,Full name,Email address,Status,Grade,Maximum Grade\nParticipant 1,Al O,al@example.edu,,%s,50.00\n"
	const blackboard = "Username\tStudent ID\tyax [Total Pts: 20 Score] |66\r\nz\t007\t%s\r\n"
	const translated = "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung\nTeilnehmer/in1,Al O,al@example.edu,,%s,\"50,000\"\n"
	const forms = "Email address,Assignment: yax (Real),Assignment: yax (Percentage),Assignment: yax (Feedback)\nal@example.edu,%s,-,\n"
	// The second row's ID is Canvas's own, and only looks like a student's.
	const french = "Student,ID,SIS Login ID,Section,Notes,yax (31),Current Score (2027)\n    Points Possible,,,,,\"1 000,00\",(lecture seule)\n" +
		"Al,1,al@example.edu,,,%s,\nStranger,007,stranger,,,,\n"
	for file, want := range map[string]string{
		fmt.Sprintf(translated, ""):       fmt.Sprintf(translated, `"40,00"`),
		fmt.Sprintf(forms, "-"):           fmt.Sprintf(forms, "80.00"),
		fmt.Sprintf(french, ""):           fmt.Sprintf(french, `"800,00"`),
		canvas:                            filled,
		"\uFEFF" + german.Replace(canvas): "\uFEFF" + german.Replace(filled),
		fmt.Sprintf(moodle, "-"):          fmt.Sprintf(moodle, "80.00"),
		fmt.Sprintf(worksheet, ""):        fmt.Sprintf(worksheet, "40.00"),

		encode(t, utf16, fmt.Sprintf(blackboard, "")): encode(t, utf16, fmt.Sprintf(blackboard, "16.00")),
	} {
		table, err := Read([]byte(file))
		if err != nil || len(table.Columns()) != 1 {
			t.Fatalf("%q: %v", file, err)
		}
		got, err := table.Fill(people, []Marks{{table.Columns()[0], 100, func(int) (float64, bool) { return 80, true }}})
		if err != nil || string(got) != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

func TestFormulasStayText(t *testing.T) {
	got := string(Write([][]string{{"=1+1", " +1", "-1", "@a", "\t=1", "a;=1", "a=1", "12.5"}}))
	if want := "\uFEFF'=1+1,' +1,'-1,'@a,' =1,a;'=1,a=1,12.5\r\n"; got != want {
		t.Errorf("got %q", got)
	}
}
