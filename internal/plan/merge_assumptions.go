package plan

import (
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/account"
	"github.com/groundplan/groundplan/internal/base/merge"
)

// Entry is an assumption as a merge takes it. The zero one is one that was removed.
type Entry struct {
	Text     string
	IsTicked bool
}

// entriesOf returns assumptions as the editor shows them. They are ticked only for a person, so that no merge can pass a model's
// confirmation off as theirs.
func entriesOf(assumptions []Assumption) []Entry {
	entries := make([]Entry, len(assumptions))
	for i, assumption := range assumptions {
		entries[i] = Entry{WithLF(assumption.Text), assumption.ByPerson()}
	}
	return entries
}

// line is the entry as a question about it shows it.
func (e Entry) line() string {
	box := "[ ] "
	switch {
	case e == Entry{}:
		return ""
	case e.IsTicked:
		box = "[x] "
	}
	return box + strings.ReplaceAll(e.Text, "\n", "\n    ") + "\n"
}

// mergeAssumptions is MergeAssumptions for a draft, whose choices settle the overlaps.
func (d Draft) mergeAssumptions(base, theirs []Entry) (merged []Entry, overlaps []Overlap) {
	merged = MergeAssumptions(base, entriesOf(d.Assumptions), theirs, func(index int, was, my, their Entry) []Entry {
		o := merge.Overlap{Line: index + 1, Base: was.line(), Mine: my.line(), Theirs: their.line()}
		overlap := d.question("assumptions-"+merge.ID(o), 0, o)
		overlaps = append(overlaps, overlap)
		return chosen(overlap.Choice, my, their)
	})
	return merged, overlaps
}

// MergeAssumptions makes in theirs the changes that lead from base to mine. Assumptions are matched by their words and not by their
// place, since a model that saves the list often reorders it. The result is in their order. settle returns what to keep of one that both
// sides have changed in different ways.
func MergeAssumptions(base, mine, theirs []Entry, settle func(index int, was, my, their Entry) []Entry) []Entry {
	if slices.Equal(base, theirs) {
		return mine
	}
	inMine, inTheirs := findAgain(base, mine), findAgain(base, theirs)
	// places has what stands for each of theirs, and then for the end of the list.
	places := make([][]Entry, len(theirs)+1)
	for i, their := range theirs {
		places[i] = []Entry{their}
	}
	placeOfMine := slices.Repeat([]int{-1}, len(mine))
	for i, was := range base {
		my, their, place := entryAt(mine, inMine[i]), entryAt(theirs, inTheirs[i]), inTheirs[i]
		kept := []Entry{their}
		if my != was && their != was && my != their {
			kept = settle(i, was, my, their)
		} else if my != was {
			kept = []Entry{my}
		}
		if place < 0 {
			place = len(theirs)
			kept = append(places[place], kept...)
		}
		places[place] = kept
		if inMine[i] >= 0 {
			placeOfMine[inMine[i]] = place
		}
	}
	// One of my own goes before the next that both of us have, or else at the end, ahead of those that they added there.
	place := len(theirs)
	for place > 0 && !slices.Contains(inTheirs, place-1) {
		place--
	}
	for i, my := range slices.Backward(mine) {
		if placeOfMine[i] >= 0 {
			place = placeOfMine[i]
		} else {
			places[place] = slices.Insert(places[place], 0, my)
		}
	}
	return withoutRepeats(slices.Concat(places...))
}

func entryAt(entries []Entry, index int) Entry {
	if index < 0 {
		return Entry{}
	}
	return entries[index]
}

func chosen(choice merge.Choice, my, their Entry) []Entry {
	switch choice {
	case merge.Mine:
		return []Entry{my}
	case merge.Theirs:
		return []Entry{their}
	}
	return []Entry{my, their}
}

// findAgain returns, for each of the base's entries, its index in a later list, or -1 if it was removed. One that is not there
// word for word is the new one that shares most of its words, or else one that has taken its place.
func findAgain(base, later []Entry) []int {
	found, isTaken := slices.Repeat([]int{-1}, len(base)), make([]bool, len(later))
	pairUp := func(score func(was, now int) float64) {
		for was := range base {
			best, bestScore := -1, 0.0
			for now := 0; now < len(later) && found[was] < 0; now++ {
				if !isTaken[now] && score(was, now) > bestScore {
					best, bestScore = now, score(was, now)
				}
			}
			if best >= 0 {
				found[was], isTaken[best] = best, true
			}
		}
	}
	ifSo := map[bool]float64{true: 1}
	pairUp(func(was, now int) float64 { return ifSo[base[was].Text == later[now].Text] })
	wordsBefore, wordsNow := wordSets(base), wordSets(later)
	pairUp(func(was, now int) float64 { return sharedPastHalf(wordsBefore[was], wordsNow[now]) })
	pairUp(func(was, now int) float64 {
		return ifSo[was == 0 && now == 0 || was > 0 && now > 0 && found[was-1] == now-1]
	})
	return found
}

// wordsCompared is how many of an assumption's words tell it from the others.
const wordsCompared = 50

func wordSets(entries []Entry) []map[string]bool {
	sets := make([]map[string]bool, len(entries))
	for i, each := range entries {
		words := strings.Fields(strings.ToLower(each.Text))
		sets[i] = map[string]bool{}
		for _, word := range words[:min(len(words), wordsCompared)] {
			sets[i][strings.Trim(word, ".,;:")] = true
		}
	}
	return sets
}

// sharedPastHalf returns by how much the words that two texts share are more than half of all theirs.
func sharedPastHalf(a, b map[string]bool) float64 {
	shared := 0
	for word := range a {
		if b[word] {
			shared += 2
		}
	}
	return float64(shared)/float64(max(1, len(a)+len(b))) - 0.5
}

// withoutRepeats keeps the first entry with each text, ticked if any of them is, and drops those that were removed.
func withoutRepeats(entries []Entry) (kept []Entry) {
	for _, each := range entries {
		if at := slices.IndexFunc(kept, func(other Entry) bool { return other.Text == each.Text }); at >= 0 {
			kept[at].IsTicked = kept[at].IsTicked || each.IsTicked
		} else if each != (Entry{}) {
			kept = append(kept, each)
		}
	}
	return kept
}

// attributeTicks is attribute for the entries of a merge. A new tick is the author's, who is a person. An empty box
// leaves a model's or a client's confirmation as it is.
func attributeTicks(entries []Entry, previous []Assumption, author account.Actor) []Assumption {
	texts := make([]AssumptionInput, len(entries))
	for i, each := range entries {
		texts[i].Text = each.Text
	}
	attributed := attribute(texts, previous, author)
	for i, each := range entries {
		switch wasTicked := attributed[i].ByPerson(); {
		case each.IsTicked && !wasTicked:
			attributed[i] = attributed[i].confirmedBy(author)
		case !each.IsTicked && wasTicked:
			attributed[i] = Assumption{Text: each.Text}
		}
	}
	return attributed
}
