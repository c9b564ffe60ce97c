package claim

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/doc"
)

const notePattern = ` \((?:edited|deleted|deleted or moved|created|done|out of range) (?:since|at) [0-9a-f]{7}\)`

var (
	anyNote     = regexp.MustCompile(notePattern)
	leadingNote = regexp.MustCompile(`^(?:` + notePattern + `)`)
	// restOfNumber is what a list of lines may have after its last digit.
	restOfNumber = regexp.MustCompile(`^(?:[:C]\d+(?:-\d+)?)?\+?`)
	restOfTarget = regexp.MustCompile(`^>?(?:\s+"[^"\n]*")?\)`)
	restOfLink   = regexp.MustCompile(`^[^\]\n]*\](?:\((?:[^()\n]|\([^()\n]*\))*\)|\[[^\]\n]*\])?`)
)

// withoutNotes blanks out the notes of successors. They are no part of what a plan claims: their words are no intent, their
// commit is no citation, and they do not part a place from the lines or the name that follow it.
func withoutNotes(text string) string {
	return anyNote.ReplaceAllStringFunc(text, func(note string) string { return strings.Repeat(" ", len(note)) })
}

// ByPlace yields the mentions of a text in runs that share their Place, as the ranges of a list do.
func ByPlace(mentions []Mention) iter.Seq[[]Mention] {
	return func(yield func([]Mention) bool) {
		for start, end := 0, 0; start < len(mentions); start = end {
			for end < len(mentions) && mentions[end].Place == mentions[start].Place {
				end++
			}
			if !yield(mentions[start:end]) {
				return
			}
		}
	}
}

// findNotes gives each mention of a text its note. A link's text and its target share one.
func findNotes(text string, mentions []Mention) {
	isOfLines := map[doc.Span]bool{}
	for run := range ByPlace(mentions) {
		at := endOf(text, run)
		note := doc.Between(at, at)
		if strings.HasPrefix(text[at:], " (") {
			note.End += len(leadingNote.FindString(text[at:]))
		}
		for i := range run {
			run[i].Note = note
		}
		if !note.IsEmpty() && slices.ContainsFunc(run, Mention.HasLines) {
			isOfLines[note] = true
		}
	}
	for i, m := range mentions {
		mentions[i].IsDone = strings.Contains(text[m.Note.Start:m.Note.End], "done")
		mentions[i].Gone = strings.Contains(text[m.Note.Start:m.Note.End], "deleted") && (m.HasLines() || !isOfLines[m.Note])
	}
}

// endOf returns where all has been written of the mentions of one place: their lines, their brackets, and the link that they are in.
func endOf(text string, run []Mention) int {
	first, end := run[0], run[0].Place.End
	ahead := func() string { return text[end:min(len(text), end+2*maxReferenceBytes)] }
	if numbers := run[len(run)-1].Numbers(); numbers.End > end {
		between := text[end:numbers.End]
		end = numbers.End
		end += len(restOfNumber.FindString(ahead()))
		if strings.Count(between, "`")%2 == 1 && strings.HasPrefix(ahead(), "`") {
			end++
		}
		if strings.Count(between, "(") > strings.Count(between, ")") && strings.HasPrefix(ahead(), ")") {
			end++
		}
	}
	before := text[:first.Place.Start]
	switch isAddress := first.Form == LinkTarget || first.Form == Permalink; {
	case first.Form == InBlock || first.Form == InCommand:
	case strings.HasSuffix(before, "](") || strings.HasSuffix(before, "](<"):
		end += len(restOfTarget.FindString(ahead()))
	case isAddress && strings.HasSuffix(before, "<") && strings.HasPrefix(ahead(), ">"):
		end++
	case first.Form == Permalink && first.InCode:
		end += len(ahead()) - len(strings.TrimLeft(ahead(), "`"))
	case first.InLink && !isAddress:
		end += len(restOfLink.FindString(ahead()))
	}
	return end
}
