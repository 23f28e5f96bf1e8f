package lessons

import (
	"crypto/sha256"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// Quiz is a question with options, of which one or more are right.
type Quiz struct {
	ID       string
	Question template.HTML
	Options  []Option
}

// Option is one choice of a Quiz.
type Option struct {
	// Key comes from the option's words, so that an answer keeps its meaning when options are added or moved.
	Key   string
	Label template.HTML
	Right bool
	// Why is shown to those who choose it.
	Why template.HTML
}

// Quiz returns the quiz with an id, or nil.
func (b *Body) Quiz(id string) *Quiz {
	if at := slices.IndexFunc(b.Quizzes, func(q *Quiz) bool { return q.ID == id }); at >= 0 {
		return b.Quizzes[at]
	}
	return nil
}

// RightKeys are those of the right options.
func (q *Quiz) RightKeys() (keys []string) {
	for _, option := range q.Options {
		if option.Right {
			keys = append(keys, option.Key)
		}
	}
	return keys
}

// Known leaves out the keys that no option has any more, and puts the rest in the options' order.
func (q *Quiz) Known(keys []string) (known []string) {
	for _, option := range q.Options {
		if slices.Contains(keys, option.Key) {
			known = append(known, option.Key)
		}
	}
	return known
}

// Solved says whether keys are just the right options.
func (q *Quiz) Solved(keys []string) bool { return slices.Equal(q.Known(keys), q.RightKeys()) }

func (d *document) quiz(b *Body, node ast.Node, words []string) *Quiz {
	quiz := &Quiz{}
	if len(words) == 1 && strings.HasPrefix(words[0], "id=") {
		quiz.ID = words[0][len("id="):]
	}
	d.checkID(b, node, quiz.ID, "```quiz id=which-layout")

	// The blank lines keep the inner document's line numbers those of the file.
	inner := d.parse(d.name, strings.Repeat("\n", d.line(node))+d.code(node))
	for _, part := range children(inner.root) {
		if part.Kind() != ast.KindList || part.NextSibling() != nil {
			quiz.Question += inner.render(part)
			continue
		}
		for _, item := range children(part) {
			option := inner.option(item)
			if len(quiz.Known([]string{option.Key})) > 0 {
				inner.mistakeAt(item, "two options have the same words")
			}
			quiz.Options = append(quiz.Options, option)
		}
	}
	if quiz.Question == "" || len(quiz.Options) < 2 || quiz.RightKeys() == nil {
		d.mistakeAt(node, "a quiz is a question and then a list of two or more options, with [x] before those that are right")
	}
	return quiz
}

func (d *document) option(item ast.Node) (option Option) {
	parts := children(item)
	if len(parts) == 0 {
		d.mistakeAt(item, "an option is empty")
		return option
	}
	label := string(unwrap(d.render(parts[0])))
	if box := strings.ToLower(label[:min(4, len(label))]); box == "[ ] " || box == "[x] " {
		option.Right, label = box == "[x] ", strings.TrimSpace(label[4:])
	} else {
		d.mistakeAt(parts[0], "begin an option with [ ], or with [x] if it is right")
	}
	sum := sha256.Sum256([]byte(strings.Join(strings.Fields(label), " ")))
	option.Key, option.Label = fmt.Sprintf("%x", sum[:6]), template.HTML(label)
	for _, part := range parts[1:] {
		if part.Kind() != ast.KindBlockquote {
			d.mistakeAt(part, "after an option's one paragraph, only its explanation may follow, on lines that begin with >")
		}
		for _, paragraph := range children(part) {
			option.Why += d.render(paragraph)
		}
	}
	return option
}
