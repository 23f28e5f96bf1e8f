// Package docs is the manual. Its tests follow the links and run the commands.
package docs

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

const readme = "../README.md"

type page struct {
	path   string
	source []byte
	root   ast.Node
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readPage(t *testing.T, path string) page {
	source, err := os.ReadFile(path)
	check(t, err)
	return page{path, source, goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))}
}

func pages(t *testing.T) (all []page) {
	paths, err := filepath.Glob("*.md")
	check(t, err)
	for _, path := range append(paths, readme) {
		all = append(all, readPage(t, path))
	}
	return all
}

func each[N ast.Node](p page) (nodes []N) {
	_ = ast.Walk(p.root, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // it returns no error
		if n, ok := node.(N); ok && entering {
			nodes = append(nodes, n)
		}
		return ast.WalkContinue, nil
	})
	return nodes
}

func (p page) links() (targets []string) {
	for _, link := range each[*ast.Link](p) {
		targets = append(targets, string(link.Destination))
	}
	for _, image := range each[*ast.Image](p) {
		targets = append(targets, string(image.Destination))
	}
	return targets
}

var notInAnchors = regexp.MustCompile(`[^\pL\pN _-]`)

func (p page) hasAnchor(anchor string) bool {
	for _, heading := range each[*ast.Heading](p) {
		words := notInAnchors.ReplaceAllString(strings.ToLower(string(heading.Lines().Value(p.source))), "")
		if strings.ReplaceAll(words, " ", "-") == anchor {
			return true
		}
	}
	return false
}

func TestLinksLeadSomewhere(t *testing.T) {
	linked := map[string]bool{readme: true}
	for _, p := range pages(t) {
		for _, target := range p.links() {
			if strings.HasPrefix(target, "https://") {
				continue
			}
			file, anchor, _ := strings.Cut(target, "#")
			path := p.path
			if file != "" {
				path = strings.TrimPrefix(filepath.Join(filepath.Dir(p.path), file), "../docs/")
			}
			if _, err := os.Stat(path); err != nil || anchor != "" && !readPage(t, path).hasAnchor(anchor) {
				t.Errorf("%s: %s leads nowhere", p.path, target)
			}
			linked[path] = linked[path] || p.path == readme
		}
	}
	for _, p := range pages(t) {
		if !linked[p.path] {
			t.Errorf("the README does not list %s", p.path)
		}
	}
}
