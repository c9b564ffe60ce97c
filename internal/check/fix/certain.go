// Package fix decides which corrections are certain enough to be made unasked, and makes them. A rule proposes one where it finds
// a single other place. That stays a suggestion unless the sentence would still mean what it did, and all that is claimed holds there.
package fix

import (
	"context"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/evidence"
	"github.com/groundplan/groundplan/internal/check/lang"
	"github.com/groundplan/groundplan/internal/check/resolve"
	"github.com/groundplan/groundplan/internal/check/rule"
	"github.com/groundplan/groundplan/internal/repo/filekind"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/syntax"
)

// Certain returns the certain corrections of a pass that has run, by subject. None is certain in a sentence that cannot be read.
func Certain(ctx context.Context, pass *rule.Pass, reader *evidence.Reader) map[int]*citation.Target {
	plan := planPaths{pass.Paths, map[string]claim.Intent{}, map[pathOnLine]bool{}}
	for _, s := range pass.Subjects {
		if slices.Index(claim.Intents, s.Intent) > slices.Index(claim.Intents, plan.strongest[s.Facts.Path]) {
			plan.strongest[s.Facts.Path] = s.Intent
		}
		plan.onLine[pathOnLine{s.Facts.Path, s.Text, s.Line}] = true
	}
	fixes := map[int]*citation.Target{}
	for i, outcome := range pass.Outcomes {
		if outcome.Finding == nil || outcome.Finding.Fix == nil || outcome.Finding.IsIgnored || pass.Subjects[i].IsUnlisted {
			continue
		}
		s, to := pass.Subjects[i], *outcome.Finding.Fix
		// It gains no lines, and one line stays one unless it is that of a longer quote.
		if !s.HasLines() {
			to.StartLine, to.EndLine = 0, 0
		} else if s.EndAt.IsEmpty() && s.Facts.Code.Verdict == 0 {
			to.EndLine = to.StartLine
		}
		if mayTakeLines(s, to.Lines()) && (to.Path == s.Facts.Path || plan.mayTakePath(s, to.Path)) && plan.holdsAt(ctx, s, to, reader) {
			fixes[i] = &to
		}
	}
	return fixes
}

// mayTakeLines reports whether other lines can be the same code that the mention meant. A range of a very different length is not:
// it was a part of what was found, or held more. What is to be deleted keeps its length exactly.
func mayTakeLines(s rule.Subject, to source.LineRange) bool {
	const slack = 5
	was, now := s.Lines.Length(), to.Length()
	switch {
	case !s.HasLines() || to == s.Facts.Lines(): // at most it is cut to the file's end
		return true
	case s.Symbol != nil && len(s.Symbol.OrAt) > 0: // any range of the list may be the name's
		return false
	case s.Intent == claim.Delete:
		return was == now
	}
	return s.EndAt.IsEmpty() || max(was-now, now-was) <= max(slack, max(was, now)/3)
}

// planPaths is what a plan as a whole says of its paths.
type planPaths struct {
	*resolve.Resolver
	// strongest is the strongest intent with which each is mentioned.
	strongest map[string]claim.Intent
	onLine    map[pathOnLine]bool
}

type pathOnLine struct {
	path       string
	text, line int
}

