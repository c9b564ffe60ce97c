package clone

import (
	"encoding/binary"
	"iter"
	"math/bits"

	"github.com/groundplan/groundplan/internal/repo/syntax"
)

// blockBytes is how much of a text is looked at in one go: a bit for each byte.
const blockBytes = 64

// wordBits returns a bit for each of a text's first 64 bytes, which is set if syntax.IsWordByte is true of it.
func wordBits(text []byte) uint64 {
	if len(text) < blockBytes {
		var padded [blockBytes]byte
		copy(padded[:], text)
		text = padded[:]
	}
	block, order := (*[blockBytes]byte)(text), binary.LittleEndian
	return ofEight(order.Uint64(block[0:])) | ofEight(order.Uint64(block[8:]))<<8 |
		ofEight(order.Uint64(block[16:]))<<16 | ofEight(order.Uint64(block[24:]))<<24 |
		ofEight(order.Uint64(block[32:]))<<32 | ofEight(order.Uint64(block[40:]))<<40 |
		ofEight(order.Uint64(block[48:]))<<48 | ofEight(order.Uint64(block[56:]))<<56
}

// ofEight is wordBits for eight bytes at once. Adding 0x80-n to a byte below 0x80 sets its high bit if it is n or more.
func ofEight(bytes uint64) uint64 {
	const (
		each, high = 0x0101010101010101, 0x8080808080808080
		gather     = 0x0002040810204081 // moves the eight high bits to the top byte
	)
	ascii := bytes &^ high
	lower := ascii | 0x20*each
	return (bytes | (ascii+(0x80-'0')*each)&^(ascii+(0x7f-'9')*each) | (lower+(0x80-'a')*each)&^(lower+(0x7f-'z')*each) |
		(ascii+(0x80-'_')*each)&^(ascii+(0x7f-'_')*each)) & high * gather >> 56
}

// words yields where each word of a text starts and ends, but may leave out those that are shorter than shortest. Most words are, and
// they are dropped a block at a time.
func words(text []byte, shortest int) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		const longestDropped = 15
		shortest = min(shortest, longestDropped+1)
		var before uint64
		block := wordBits(text)
		for offset := 0; offset < len(text); offset += blockBytes {
			next := wordBits(text[min(offset+blockBytes, len(text)):])
			from := func(at int) uint64 { return block>>(at&63) | next<<1<<(63-at&63) }
			starts := block &^ (block<<1 | before>>63)
			for at := 1; at < shortest; at++ {
				starts &= from(at)
			}
			for ; starts != 0; starts &= starts - 1 {
				at := bits.TrailingZeros64(starts)
				start := offset + at
				end := start + bits.TrailingZeros64(^from(at))
				for end-start >= blockBytes && end < len(text) && syntax.IsWordByte(text[end]) {
					end++
				}
				if !yield(start, end) {
					return
				}
			}
			before, block = block, next
		}
	}
}
