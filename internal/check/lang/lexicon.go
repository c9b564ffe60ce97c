package lang

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Lexicon reads the languages of one text.
type Lexicon struct {
	*dictionary
	// weights has one for each language: 0 if it is not read. Of two that know a word, the heavier gives its meaning.
	weights []int
	// IsUnlisted says that the text is mostly in a language that has no list.
	IsUnlisted bool
}

// Detect returns the lexicon for some prose. A language is read if it knows a third as many of the words as the one that knows most.
// English is always read, since plans in any language take their labels from it. So is a language that has a script to itself.
func Detect(prose string) Lexicon {
	d := loaded()
	all := Lexicon{dictionary: d, weights: slices.Repeat([]int{1}, len(d.languages))}
	index := func(code string) int {
		return slices.IndexFunc(d.languages, func(l language) bool { return l.code == code })
	}
	known := make([]int, len(d.languages))
	for rest := plain(prose); rest != ""; {
		class, length := all.next(rest)
		for e := range all.entriesAt(rest) {
			if e.isStem || len(e.text) == length {
				known[e.language]++
			}
		}
		if class == Foreign|Other {
			known[index(unlisted)]++
		}
		rest = rest[length:]
	}
	known[index(signs)] = 0
	most, lexicon := slices.Max(known), Lexicon{dictionary: d, weights: make([]int, len(known))}
	for i, l := range d.languages {
		if 3*known[i] >= max(most, 1) || l.code == english || l.code == signs || l.lists["own-script"] != nil {
			lexicon.weights[i] = 1 + 2*known[i]
		}
	}
	lexicon.weights[index(english)]++ // it wins a tie
	lexicon.IsUnlisted = most > 0 && lexicon.weights[index(unlisted)] == slices.Max(lexicon.weights)
	return lexicon
}

var (
	// boldLabel starts a line, and a sentence with it. A line that ends in bold ends one.
	boldLabel = regexp.MustCompile(`\n\s*\*\*([^*\n]{1,60}(?:[:：]\*\*|\*\*[:：]))`)
	boldEnd   = regexp.MustCompile(`([^:：\s])\*\*[ \r]*\n\s*([^\sa-z]|$)`)
	// tag is a box, or a mark such as [P] or (a).
	tag      = regexp.MustCompile(`^(?:\[(?:.|[a-z]{0,3}\d+)\]|\([a-z]\))`)
	emphasis = strings.NewReplacer("*", "", "__", "", "\\", "", "’", "'")
)

// plain puts prose in the form of the lists: in lower case, without emphasis, and with one space after each word.
func plain(prose string) string {
	if strings.Contains(prose, "\n") && strings.Contains(prose, "**") {
		prose = boldEnd.ReplaceAllString(boldLabel.ReplaceAllString(prose, ". $1"), "$1. $2")
	}
	return strings.Join(strings.Fields(strings.ToLower(emphasis.Replace(prose))), " ") + " "
}

// Append adds the words of some prose to a run.
func (l Lexicon) Append(words Words, prose string) Words {
	for rest := plain(prose); rest != ""; {
		class, length := l.next(rest)
		if class != 0 {
			words = append(words, class)
		}
		rest = rest[length:]
	}
	return words
}

// next returns the class and the length of what a text starts with. The class is 0 for what is neither a word nor a sign.
func (l Lexicon) next(text string) (class Class, length int) {
	if text[0] == ' ' {
		return 0, 1
	}
	if (text[0] == '[' || text[0] == '(') && tag.MatchString(text) {
		return Tag, len(tag.FindString(text))
	}
	var best entry
	for e := range l.entriesAt(text) {
		if cmp.Or(len(e.text)-len(best.text), l.weights[e.language]-l.weights[best.language]) > 0 {
			best = e
		}
	}
	first, size := utf8.DecodeRuneInString(text)
	switch word := text[:wordLength(text)]; {
	case best.isStem:
		return best.class, len(best.text) + wordLength(text[len(best.text):])
	case best.text != "":
		return best.class, len(best.text)
	case IsUnspaced(first) && !unicode.Is(unicode.Thai, first):
		return Other, l.unknownRun(text, size)
	case word == "":
		return 0, size
	case strings.ContainsFunc(word, unicode.IsDigit):
		return Tag, len(word)
	case strings.ContainsFunc(word, l.isForeign):
		return Foreign | Other, len(word)
	default:
		return Other, len(word)
	}
}

func (l Lexicon) isForeign(r rune) bool {
	return r >= utf8.RuneSelf && !strings.ContainsRune(l.letters, r)
}

// unknownRun returns where the characters of an unspaced script end that start no entry.
func (l Lexicon) unknownRun(text string, from int) int {
	for at, r := range text[from:] {
		for range l.entriesAt(text[from+at:]) {
			return from + at
		}
		if !IsUnspaced(r) {
			return from + at
		}
	}
	return len(text)
}

// entriesAt yields the entries with which a text starts, in the languages that are read.
func (l Lexicon) entriesAt(text string) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		for runes := 2; runes > 0; runes-- {
			for _, e := range l.entries[firstRunes(text, runes)] {
				if l.weights[e.language] > 0 && strings.HasPrefix(text, e.text) && (e.isStem || endsWord(text, len(e.text))) && !yield(e) {
					return
				}
			}
		}
	}
}

// endsWord reports whether no word goes on across an offset.
func endsWord(text string, at int) bool {
	last, _ := utf8.DecodeLastRuneInString(text[:at])
	return !isOfSpacedWord(last) || wordLength(text[at:min(len(text), at+2*utf8.UTFMax)]) == 0
}

// wordLength returns where a word of a spaced script ends. A hyphen or a dot within it is part of it.
func wordLength(text string) (length int) {
	for at, r := range text {
		if isOfSpacedWord(r) {
			length = at + utf8.RuneLen(r)
		} else if at > length || !strings.ContainsRune("-_.", r) {
			break
		}
	}
	return length
}

func isOfSpacedWord(r rune) bool {
	return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && (!IsUnspaced(r) || unicode.Is(unicode.Thai, r))
}

// IsUnspaced reports whether a letter is of a script whose words, or their endings, touch their neighbours with no space between.
func IsUnspaced(r rune) bool {
	const prolongedSound = 'ー' // it belongs to both Japanese syllabaries, and so to neither table
	return r >= 'ก' && (r == prolongedSound || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai))
}
