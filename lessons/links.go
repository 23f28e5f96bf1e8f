package lessons

import (
	"net/url"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"stride/lessons/reference"
)

// link is a reference within the course, such as "lesson:views#mirrors" or "api:par.For".
type link struct {
	file   string
	line   int
	target string
}

// address is where a link within the course leads. Every page of a class is equally deep, so it can be relative.
func address(target string) (string, bool) {
	switch kind, name, _ := strings.Cut(target, ":"); kind {
	case "lesson", "answer":
		return "../" + kind + "s/" + name, true
	case "exercise":
		return "../exercises/" + url.PathEscape(name), true
	case "api":
		return "../api/" + strings.Replace(name, ".", "#", 1), true
	}
	return "", false
}

const targetAttribute = "course-target"

// linker gives links within the course their addresses.
type linker struct{}

func (linker) Transform(root *ast.Document, _ text.Reader, _ parser.Context) {
	for node := range descendants(root) {
		if anchor, ok := node.(*ast.Link); ok {
			// The renderer leaves out attributes that it does not know.
			anchor.SetAttributeString(targetAttribute, string(anchor.Destination))
			if address, inCourse := address(string(anchor.Destination)); inCourse {
				anchor.Destination = []byte(address)
			}
		}
	}
}

func (d *document) noteLink(anchor *ast.Link) {
	attribute, _ := anchor.AttributeString(targetAttribute)
	target := attribute.(string)
	scheme, _, _ := strings.Cut(target, ":")
	if folder, isLesson := strings.CutSuffix(d.name, "/lesson.md"); isLesson && strings.HasPrefix(target, "#") {
		target = "lesson:" + folder + target
	}
	if _, inCourse := address(target); inCourse {
		d.links = append(d.links, link{d.name, d.line(anchor), target})
	} else if !slices.Contains([]string{"http", "https", "mailto"}, scheme) {
		d.mistakeAt(anchor, "the link %q leads nowhere; begin it with lesson:, exercise:, answer:, api: or https:", target)
	}
}

func (l *loader) checkLinks() {
	for _, link := range l.links {
		kind, name, _ := strings.Cut(link.target, ":")
		if kind == "api" && !reference.Has(name) {
			l.mistake(link.file, link.line, "the library has no %s", name)
		} else if kind != "api" && !l.targets[link.target] {
			l.mistake(link.file, link.line, "the course has no %s %q", kind, name)
		}
	}
}
