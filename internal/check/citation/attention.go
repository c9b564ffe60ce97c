package citation

import (
	"fmt"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/change"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// QuotesRepository reports whether a report may hold words of the repository's: a name, a path or a signature that the plan did not
// write. Otherwise it says only that what the plan wrote is there, and may be shown without asking GitHub again.
func (r Report) QuotesRepository() bool {
	quotes := func(c Citation) bool {
		return c.Problem != "" || c.Written != "" || c.Found != nil || len(c.Suggestions) > 0
	}
	suggests := func(name UnknownName) bool { return len(name.Suggestions) > 0 }
	isCited := map[string]bool{"": true}
	for _, c := range r.Citations {
		isCited[c.Path] = true
	}
	isFoundElsewhere := func(c change.Planned) bool { return c.Exists && !isCited[c.Path] }
	return len(r.Omissions)+len(r.Mistakes) > 0 || slices.ContainsFunc(r.Changes, isFoundElsewhere) ||
		slices.ContainsFunc(r.Citations, quotes) || slices.ContainsFunc(r.UnknownNames, suggests)
}

// CountErrors returns how many of the diagnostics are errors.
func (r Report) CountErrors() (count int) {
	for _, diagnostic := range r.Diagnostics {
		if diagnostic.Severity == Error {
			count++
		}
	}
	return count
}

// Own is Of for one of the mentions that share a place, as paths in braces and several names do. It prefers the citation of the
// mention's own path and name.
func (r Report) Own(m claim.Mention) (found Citation, isCited bool) {
	for _, place := range r.PlacesOf(m) {
		c := r.Citations[place.Citation]
		if c.Written != m.Path && source.Composed(c.Path) != source.Composed(m.Path) {
			continue
		}
		if !isCited || m.Symbol != nil && c.Symbol == m.Symbol.String() {
			found, isCited = c, true
		}
	}
	if !isCited && !m.PathAt.IsEmpty() {
		return r.Of(m)
	}
	return found, isCited
}

// Attention returns a sentence for each citation that needs attention, which ends with where the plan has it.
func (r Report) Attention() []string {
	return r.attention(func(Citation) bool { return true })
}

// AttentionInBrief is Attention with one sentence for all that is only unread, for a reader who is not the plan's author.
func (r Report) AttentionInBrief() []string {
	sentences := r.attention(func(c Citation) bool { return !c.isOnlyUnread() })
	if unread := r.attention(Citation.isOnlyUnread); len(unread) > 0 {
		sentences = append(sentences, fmt.Sprintf("For %s nothing is wrong, but no model has read the code through the service.", Counted(len(unread), "citation")))
	}
	return sentences
}

func (c Citation) isOnlyUnread() bool { return c.State == Unread && c.Problem == "" }

// AttentionByUrgency is Attention with the citations that must be corrected first, for a list that may be cut.
func (r Report) AttentionByUrgency() []string {
	isUrgent := func(c Citation) bool { return c.State.IsWrong() || c.State == Ambiguous }
	return append(r.attention(isUrgent), r.attention(func(c Citation) bool { return !isUrgent(c) })...)
}

func (r Report) attention(isWanted func(Citation) bool) (sentences []string) {
	// The first mention of each citation is enough to say which assumption has it, but every mention must be mended.
	texts, mentions := make([]int, len(r.Citations)), make([]int, len(r.Citations))
	for _, place := range slices.Backward(r.Places) {
		texts[place.Citation] = place.Text
		mentions[place.Citation]++
	}
	for i, c := range r.Citations {
		sentence := c.Attention()
		if sentence == "" || !isWanted(c) {
			continue
		}
		where := fmt.Sprint("line ", c.Line)
		if c.Line == 0 {
			where = fmt.Sprint("assumption ", texts[i])
		}
		if mentions[i] > 1 {
			where += fmt.Sprintf(", cited %d times", mentions[i])
		}
		sentences = append(sentences, strings.TrimSuffix(sentence+" ("+where+") ["+c.Rule+"]", " []"))
	}
	return sentences
}

// WhatWasChecked says what was held against the commit, since "verified" is easily taken for "true". It is "" if nothing was.
func WhatWasChecked(citations []Citation) string {
	var counts []string
	for i, noun := range []string{"path", "line range", "name", "quote", "commit"} {
		if checked := slices.DeleteFunc(slices.Clone(citations), func(c Citation) bool { return !slices.Contains(c.Checked, Aspects[i]) }); len(checked) > 0 {
			counts = append(counts, Counted(len(checked), noun))
		}
	}
	if counts == nil {
		return ""
	}
	return "The check looked for what is cited (" + strings.Join(counts, ", ") + "), not at whether the plan is right about it."
}

// Counted returns a number with its noun.
func Counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// UnknownNamesHeading says what a list of unknown names is.
const UnknownNamesHeading = "These names are nowhere in the commit. Look them over: one that is new, or from elsewhere, needs no change."

func (n UnknownName) String() string {
	var remarks []string
	if n.Line > 0 {
		remarks = append(remarks, fmt.Sprint("line ", n.Line))
	}
	if len(n.Suggestions) > 0 {
		remarks = append(remarks, "similar: "+CodeList(n.Suggestions))
	}
	if len(remarks) == 0 {
		return Code(n.Name)
	}
	return Code(n.Name) + " (" + strings.Join(remarks, "; ") + ")"
}