// mayTakePath reports whether a mention can have meant another file. That the two share a name is never enough.
func (p planPaths) mayTakePath(s rule.Subject, to string) bool {
	from, name, isMissing := s.Facts.Path, s.Symbol, s.Meant.Standing == resolve.Absent
	marks := func(intent claim.Intent) bool { return p.strongest[from] == intent || p.strongest[to] == intent }
	switch {
	case marks(claim.New), marks(claim.Delete), p.onLine[pathOnLine{to, s.Text, s.Line}], s.Sentence.Is(lang.Delete), s.IsUnlisted:
		return false // the plan acts on just that path or tells the two apart, or the other file may be the one to keep
	case s.Form == claim.Prose && strings.ContainsFunc(s.Path, func(r rune) bool { return r > unicode.MaxASCII }):
		return false // it may have taken in a word of its sentence
	case s.Form == claim.InBlock && s.Intent == claim.Edit:
		return false // a diff names its file several times
	case isMissing && p.isSlipFor(from, to):
		// A bare path may be the subject of any sentence, even one that takes it away in words that we do not know.
		return s.ClaimsText() || s.InLink || strings.HasPrefix(s.Path, "@") || marks(claim.Edit) || strings.EqualFold(from, to)
	case marks(claim.Edit), s.IsAside, s.Sentence.Is(lang.Maybe | lang.Example | lang.Elsewhere | lang.Absent), s.Up > 0, s.Form == claim.LinkTarget:
		return false // it may tell how things will be, or be written from another folder
	case !syntax.IsWordByte(from[0]) && isMissing, filekind.OfPath(from) != filekind.OfPath(to), path.Ext(from) != path.Ext(to):
		return false // it may have taken in the sentence's punctuation, or the other is another kind of file
	case name != nil && (name.Role == claim.Use || name.Role == claim.Import || len(name.Qualifiers) > 0 && !unicode.IsUpper(rune(name.Qualifiers[0][0]))):
		return false // nothing says where os.WriteFile or s.save is defined
	case isMissing:
		return s.ClaimsText()
	}
	// The file exists, so either it or the claim is wrong.
	return s.Stance != claim.Proposed && (name == nil || name.Role == claim.Definition)
}

// isSlipFor reports whether a path that does not exist is another but for its case, or for one letter that is added, dropped or
// swapped in one folder. A letter in the place of another is how people tell folders apart, as in service-a and service-b.
func (p planPaths) isSlipFor(written, meant string) bool {
	ours, theirs := strings.Split(written, "/"), strings.Split(meant, "/")
	at := 0
	for at < min(len(ours), len(theirs))-1 && ours[at] == theirs[at] {
		at++
	}
	sorted := func(name string) []rune { return slices.Sorted(slices.Values([]rune(name))) }
	isReplacement := len(ours[at]) == len(theirs[at]) && !slices.Equal(sorted(ours[at]), sorted(theirs[at]))
	// Any other character may be the sentence's own punctuation, as in [x]src/a.go.
	isOfLetters := slices.Equal(strings.FieldsFunc(ours[at], unicode.IsLetter), strings.FieldsFunc(theirs[at], unicode.IsLetter))
	return strings.EqualFold(written, meant) || !p.Has(path.Join(ours[:at+1]...)) && slices.Equal(ours[at+1:], theirs[at+1:]) &&
		resolve.IsTypoOf(ours[at], theirs[at]) && isOfLetters && !isReplacement
}

// holdsAt examines a mention as it would be after its correction.
func (p planPaths) holdsAt(ctx context.Context, s rule.Subject, to citation.Target, reader *evidence.Reader) bool {
	s.Lines = to.Lines()
	if s.ClaimsText() {
		reader.Load(ctx, to.Path)
	}
	facts := reader.Examine(ctx, s.Mention, to.Path)
	holds := facts.Fit(s.Mention) >= evidence.FitsPlace && facts.Signature == "" && !facts.IsUnread
	switch {
	case s.Meant.Standing != resolve.Absent:
		return holds
	case p.isSlipFor(s.Facts.Path, to.Path): // its lines can be corrected next
		return holds || facts.Name.IsOnly || facts.Code.IsOnly
	}
	// Any file may use a name or have some lines, so a namesake must have the code, or the name's definition.
	isAtPlace := func(definition citation.Target) bool { return !s.HasLines() || definition.Lines().Overlaps(s.Lines) }
	return holds && (facts.Code.Verdict == evidence.Holds ||
		facts.Name.Verdict == evidence.Holds && slices.ContainsFunc(reader.DefinitionsIn(ctx, s.Symbol.Name, to.Path), isAtPlace))
}
