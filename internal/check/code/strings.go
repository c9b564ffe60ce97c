package code

import (
	"bytes"
	"path"
)

// Bare returns the code of a file, and the same with the text of its strings blanked out too. The quotes stay, and so does the code that
// a string has in braces.
func Bare(file string, text []byte) (withStrings, bare Code) {
	withStrings, bare = bytes.Clone(text), bytes.Clone(text)
	extension := path.Ext(file)
	scan := scanner{style: styleOf(file), text: text, unclosed: map[string]bool{}, hasLifetimes: extension == ".rs"}
	for token, isComment := range scan.tokens() {
		if isComment {
			blank(withStrings[token.start:token.end])
			blank(bare[token.start:token.end])
		} else {
			blankText(bare[token.start+1:token.end-1], interpolates(extension, text[:token.start+1]))
		}
	}
	return withStrings, bare
}

func blank(text []byte) {
	for i := range text {
		if text[i] != '\n' {
			text[i] = ' '
		}
	}
}

// interpolates reports whether the string that a text ends by opening may have code in braces.
func interpolates(extension string, opening []byte) bool {
	switch extension {
	case ".kt", ".rb", ".dart", ".ex", ".exs":
		return true
	case ".go":
		return false
	}
	return bytes.HasSuffix(opening, []byte("`")) || len(opening) > 1 && bytes.ContainsAny(opening[len(opening)-2:len(opening)-1], "f$")
}

// blankText blanks the inside of a string, but for what it interpolates.
func blankText(text []byte, hasCode bool) {
	for hasCode {
		start := bytes.IndexByte(text, '{')
		length := bytes.IndexByte(text[start+1:], '}')
		if start < 0 || length < 0 {
			break
		}
		blank(text[:start])
		text = text[start+length+2:]
	}
	blank(text)
}
