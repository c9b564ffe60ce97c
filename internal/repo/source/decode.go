package source

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/wlynxg/chardet"
	"github.com/wlynxg/chardet/consts"
	"github.com/wlynxg/chardet/lookup"
	"github.com/wlynxg/chardet/probe"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
)

// MaxTextBytes is the largest file that is read or searched.
const MaxTextBytes = 10 << 20

const (
	// binaryPrefixBytes is how far into a file a NUL makes it binary, as in Git.
	binaryPrefixBytes = 8000
	// Guessing takes up to a second for 10 MiB, so it sees only this much. Every binary file pays for the smaller part.
	guessBytes     = 64 << 10
	wideGuessBytes = 512

	byteOrderMark = "\ufeff"
	// shiftToKanji is the escape with which Japanese text starts in ISO-2022-JP.
	shiftToKanji = "\x1b$B"
)

// Encoding names how a file's bytes were read as text: a character set in lower case, such as
// "utf-16le" or "shift_jis". Bytes seldom say which they are in, so it is a guess.
type Encoding string

// The encodings that are not a character set's name.
const (
	UTF8 Encoding = ""
	// DamagedUTF8 is UTF-8 but for a few bytes, and Unknown is text with no usable guess. In both, what is not UTF-8 shows as U+FFFD.
	DamagedUTF8 Encoding = "damaged-utf-8"
	Unknown     Encoding = "unknown"
)

// decoderNames are the names under which some of the library's guesses have a decoder. As in browsers,
// each of these decoders covers the whole of the guessed character set.
var decoderNames = map[string]string{"iso-8859-1": "windows-1252", "cp932": "shift_jis", "cp949": "euc-kr", "tis-620": "windows-874"}

// Decoded is a file as UTF-8, before redaction.
type Decoded struct {
	Text     []byte // shares the blob's memory when that is UTF-8 already
	Encoding Encoding
	blob     []byte
	charset  encoding.Encoding // nil for UTF8
	bom      int               // the bytes that were dropped from the start of Text
}

var lfsPointer = regexp.MustCompile(`^version https://(?:git-lfs|hawser)\.github\.com/spec/v1\r?\n(?:[^\n]*\n)*?oid ` +
	`sha256:[0-9a-f]{64}\r?\nsize (\d{1,18})\s*$`)

// Decode reads blob as text, or refuses it as binary or as an LFS pointer.
func Decode(path string, blob []byte) (Decoded, error) {
	if len(blob) <= 1024 && bytes.HasPrefix(blob, []byte("version https://")) {
		if match := lfsPointer.FindSubmatch(blob); match != nil {
			refusal := Refuse(LFSPointer, "The file is kept in Git LFS, so the commit holds only a pointer to it.").At(path)
			refusal.Size, _ = strconv.ParseInt(string(match[1]), 10, 64)
			return Decoded{}, refusal
		}
	}
	d, ok := decode(blob)
	if !ok {
		refusal := Refuse(Binary, "The file is binary, and only text can be read.").At(path)
		refusal.Size = int64(len(blob))
		return Decoded{}, refusal
	}
	return d, nil
}

func decode(blob []byte) (d Decoded, isText bool) {
	d = Decoded{Text: blob, blob: blob}
	hasNUL := startsWithNUL(blob)
	if !hasNUL && bytes.Contains(blob, []byte(shiftToKanji)) { // such a file is valid UTF-8 too
		text, isClean := decodeCleanly(japanese.ISO2022JP, blob)
		if isClean {
			return Decoded{Text: text, Encoding: "iso-2022-jp", blob: blob, charset: japanese.ISO2022JP}, true
		}
	}
	if hasNUL && !mayBeWide(sample(blob, hasNUL)) {
		return d, false
	}
	if hasNUL || !utf8.Valid(blob) {
		d.Encoding, d.charset = guess(sample(blob, hasNUL))
		if hasNUL && !d.Encoding.isWide() {
			return d, false
		}
		var err error
		if d.Text, err = d.charset.NewDecoder().Bytes(blob); err != nil || d.isNoise() {
			return d, false
		}
	}
	if bytes.HasPrefix(d.Text, []byte(byteOrderMark)) {
		d.Text, d.bom = d.Text[len(byteOrderMark):], len(byteOrderMark)
	}
	return d, true
}

// Encode returns another text as the decoded file would hold it: in its character set, and with its byte order mark.
// It reports false if the set lacks a character, or if the file's own text would not come back as the same bytes.
func (d Decoded) Encode(text []byte) (blob []byte, isExact bool) {
	mark, encoder := []byte(byteOrderMark[:d.bom]), cmp.Or(d.charset, encoding.Nop).NewEncoder()
	again, err := encoder.Bytes(slices.Concat(mark, d.Text))
	if err != nil || !bytes.Equal(again, d.blob) {
		return nil, false
	}
	blob, err = encoder.Bytes(slices.Concat(mark, text))
	return blob, err == nil
}

func startsWithNUL(data []byte) bool {
	return bytes.IndexByte(data[:min(len(data), binaryPrefixBytes)], 0) >= 0
}

