// Command ranks writes the thin shell that each rank of View needs, since Go's methods cannot be variadic in type.
// Its argument is the template.
package main

import (
	"bytes"
	"fmt"
	"go/format"
	"log"
	"os"
	"strings"
	"text/template"

	"stride/runtime/internal/core"
)

// rank is the data of the template.
type rank int

// Each joins a text for each dimension, in which # is its number and @ its index's name.
func (r rank) Each(text, separator string) string {
	var parts []string
	for d := range int(r) {
		parts = append(parts, strings.NewReplacer("#", fmt.Sprint(d), "@", "ijklmn"[d:d+1]).Replace(text))
	}
	return strings.Join(parts, separator)
}

// Params declares a parameter for each dimension, with a comma after them.
func (r rank) Params(name, typ string) string {
	if r == 0 {
		return ""
	}
	return r.Each(name, ", ") + " " + typ + ", "
}

// Next is the rank with one more dimension.
func (r rank) Next() rank { return r + 1 }

// UpTo lists the ranks of the subviews.
func (r rank) UpTo() []rank { return ranks()[:r+1] }

func (r rank) Dimensions() string {
	return [...]string{"one element", "one dimension", "two dimensions", "three dimensions", "four dimensions", "five dimensions", "six dimensions"}[r]
}

func ranks() []rank {
	all := make([]rank, core.MaxRank+1)
	for r := range all {
		all[r] = rank(r)
	}
	return all
}

func generate(templatePath string) ([]byte, error) {
	var text bytes.Buffer
	if err := template.Must(template.ParseFiles(templatePath)).Execute(&text, ranks()); err != nil {
		return nil, err
	}
	return format.Source(text.Bytes())
}

func main() {
	text, err := generate(os.Args[1])
	if err == nil {
		err = os.WriteFile("ranks.go", text, 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}
