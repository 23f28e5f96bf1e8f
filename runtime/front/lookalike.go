package front

import (
	"fmt"
	"go/token"
	"strings"
	"unicode"
	"unicode/utf8"
)

// strayCharacter finds, in a lexeme, a character that slides and word processors put in place of Go's.
func strayCharacter(l Lexeme) (offset int, message string) {
	switch l.Kind {
	case token.ILLEGAL:
	case token.STRING, token.CHAR:
		// A literal that does not end may have been closed with a smart quote.
		quote := l.Literal[:1]
		if len(l.Literal) > 1 && strings.HasSuffix(l.Literal, quote) || quote == "`" {
			return 0, ""
		}
		if offset = strings.IndexAny(l.Literal, "“”‘’"); offset < 0 {
			return 0, ""
		}
	default:
		return 0, ""
	}
	r, _ := utf8.DecodeRuneInString(l.Literal[offset:])
	name, plain := lookalike(r)
	switch {
	case name == "":
		return 0, ""
	case plain == "":
		return offset, fmt.Sprintf("%s (%U), probably pasted from slides or a document; delete it", name, r)
	case plain == " ":
		return offset, fmt.Sprintf("%s (%U), probably pasted from slides or a document; type a plain space instead", name, r)
	}
	return offset, fmt.Sprintf("%s %c (%U), probably pasted from slides or a document; type %s instead", name, r, r, plain)
}

// lookalike names a character and gives what Go has in its place.
func lookalike(r rune) (name, plain string) {
	switch r {
	case '“', '”', '„', '‟', '″', '«', '»':
		return "smart quote", `"`
	case '‘', '’', '‚', '‛', '′', '´':
		return "smart quote", "'"
	case '\u00A0', '\u202F', '\u2007':
		return "no-break space", " "
	case '\v', '\f', '\u0085', '\u2028', '\u2029':
		return "soft line break", ""
	case '\uFEFF':
		return "byte order mark", ""
	case '–':
		return "en dash", "- or --"
	case '—':
		return "em dash", "- or --"
	case '−', '‐', '‑':
		return "typographic minus", "-"
	case '…':
		return "ellipsis", "..."
	case '×', '∗', '·', '⋅':
		return "multiplication sign", "*"
	case '÷', '∕', '⁄':
		return "division sign", "/"
	case '≤':
		return "mathematical sign", "<="
	case '≥':
		return "mathematical sign", ">="
	case '≠':
		return "mathematical sign", "!="
	case '≔':
		return "mathematical sign", ":="
	case '\u037E':
		return "Greek question mark", ";"
	case '•':
		return "bullet", ""
	}
	switch {
	case r >= '！' && r <= '～':
		return "full-width character", string(r - '！' + '!')
	case unicode.Is(unicode.Zs, r):
		return "typographic space", " "
	case unicode.Is(unicode.Cf, r):
		return "invisible character", ""
	}
	return "", ""
}

// foreignLetter describes the first letter of a name that only looks like ASCII, if there is one.
func foreignLetter(name string) string {
	for _, r := range name {
		switch {
		case r >= 'ﬀ' && r <= 'ﬆ':
			return fmt.Sprintf("%c is a ligature (%U), probably pasted from slides; type its letters one by one", r, r)
		case strings.ContainsRune("аеорсухіјѕАВЕКМНОРСТХοΑΒΕΖΗΙΚΜΝΟΡΤΧ", r), r >= 'Ａ' && r <= 'ｚ', r >= '𝐀' && r <= '𝚣':
			return fmt.Sprintf("%c (%U) only looks like a Latin letter; type the name again", r, r)
		}
	}
	return ""
}
