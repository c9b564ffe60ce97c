package redact

import (
	"bytes"
	"maps"
	"slices"

	"github.com/betterleaks/betterleaks/config"
)

// startBytes is how many of a keyword's first bytes it is filed under.
const startBytes = 3

// keywords tells which rules a text may concern. The library's own matcher does that too, but takes as long to build as a check of a
// plan may take in all.
type keywords struct {
	// bucketOf has, for each start, 1 more than the index of its bucket, or 0.
	bucketOf [1 << (5 * startBytes)]uint16
	buckets  [][]keyword
	// always are the rules that have no keyword, or too short a one.
	always []string
}

type keyword struct {
	text  []byte
	rules []string
}

// startOf is the same for the two cases of a letter.
func startOf(text []byte) int { return int(text[0]&31)<<10 | int(text[1]&31)<<5 | int(text[2]&31) }

func newKeywords(rules *config.Config) *keywords {
	k := &keywords{always: slices.Clone(rules.NoKeywordRules)}
	for text, ids := range rules.KeywordToRules {
		if len(ids) == 0 || len(text) < startBytes {
			k.always = append(k.always, ids...)
			continue
		}
		bucket := &k.bucketOf[startOf([]byte(text))]
		if *bucket == 0 {
			k.buckets = append(k.buckets, nil)
			*bucket = uint16(len(k.buckets))
		}
		k.buckets[*bucket-1] = append(k.buckets[*bucket-1], keyword{[]byte(text), ids})
	}
	return k
}

// rulesFor returns, sorted, the rules of which a text has a keyword in any case.
func (k *keywords) rulesFor(text []byte) []string {
	found := map[string]bool{}
	add := func(ids []string) {
		for _, id := range ids {
			found[id] = true
		}
	}
	add(k.always)
	isSeen := map[*keyword]bool{}
	for rest := text; len(rest) >= startBytes; rest = rest[1:] {
		bucket := k.bucketOf[startOf(rest)]
		if bucket == 0 {
			continue
		}
		for i := range k.buckets[bucket-1] {
			if word := &k.buckets[bucket-1][i]; len(word.text) <= len(rest) && bytes.EqualFold(rest[:len(word.text)], word.text) && !isSeen[word] {
				isSeen[word] = true
				add(word.rules)
			}
		}
	}
	return slices.Sorted(maps.Keys(found))
}
