package claim

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/groundplan/groundplan/internal/repo/syntax"
)

// isUnspaced reports whether a letter is of a script whose words, or their endings, touch a path with no space between.
func isUnspaced(r rune) bool {
	const prolongedSound = 'ー' // it belongs to both Japanese syllabaries, and so to neither table
	return r >= utf8.RuneSelf && (r == prolongedSound || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai))
}

// dottedFolder is how ./, ../ and .github/ start. Any other dot after a word starts the extension of a file that is named so.
var dottedFolder = regexp.MustCompile(`^\.[\w.-]{0,40}/`)

// wordLength returns where the first word of some prose ends: at white space, or where the words of an unspaced script meet a
// path, as twice in 不要修改src/loan.ts的内容. Folders and names in such a script, as in 文档/说明.md, stay whole.
func wordLength(prose string) int {
	var previous rune
	var isInPath, isInExtension bool
	for at, r := range prose {
		isASCIIWord := r < utf8.RuneSelf && syntax.IsWordByte(byte(r))
		switch {
		case r == ' ' || r == '\n', isInExtension && previous != '.' && isUnspaced(r):
			return at
		case !isInPath && isUnspaced(previous) && (isASCIIWord || r == '@' || r == '.' && dottedFolder.MatchString(prose[at:])):
			return at
		}
		isInPath = r == '/' || isInPath && (isASCIIWord || unicode.IsLetter(r) || strings.ContainsRune(".-@[]*+", r))
		isInExtension = r == '.' || isInExtension && isASCIIWord
		previous = r
	}
	return len(prose)
}
