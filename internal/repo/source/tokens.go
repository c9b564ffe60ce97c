package source

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// tenthsPerChar is the tenths of a token that one of a Budget's Chars stands for.
const tenthsPerChar = 4

// meter estimates the tokens of a text, a character at a time. A tokenizer takes a common word whole, and starts a new
// token wherever the kind of character changes or letters stop looking like a word. The estimate errs on the high side.
type meter struct {
	chars, bytes, tenths int
	previous             rune
	consonants           int // how many have just come in a row
}

func (m *meter) add(r rune) {
	if m.consonants++; !isLower(r) || strings.ContainsRune("aeiou", r) {
		m.consonants = 0
	}
	m.chars, m.tenths, m.previous = m.chars+1, m.tenths+m.tenthsOf(r), r
	m.bytes += utf8.RuneLen(r)
}

func (m *meter) cost(b Budget) int {
	length := m.chars
	if b.InBytes {
		length = m.bytes
	}
	if !b.ByTokens {
		return length
	}
	return max(length, (m.tenths+tenthsPerChar-1)/tenthsPerChar)
}

// tenthsOf is the tenths of a token that r adds to what came before it.
func (m *meter) tenthsOf(r rune) int {
	const token = 10
	switch {
	case r >= utf8.RuneSelf:
		return tenthsOfNonASCII(r)
	case isLower(r) && m.consonants >= 3:
		return token
	case isLower(r) && isLower(m.previous):
		return 1
	case isLower(r) && isUpper(m.previous):
		return 5
	case isUpper(r) && isUpper(m.previous):
		return 7
	case isDigit(r) && isDigit(m.previous):
		return 5
	case r == ' ' && m.previous != 0, (r == ' ' || r == '\t') && r == m.previous:
		return 1 // it joins the next word, or an indent
	case m.previous == ' ' && (isDigit(r) || unicode.IsControl(r)):
		return 2 * token // the space could not join it
	case r == m.previous && strings.ContainsRune("-=*/#_.", r):
		return 3
	}
	return token
}

func tenthsOfNonASCII(r rune) int {
	switch {
	case 'А' <= r && r <= 'я':
		return 10
	case 'ぁ' <= r && r <= 'ヿ':
		return 16
	case '一' <= r && r <= '鿿':
		return 26 // a common one takes less, but tables hold the rare ones
	}
	return 10 * utf8.RuneLen(r) // no token is less than a byte
}

func isLower(r rune) bool { return 'a' <= r && r <= 'z' }
func isUpper(r rune) bool { return 'A' <= r && r <= 'Z' }
func isDigit(r rune) bool { return '0' <= r && r <= '9' }
