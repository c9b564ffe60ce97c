package clone

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/groundplan/groundplan/internal/repo/syntax"
	"github.com/groundplan/groundplan/internal/testing/testkit"
)

func TestWordsAreThoseThatOneByteAtATimeGives(t *testing.T) {
	testkit.SeedProperties()
	piece := rapid.OneOf(rapid.SliceOf(rapid.Byte()), rapid.SliceOfN(rapid.ByteRange('a', 'z'), 50, 140))
	rapid.Check(t, func(t *rapid.T) {
		text, shortest := slices.Concat(rapid.SliceOf(piece).Draw(t, "text")...), rapid.IntRange(1, 20).Draw(t, "shortest")
		var got, want [][2]int
		for start, end := range words(text, shortest) {
			if end-start >= shortest {
				got = append(got, [2]int{start, end})
			}
		}
		for start, end := 0, 0; start < len(text); start = end + 1 {
			for end = start; end < len(text) && syntax.IsWordByte(text[end]); {
				end++
			}
			if end-start >= shortest {
				want = append(want, [2]int{start, end})
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
