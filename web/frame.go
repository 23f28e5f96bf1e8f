package web

import (
	"html/template"
	"maps"
	"slices"
	"strings"

	"stride/server/store"
)

// Frame is what every page has around its content.
type Frame struct {
	Title string
	// Section names the link that is marked as current.
	Section string
	// Flash tells of the change that led to this page.
	Flash string

	// User has ID 0 if nobody is signed in, and Class has outside a class.
	User  store.User
	Class store.Membership
	// Base is the class's address.
	Base string
	// StudentView says that a member of staff has asked to be treated as a student.
	StudentView bool

	CSRF   string
	Nonce  string // lets CodeMirror add its style sheet
	Assets map[string]Asset

	// CourseStamp and Mistakes are for the author of a course that is served from a folder.
	CourseStamp string
	Mistakes    []string

	// Run is set on pages with cells.
	Run *RunBar
}

// Link is a title and where it leads.
type Link struct{ Title, URL string }

// Staff says that the reader sees everybody's work.
func (f Frame) Staff() bool { return f.Class.Role.Staff() }

// Instructor says that the reader can change the class.
func (f Frame) Instructor() bool { return f.Class.Role == store.Instructor }

// Token is the field that each form needs.
func (f Frame) Token() template.HTML { return tokenField(f.CSRF) }

func tokenField(token string) template.HTML {
	return template.HTML(`<input type="hidden" name="csrf" value="` + template.HTMLEscapeString(token) + `">`)
}

// Styles lists every style sheet, the book's first.
func (f Frame) Styles() []string {
	const book = "/static/book.css"
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(f.Assets)), func(name string) bool { return name == book || !strings.HasSuffix(name, ".css") })
	return append([]string{book}, others...)
}

// BundleURL is empty if CodeMirror is not bundled.
func (f Frame) BundleURL() string {
	if _, bundled := f.Assets[BundlePath]; bundled {
		return BundlePath
	}
	return ""
}

// Tab is a link of the navigation.
type Tab struct {
	Link
	Current bool
}

func (f Frame) tab(section, title, path string) Tab {
	return Tab{Link{title, f.Base + path}, section == f.Section}
}

// Tabs are a class's main links.
func (f Frame) Tabs() []Tab {
	tabs := []Tab{
		f.tab("contents", "Contents", ""), f.tab("notebooks", "Notebooks", "/notebooks"),
		f.tab("questions", "Q&A", "/questions"), f.tab("api", "API", "/api/par"),
	}
	if f.Staff() {
		tabs = append(tabs, Tab{Link{"Teach", f.Base + "/live"}, f.StaffTabs() != nil})
	}
	return tabs
}

// StaffTabs are the links among the pages for teaching, if this is one of them.
func (f Frame) StaffTabs() []Tab {
	tabs := []Tab{
		f.tab("live", "Live", "/live"), f.tab("gradebook", "Gradebook", "/gradebook"), f.tab("schedule", "Schedule", "/schedule"),
		f.tab("roster", "Roster", "/roster"), f.tab("log", "Log", "/log"), f.tab("workers", "Workers", "/workers"),
	}
	if f.Instructor() {
		tabs = append(tabs, f.tab("settings", "Settings", "/settings"))
	}
	if !f.Staff() || !slices.ContainsFunc(tabs, func(t Tab) bool { return t.Current }) {
		return nil
	}
	return tabs
}

// Message is a page that says why there is nothing else to show.
type Message struct {
	Frame
	Text string
}
