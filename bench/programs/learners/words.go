//go:build ignore

// Makes up a text, counts its words, and looks for palindromes.
package main

import (
	"fmt"
	"sort"
	"strconv"
	"strings"
)

func reverse(word string) string {
	reversed := ""
	for _, letter := range word {
		reversed = string(letter) + reversed
	}
	return reversed
}

func main() {
	syllables := []string{"ka", "ko", "ok", "ak", "s", "Vi", "ew"}
	var text strings.Builder
	for i := 0; i < 300_000; i++ {
		for n := i * 31 % 2401; n > 0; n /= 7 {
			text.WriteString(syllables[n%7])
		}
		text.WriteString(" " + strconv.Itoa(i%10) + "\n")
	}
	counts := map[string]int{}
	palindromes := 0
	for _, word := range strings.Fields(text.String()) {
		word = strings.ToLower(word)
		counts[word]++
		if len(word) > 1 && word == reverse(word) {
			palindromes++
		}
	}
	var words []string
	for word := range counts {
		words = append(words, word)
	}
	sort.Strings(words)
	fmt.Println(len(words), words[100], counts[words[100]], palindromes)
}
