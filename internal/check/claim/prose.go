package claim

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/check/lang"
	"github.com/groundplan/groundplan/internal/repo/syntax"
)

// barePath is a path in prose with what is attached to it. Brackets belong to it as the routers of web apps write them, in
// app/(shop)/[id]/page.tsx, and a backslash may escape them.
var barePath = regexp.MustCompile(`^(?:[A-Za-z]:[/\\])?(?:[\pL\pN\pM_.@$*+~/-]|\\?\[\[?(?:\.\.\.)?[\w$=.-]*[\w$]\\?\]\]?|\\?\((?:\$?[\w-]+|\.+)\\?\)[\w/.\\[]|\\)+` +
	`(?:(?:[:：]~?L?|#L)\d[\d,L:–~～〜－-]*|::[\w.:]*\w)?`)

// readProse finds the atoms in some prose: addresses, the markers of Codex, lines, paths and commits.
func (s *scanner) readProse(from, to int, inLink bool) {
	for at := from; at < to; {
		found, next := s.proseAtom(from, at, to)
		if found.place.End > at {
			found.inLink = found.inLink || inLink
			from = found.place.End
			if !s.endsRange(found) {
				s.atoms = append(s.atoms, found)
			}
		}
		at = max(next, found.place.End)
	}
}

// endsRange reports whether a line ends a range that the atom before starts, as in "line 3 to line 9". If so it joins the two.
func (s *scanner) endsRange(end atom) bool {
	if end.kind != linesAtom || len(s.atoms) == 0 || len(s.atoms[len(s.atoms)-1].ranges) == 0 {
		return false
	}
	previous := &s.atoms[len(s.atoms)-1]
	first, last := &previous.ranges[len(previous.ranges)-1], end.ranges[0]
	isRange := len(end.ranges) == 1 && first.endAt.IsEmpty() && last.endAt.IsEmpty() && first.Start < last.Start && previous.form == Prose &&
		patterns().through.MatchString(s.text[min(previous.place.End, end.place.Start):end.place.Start])
	if isRange {
		first.End, first.endAt, previous.place.End = last.Start, last.startAt, end.place.End
	}
	return isRange
}

