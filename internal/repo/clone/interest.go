package clone

import "math"

// A word is looked at if it starts or ends as a sought one does, in this many letters of any case.
const endLetters = 3

// interest rules out nearly every word that is neither sought nor near one that is.
type interest struct {
	// starts and ends have a bit for each length of word that is of interest with those letters.
	starts, ends [1 << (5 * endLetters)]uint32
	shortest     int
}

func letters(b []byte) int { return int(b[0]&31)<<10 | int(b[1]&31)<<5 | int(b[2]&31) }

func (i *interest) reset() { *i = interest{shortest: math.MaxInt} }

// add takes an interest in a word and, if withNear is set, in those that it may be a slip for.
func (i *interest) add(word string, withNear bool) {
	const shorterBy, longerBy = 4, 6
	shortest, longest := len(word), len(word)
	if len(word) < endLetters {
		i.shortest = min(i.shortest, shortest)
		return
	} else if withNear {
		shortest, longest = max(endLetters, shortest-shorterBy), longest+longerBy
	}
	i.shortest = min(i.shortest, shortest)
	for length := shortest; length <= longest; length++ {
		i.starts[letters([]byte(word))] |= 1 << min(length, 31)
		if withNear {
			i.ends[letters([]byte(word[len(word)-endLetters:]))] |= 1 << min(length, 31)
		}
	}
}

func (i *interest) has(word []byte) bool {
	return len(word) < endLetters || (i.starts[letters(word)]|i.ends[letters(word[len(word)-endLetters:])])>>min(len(word), 31)&1 != 0
}