// sample returns a bounded part of a blob. Of text, that is the words beyond ASCII: the code around a
// comment is the same in every character set, and would outweigh it.
func sample(blob []byte, hasNUL bool) (words []byte) {
	if hasNUL {
		return slices.Clip(blob[:min(len(blob), wideGuessBytes)])
	}
	for word := range bytes.FieldsFuncSeq(blob, func(r rune) bool { return r <= ' ' }) {
		if len(words) >= guessBytes {
			break
		}
		if slices.Max(word) >= utf8.RuneSelf {
			words = append(append(words, word[:min(len(word), guessBytes)]...), ' ')
		}
	}
	return words
}

// mayBeWide reports whether guess could take some bytes for UTF-16 or UTF-32. It spares each binary file the half millisecond in which
// the library builds its models of the other character sets.
func mayBeWide(data []byte) bool {
	for _, mark := range []string{consts.UTF16LEBOM, consts.UTF16BEBOM, consts.UTF32BEBOM} { // the first also starts that of UTF-32LE
		if bytes.HasPrefix(data, []byte(mark)) {
			return true
		}
	}
	return probe.NewUTF1632Probe().Feed(data) == consts.FoundItProbingState
}

// guess asks the library which character set some bytes are in.
func guess(data []byte) (Encoding, encoding.Encoding) {
	if isMostlyUTF8(data) {
		return DamagedUTF8, unicode.UTF8
	}
	detector := chardet.NewUniversalDetector(consts.AllLangFilter)
	detector.MinimumThreshold = 0 // its best guess, however little it has to go on
	detector.Feed(data)
	name := strings.ToLower(detector.GetResult().Charset)
	name = cmp.Or(decoderNames[name], name)
	if name == "windows-1252" && isKanaInShiftJIS(data) { // its answer when there is too little to go on
		name = "shift_jis"
	}
	charset, _ := lookup.LookupEncoding(name)
	if charset == nil || name == "utf-8" { // the file as a whole is known not to be
		return Unknown, unicode.UTF8
	}
	return Encoding(name), charset
}

// isMostlyUTF8 reports whether half the words of a sample are UTF-8, or four characters for each byte that is not. In other character
// sets that is rare chance. The library gives UTF-8 up at the first bad byte.
func isMostlyUTF8(words []byte) bool {
	if bytes.IndexByte(words, 0) >= 0 {
		return false
	}
	all, good, characters := 0, 0, 0
	for word := range bytes.SplitSeq(bytes.TrimSuffix(words, []byte(" ")), []byte(" ")) {
		all++
		if utf8.Valid(word) {
			good++
		}
	}
	valid := bytes.ToValidUTF8(words, nil)
	for _, r := range string(valid) {
		if r >= utf8.RuneSelf {
			characters++
		}
	}
	return 2*good >= all || characters >= 4*(len(words)-len(valid))
}

// isKanaInShiftJIS reports whether some bytes are valid Shift_JIS and have kana. As Western text each would start with ‚ or ƒ.
func isKanaInShiftJIS(data []byte) bool {
	text, isClean := decodeCleanly(japanese.ShiftJIS, data)
	return isClean && bytes.ContainsFunc(text, func(r rune) bool { return 'ぁ' <= r && r <= 'ヶ' })
}

// decodeCleanly reports false if the character set has no meaning for some of the bytes.
func decodeCleanly(charset encoding.Encoding, data []byte) (text []byte, isClean bool) {
	text, err := charset.NewDecoder().Bytes(data)
	return text, err == nil && !bytes.ContainsRune(text, utf8.RuneError)
}

// isWide reports whether the encoding writes plain text with NUL bytes.
func (e Encoding) isWide() bool {
	return strings.HasPrefix(string(e), "utf-16") || strings.HasPrefix(string(e), "utf-32")
}

// isNoise reports whether what was decoded is binary data after all: it has an early NUL, or over one control character in 50 bytes.
func (d Decoded) isNoise() bool {
	controls, wide := 0, d.Encoding.isWide()
	for _, r := range string(d.Text) {
		if r < ' ' && (r < '\t' || r > '\r') && r != 0x1a && r != 0x1b || wide && r == utf8.RuneError {
			controls++
		}
	}
	return controls*50 > len(d.Text) || startsWithNUL(d.Text)
}

// blobOffset maps an offset in Text, at a character's start, to the offset in the blob.
func (d Decoded) blobOffset(offset int) int {
	switch {
	case d.charset == nil:
		return d.bom + offset
	case offset == len(d.Text):
		return len(d.blob)
	}
	// A decoder stops at the first character for which there is no room.
	_, consumed, _ := d.charset.NewDecoder().Transform(make([]byte, d.bom+offset), d.blob, true)
	return consumed
}

// CountLines counts as Git does: a line ends at a line feed, and the last one need not have it.
func CountLines(text []byte) int {
	lines := bytes.Count(text, []byte{'\n'})
	if len(text) > 0 && text[len(text)-1] != '\n' {
		lines++
	}
	return lines
}