// proseAtom reads what starts at an offset of some prose, and says where reading goes on. Only an atom has a place.
func (s *scanner) proseAtom(from, at, to int) (found atom, next int) {
	rest := s.text[at:min(to, at+maxReferenceBytes)]
	first, size := utf8.DecodeRuneInString(rest)
	switch {
	case strings.HasPrefix(rest, "http://") || strings.HasPrefix(rest, "https://"):
		address := s.text[at : at+urlLength(s.text[at:to])]
		if !strings.HasSuffix(s.text[:at], "<") {
			address = strings.TrimRight(address, `.,:;!?*_~'`)
		}
		found, _ = s.address(address, at)
		found.place = doc.Between(at, at+len(address))
		return found, at
	case strings.HasPrefix(rest, "【F:"):
		return readMarker(rest, at), at + size
	case !unicode.In(first, unicode.Letter, unicode.Digit) && !strings.ContainsRune(`_.@$~/\[(:`, first):
		return found, at + size
	}
	word := rest[:wordLength(rest)]
	if found = s.bareLines(from, at, to); found.kind == linesAtom {
		return found, at
	}
	if strings.ContainsAny(strings.TrimRight(word, ".,:;)*"), `./\`) || IsWellKnown(strings.TrimRight(word, ".,:;)*")) {
		verb, _, _ := strings.Cut(word, "/")
		if verb != word && !strings.Contains(word, ".") && s.document.Lexicon().Append(nil, verb).First().Is(lang.Action|lang.And) { // "create/modify"
			return found, at + len(word)
		}
		return barePathIn(word, at, size)
	}
	word = word[:len(word)-len(strings.TrimLeftFunc(word, func(r rune) bool { return r < utf8.RuneSelf && syntax.IsWordByte(byte(r)) }))]
	if len(word) >= shortestCommit && commitID.MatchString(word) && strings.ContainsAny(word, "abcdef") && strings.ContainsAny(word, "0123456789") {
		found = atom{kind: commitAtom, form: Prose, code: word, place: doc.Between(at, at+len(word))}
	}
	return found, at + max(size, len(word))
}

// dottedWord may be a file of a kind that is not known, and is no abbreviation.
var dottedWord = regexp.MustCompile(`^[A-Za-z][\w.-]{2,}\.[a-z]{2,}$`)

// hyphenated is a file's name in a compound word, as in "loan.ts-Datei".
var hyphenated = regexp.MustCompile(`^(.+\.\w+)-\p{Lu}\p{Ll}+$`)

// barePathIn reads the path with which a word starts.
func barePathIn(word string, at, firstSize int) (found atom, next int) {
	written := barePath.FindString(word)
	next = at + max(firstSize, len(written))
	if strings.HasPrefix(word, "[") && !strings.ContainsAny(strings.TrimRight(written[strings.IndexByte(written, ']')+1:], "."), "./") {
		return found, at + firstSize // brackets around a path are not part of it
	}
	written = strings.TrimRight(written, `.,:–~～〜－-*_\`)
	if compound := hyphenated.FindStringSubmatch(written); compound != nil && IsFileName(compound[1]) {
		written = compound[1]
	}
	trimmed := strings.TrimLeft(written, "~")
	if strings.HasPrefix(trimmed, "_") && len(written) < len(word) && strings.HasPrefix(word[len(written):], "_") { // emphasis
		trimmed = strings.TrimLeft(trimmed, "_")
	} else if strings.HasPrefix(written, "~/") {
		trimmed = written
	}
	at += len(written) - len(trimmed)
	switch ref, isPath := readReference(trimmed, at); {
	case isPath && (strings.Contains(trimmed, "/") || IsFileName(ref.paths[0])):
		found = atom{kind: pathAtom, form: Prose, reference: ref, place: doc.Between(at, at+len(trimmed))}
	case isPath && dottedWord.MatchString(trimmed):
		found = atom{form: Prose, code: trimmed, reference: ref, place: doc.Between(at, at+len(trimmed))}
	}
	return found, next
}

// counted follows a number that is no line.
var counted = regexp.MustCompile(`^(?:\s*(?:lines|chars|characters|bytes|files|times|ms|px|%)(?:\W|$)|\.\d|[A-Za-z_])`)

// bareLines reads numbers that start at an offset, if they are lines: L12, :12, or with a language's words for lines beside them.
func (s *scanner) bareLines(from, at, to int) (found atom) {
	const longest = 100
	rest := s.text[at:min(to, at+longest)]
	if digits := strings.TrimLeft(rest, ":~L"); !strings.ContainsFunc(digits[:min(len(digits), len("９"))], unicode.IsDigit) {
		return found
	}
	written := patterns().linesInProse.FindString(oneLine.Replace(rest))
	before, after := s.text[max(from, at-longest):at], s.text[at+len(written):min(to, at+len(written)+longest)]
	ref := readLines(written, at)
	if len(ref.ranges) == 0 || ref.ranges[0].Start == 0 || counted.MatchString(after) {
		return found
	}
	lead, trail, mayCount := lang.LineWords(before, after)
	previous, _ := utf8.DecodeLastRuneInString(strings.TrimRight(s.text[:at], "*"))
	isRange, isMarked := !ref.ranges[0].endAt.IsEmpty(), strings.HasPrefix(strings.TrimPrefix(written, "~"), "L")
	if lead+trail > 0 && (isRange || !mayCount) || written[0] == ':' && strings.ContainsRune("`(（ ", previous) || isMarked {
		const levels = 10 // L1 and L2 are as often those of a cache or of trust
		ref.isAbout = ref.isAbout || strings.Contains(before[len(before)-lead:], "~")
		found = atom{kind: linesAtom, form: Prose, code: written, reference: ref, place: doc.Between(at-lead, at+len(written)+trail)}
		found.needsPath = mayCount || isMarked && ref.ranges[0].End < levels
	}
	return found
}

// readMarker reads the marker with which a text starts, as Codex writes them: 【F:a.go†L1-L9】.
func readMarker(text string, at int) (found atom) {
	marker, _, isClosed := strings.Cut(text, "】")
	name, lines, hasLines := strings.Cut(strings.TrimPrefix(marker, "【F:"), "†")
	nameAt := at + len("【F:")
	if isClosed && hasLines && !strings.Contains(marker, "\n") && found.setPath(name, nameAt) {
		found.kind, found.form, found.place = pathAtom, Marker, doc.Between(at, at+len(marker+"】"))
		found.ranges = readLines(lines, nameAt+len(name+"†")).ranges
	}
	return found
}

// dottedFolder is how ./, ../ and .github/ start. Any other dot after a word starts the extension of a file that is named so.
var dottedFolder = regexp.MustCompile(`^\.[\w.-]{0,40}/`)

// wordLength returns where the first word of some prose ends: at white space or full-width punctuation, or where the words of an
// unspaced script meet a path, as twice in 不要修改src/loan.ts的内容. Folders and names in such a script, as in 文档/说明.md, stay whole.
func wordLength(prose string) int {
	var previous rune
	var isInPath, isInExtension bool
	for at, r := range prose {
		isASCIIWord := r < utf8.RuneSelf && syntax.IsWordByte(byte(r))
		switch {
		case unicode.IsDigit(previous) && strings.ContainsRune("～〜－", r): // within a range
		case r <= ' ', r >= '　' && r != '：' && !unicode.IsLetter(r), isInExtension && previous != '.' && lang.IsUnspaced(r):
			return at
		case !isInPath && lang.IsUnspaced(previous) && (isASCIIWord || r == '@' || r == '：' || r == '.' && dottedFolder.MatchString(prose[at:])):
			return at
		}
		isInPath = r == '/' || isInPath && (isASCIIWord || unicode.IsLetter(r) || strings.ContainsRune(".-@[]()$*+", r))
		isInExtension = r == '.' || isInExtension && (isASCIIWord || r == ':' || r == '-')
		previous = r
	}
	return len(prose)
}
