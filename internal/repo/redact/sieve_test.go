package redact

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func TestSieveKeepsAMatchIfThereIsOne(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	pieces := []string{"key", "KEY", "\u212aey", "\n", "\n", "\n\n", " ", "=", "ab", "abc", "x", "SG."}
	for _, pattern := range []string{
		`(?i)key\s{0,2}=\s?[a-c]{2}`, `\b(?:SG\.|key)[a-c]+(?:\s|$)`, `ab\n\n?key`, `^x(?s:.){0,3}KEY`, `(?s)key.*SG`, `(?m)^=\s{1,3}key$`,
		`[a-z]{7}`, `x[^a]{2,4}SG\.\z`, `key\nab`, `(?i)=([a-k]{4})`, `[^ =]{9}\s`,
	} {
		compiled, s := regexp.MustCompile(pattern), newSieve(pattern)
		for range 4000 {
			var text strings.Builder
			for range random.IntN(30) {
				text.WriteString(pieces[random.IntN(len(pieces))])
			}
			if kept := s.keep(newSifted([]byte(text.String()))); compiled.MatchString(text.String()) && !compiled.Match(kept) {
				t.Fatalf("%s matches %q, but not %q", pattern, text.String(), kept)
			}
		}
	}
}
