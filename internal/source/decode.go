package source

import (
	"bytes"
	"encoding/binary"
	"regexp"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// MaxTextBytes is the largest file that any tool reads or searches.
const MaxTextBytes = 10 << 20

// Encoding names how a file's bytes were read as text. Plain UTF-8 is "".
type Encoding string

// The encodings. Bytes do not say which single-byte code page they are in, so the commonest is assumed.
const (
	UTF8        Encoding = ""
	UTF16LE     Encoding = "utf-16le"
	UTF16BE     Encoding = "utf-16be"
	UTF32LE     Encoding = "utf-32le"
	UTF32BE     Encoding = "utf-32be"
	Windows1252 Encoding = "windows-1252"
	MixedUTF8   Encoding = "utf-8+windows-1252" // UTF-8 with a few stray bytes
)

// Decoded is a file as UTF-8, before redaction.
type Decoded struct {
	Text     []byte // shares the blob's memory when that is UTF-8 already
	Encoding Encoding
	blob     []byte
	bom      int
}

var lfsPointer = regexp.MustCompile(`^version https://(?:git-lfs|hawser)\.github\.com/spec/v1\r?\n(?:[^\n]*\n)*?oid sha256:[0-9a-f]{64}\r?\nsize (\d{1,18})\s*$`)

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

func decode(blob []byte) (Decoded, bool) {
	d := Decoded{blob: blob}
	switch {
	case bytes.HasPrefix(blob, []byte{0xff, 0xfe, 0, 0}):
		d.Encoding, d.bom = UTF32LE, 4
	case bytes.HasPrefix(blob, []byte{0, 0, 0xfe, 0xff}):
		d.Encoding, d.bom = UTF32BE, 4
	case bytes.HasPrefix(blob, []byte{0xff, 0xfe}):
		d.Encoding, d.bom = UTF16LE, 2
	case bytes.HasPrefix(blob, []byte{0xfe, 0xff}):
		d.Encoding, d.bom = UTF16BE, 2
	case bytes.IndexByte(blob, 0) >= 0:
		var ok bool
		if d.Encoding, ok = guessUTF16(blob); !ok {
			return d, false
		}
	default:
		if bytes.HasPrefix(blob, []byte{0xef, 0xbb, 0xbf}) {
			d.bom = 3
		}
		if d.Text = blob[d.bom:]; utf8.Valid(d.Text) {
			return d, true
		}
		d.Encoding = guessLegacy(d.Text)
	}
	d.Text = make([]byte, 0, len(blob))
	controls := 0
	for rest := blob[d.bom:]; len(rest) > 0; {
		r, size := d.Encoding.next(rest)
		if r <= 0 {
			return d, false
		}
		if r < ' ' && (r < '\t' || r > '\r') && r != 0x1a && r != 0x1b {
			controls++
		}
		d.Text, rest = utf8.AppendRune(d.Text, r), rest[size:]
	}
	return d, controls*50 <= len(d.Text)
}

// guessUTF16 recognises mostly-ASCII UTF-16 without a byte order mark, by where its zeros are.
func guessUTF16(blob []byte) (Encoding, bool) {
	sample := blob[:min(len(blob), 4096)]
	if len(blob)%2 != 0 || len(sample) < 8 {
		return UTF8, false
	}
	var zeros [2]int
	for i, b := range sample {
		if b == 0 {
			zeros[i%2]++
		}
	}
	switch most := len(sample) / 2 * 9 / 10; {
	case zeros[0] == 0 && zeros[1] >= most:
		return UTF16LE, true
	case zeros[1] == 0 && zeros[0] >= most:
		return UTF16BE, true
	}
	return UTF8, false
}

func guessLegacy(text []byte) Encoding {
	sequences, strays := 0, 0
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if size > 1 {
			sequences++
		} else if r == utf8.RuneError {
			strays++
		}
		text = text[size:]
	}
	if sequences >= strays {
		return MixedUTF8
	}
	return Windows1252
}

// next returns the first character of b and its size there, or -1 if b is not in this encoding.
func (e Encoding) next(b []byte) (rune, int) {
	if e == UTF16LE || e == UTF16BE {
		return e.nextUTF16(b)
	}
	if e == UTF32LE || e == UTF32BE {
		return e.nextUTF32(b)
	}
	if e == MixedUTF8 {
		if r, size := utf8.DecodeRune(b); size > 1 {
			return r, size
		}
	}
	if r := charmap.Windows1252.DecodeByte(b[0]); r != utf8.RuneError {
		return r, 1
	}
	return rune(b[0]), 1 // the five unassigned bytes keep their value, as in browsers
}

func (e Encoding) nextUTF16(b []byte) (rune, int) {
	unit := binary.LittleEndian.Uint16
	if e == UTF16BE {
		unit = binary.BigEndian.Uint16
	}
	if len(b) < 2 {
		return -1, 0
	}
	first := rune(unit(b))
	if !utf16.IsSurrogate(first) {
		return first, 2
	}
	if len(b) >= 4 {
		if r := utf16.DecodeRune(first, rune(unit(b[2:]))); r != utf8.RuneError {
			return r, 4
		}
	}
	return -1, 0
}

func (e Encoding) nextUTF32(b []byte) (rune, int) {
	unit := binary.LittleEndian.Uint32
	if e == UTF32BE {
		unit = binary.BigEndian.Uint32
	}
	if len(b) < 4 || !utf8.ValidRune(rune(unit(b))) {
		return -1, 0
	}
	return rune(unit(b)), 4
}

// blobOffset maps an offset in Text, at a character's start, to the offset in the blob.
func (d Decoded) blobOffset(offset int) int {
	if d.Encoding == UTF8 {
		return d.bom + offset
	}
	at := d.bom
	for offset > 0 {
		r, size := d.Encoding.next(d.blob[at:])
		at, offset = at+size, offset-utf8.RuneLen(r)
	}
	return at
}

// CountLines counts as Git does: a line ends at a line feed, and the last one need not have it.
func CountLines(text []byte) int {
	lines := bytes.Count(text, []byte{'\n'})
	if len(text) > 0 && text[len(text)-1] != '\n' {
		lines++
	}
	return lines
}
