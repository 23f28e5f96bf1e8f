// Package search ranks short documents against a few typed words.
//
// A course is some thousands of passages, so each query reads them all: that takes a millisecond or two,
// and leaves no index to keep in step with release dates and new questions.
package search

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
)

// Document is something that can be found.
type Document struct {
	Kind, Title, URL string
	// Page is that of the course to which it belongs, if any.
	Page string
	Text string
	// Weight favours one kind of document over another.
	Weight float64

	title, text string
}

// Prepare readies a document for Find.
func Prepare(d Document) Document {
	d.title, d.text = fold(d.Title), fold(d.Text)
	return d
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// fold gives text in lower case, with a space before each word. DeepCopy is both one word and two.
func fold(text string) string {
	var folded strings.Builder
	for _, word := range strings.FieldsFunc(text, isSeparator) {
		folded.WriteString(" " + strings.ToLower(word))
		for i, letter := range word {
			if i > 0 && i < 40 && unicode.IsUpper(letter) && unicode.IsLower(rune(word[i-1])) {
				folded.WriteString(" " + strings.ToLower(word[i:]))
			}
		}
	}
	return folded.String()
}

const (
	maxTerms = 12
	// fillers say nothing of a question's subject. Alone, one may still be a name, as For is.
	fillers = " a an and are can do does for how i in is it my of on should that the this to what when which why with "
)

// termsOf gives the beginnings of words to look for, so that "mirrors" finds "mirror" and "mirrored".
func termsOf(query string) (terms []string) {
	for _, word := range strings.FieldsFunc(strings.ToLower(query), isSeparator) {
		if strings.Contains(fillers, " "+word+" ") && strings.ContainsFunc(query, unicode.IsSpace) {
			continue
		}
		for _, ending := range []string{"ing", "ies", "es", "ed", "s"} {
			if stem, cut := strings.CutSuffix(word, ending); cut && len(stem) >= 4 {
				word = stem
				break
			}
		}
		terms = append(terms, " "+word)
	}
	return terms[:min(len(terms), maxTerms)]
}

// Hit is a document that was found, with the stretch of it that shows why.
type Hit struct {
	Document
	Excerpt []Fragment
	score   float64
}

// Fragment is a word of an excerpt.
type Fragment struct {
	Text    string
	Matches bool
}

// Find returns the best documents. Rare words count for most, so a question can be typed as it would be asked.
func Find(documents []Document, query string, limit int) []Hit {
	terms := termsOf(query)
	scores, covered := make([]float64, len(documents)), make([]float64, len(documents))
	counts := make([]float64, len(documents))
	for _, term := range terms {
		holders := 0.0
		for i, d := range documents {
			if counts[i] = float64(4*strings.Count(d.title, term) + strings.Count(d.text, term)); counts[i] > 0 {
				holders++
			}
		}
		rarity := math.Log(1 + float64(len(documents))/max(holders, 1))
		for i, count := range counts {
			if count > 0 {
				scores[i] += rarity * count / (count + 2)
				covered[i]++
			}
		}
	}
	var hits []Hit
	for i, d := range documents {
		if isNamed(d.Title, query) {
			scores[i] *= 2
		}
		if share := covered[i] / float64(len(terms)); share >= 0.4 {
			hits = append(hits, Hit{Document: d, score: scores[i] * share * d.Weight})
		}
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(b.score, a.score) })
	hits = hits[:min(len(hits), limit)]
	for i := range hits {
		hits[i].Excerpt = excerpt(hits[i].Text, terms)
	}
	return hits
}

// isNamed says whether a query is a whole title, or the name after a package's.
func isNamed(title, query string) bool {
	_, name, _ := strings.Cut(title, ".")
	return strings.EqualFold(title, query) || strings.EqualFold(name, query)
}

func excerpt(text string, terms []string) (fragments []Fragment) {
	const before, length, shortest = 8, 32, 4
	words := strings.Fields(text)
	matches := func(word string) bool {
		folded := fold(word)
		return slices.ContainsFunc(terms, func(term string) bool { return len(term) >= shortest && strings.Contains(folded, term) })
	}
	from := max(slices.IndexFunc(words, matches)-before, 0)
	if from > 0 {
		fragments = append(fragments, Fragment{Text: "…"})
	}
	for _, word := range words[from:min(from+length, len(words))] {
		fragments = append(fragments, Fragment{word, matches(word)})
	}
	if from+length < len(words) {
		fragments = append(fragments, Fragment{Text: "…"})
	}
	return fragments
}
