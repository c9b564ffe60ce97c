package review

import (
	"slices"
	"sort"
	"strings"
)

// Anchor finds a passage again in any revision, so that no save has to move threads. Its texts are in loose form.
type Anchor struct {
	Passage string `json:"passage,omitempty"`
	// Contexts are those that only this occurrence of the passage had, the widest first. An empty one is among them if the
	// passage occurred once.
	Contexts []Context `json:"contexts,omitempty"`
	// Skip counts the earlier occurrences that even the widest context does not tell from this one.
	Skip int `json:"skip,omitempty"`
	// Section is "#" and the heading that the passage stood under, or "assumptions". It is "" where that was not noted.
	Section string `json:"section,omitempty"`
	// StartsInWord and EndsInWord say that the passage was cut out of a word on that side.
	StartsInWord bool `json:"startsInWord,omitempty"`
	EndsInWord   bool `json:"endsInWord,omitempty"`
}

// Context is what stands around a passage.
type Context struct {
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}

// The widths of a context, in bytes.
const (
	wide   = 64
	narrow = 12
)

// distinctive is how many bytes a passage and its context need to be known anywhere in a plan. Fewer may be there by chance.
const distinctive = 32

// mostLookalikes is how many places that read like a passage are tried. What has become that common no longer tells which it was.
const mostLookalikes = 100

// AnchorAt returns the anchor of a passage.
func (t Text) AnchorAt(passage Span) Anchor {
	start, _ := slices.BinarySearch(t.loose.offsets, int32(passage.Start))
	end, _ := slices.BinarySearch(t.loose.offsets, int32(passage.End))
	text := t.loose.text
	anchor := Anchor{Passage: text[start:end]}
	if start < end {
		found := t.spanOf(t.loose, start, end-start)
		anchor.Section, anchor.StartsInWord, anchor.EndsInWord = t.sectionAt(found.Start), t.isInWord(found.Start), t.isInWord(found.End)
	}
	around := func(before, after int) Context { return Context{tail(text[:start], before), head(text[end:], after)} }
	for _, context := range []Context{around(wide, wide), around(wide, 0), around(0, wide), around(narrow, 0), around(0, narrow), {}} {
		whole, at := context.Before+anchor.Passage+context.After, start-len(context.Before)
		if strings.Index(text, whole) == at && !strings.Contains(text[min(at+1, len(text)):], whole) {
			anchor.Contexts = append(anchor.Contexts, context)
		}
	}
	if len(anchor.Contexts) == 0 {
		widest := around(wide, wide)
		anchor.Contexts = []Context{widest}
		anchor.Skip = strings.Count(text[:start-len(widest.Before)], widest.Before+anchor.Passage+widest.After)
	}
	return anchor
}

// Locate returns where an anchor's passage is now, or the zero span if it is gone.
func (t Text) Locate(anchor Anchor) Span {
	if anchor.Passage == "" {
		return Span{}
	}
	for _, context := range anchor.Contexts {
		seen := 0
		for at := range occurrences(t.loose.text, context.Before+anchor.Passage+context.After) {
			seen++
			if seen > anchor.Skip+mostLookalikes {
				break
			}
			found := t.spanOf(t.loose, at+len(context.Before), len(anchor.Passage))
			if seen > anchor.Skip && t.couldBe(anchor, context, found) {
				return found
			}
		}
	}
	return Span{}
}

// couldBe reports whether text that reads like an anchor's passage in one of its contexts is that passage: it is not the part of
// a longer word, and it stands in the same section unless there is too much of it for chance.
func (t Text) couldBe(anchor Anchor, context Context, found Span) bool {
	if context.Before == "" && !anchor.StartsInWord && t.isInWord(found.Start) || context.After == "" && !anchor.EndsInWord && t.isInWord(found.End) {
		return false
	}
	return len(context.Before)+len(anchor.Passage)+len(context.After) >= distinctive ||
		anchor.Section == "" || anchor.Section == t.sectionAt(found.Start)
}

// sectionAt returns the Anchor.Section of a byte.
func (t Text) sectionAt(offset int) string {
	sections := t.sections()
	if after := sort.Search(len(sections), func(i int) bool { return sections[i].start > offset }); after > 0 {
		return sections[after-1].name
	}
	return "#"
}

// Place sets where each thread's passage is.
func (t Text) Place(threads []Thread) {
	for i := range threads {
		threads[i].At = t.Locate(threads[i].Anchor)
		if threads[i].At != (Span{}) {
			threads[i].Line = 1 + strings.Count(t.source[:threads[i].At.Start], "\n")
		}
	}
}
