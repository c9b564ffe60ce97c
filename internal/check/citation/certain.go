package citation

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/repo/filekind"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/syntax"
)

// This file decides which corrections are certain enough to be made unasked. The judges propose one where they find a single other
// place. It stays a suggestion unless the sentence would still mean what it did, and all that is claimed holds at the new place.

// keepCertainFixes takes the other proposals away from the findings.
func (c *check) keepCertainFixes(ctx context.Context) error {
	plan := pathsOf(c.findings)
	var proposed []*finding
	var needed []string
	for _, f := range c.findings {
		if f.fix == nil {
			continue
		}
		f.fix = f.asWritten(*f.fix)
		if f.dropped || !f.mayTakeLines(f.fix.Lines()) || f.fix.Path != f.Citation.Path && !c.mayTakePath(f, f.fix.Path, plan) {
			f.fix = nil
			continue
		}
		proposed = append(proposed, f)
		if f.claimsText() {
			needed = append(needed, f.fix.Path)
		}
	}
	if err := c.load(ctx, needed); err != nil {
		return err
	}
	for _, f := range proposed {
		holds, err := c.holdsOnceFixed(ctx, f)
		if err != nil || !c.meter.Proceed(ctx) {
			return cmp.Or(err, ctx.Err())
		}
		if !holds {
			f.fix = nil
		}
	}
	return nil
}

// asWritten returns a place in the form of the mention. It gains no lines, and one line stays one unless it is that of a longer quote.
func (f *finding) asWritten(place Target) *Target {
	switch {
	case !f.citesLines():
		place.StartLine, place.EndLine = 0, 0
	case f.EndAt.IsEmpty() && (f.Quote == nil || !slices.Contains(f.Checked, OfQuote)):
		place.EndLine = place.StartLine
	}
	return &place
}

// mayTakeLines reports whether other lines can be the same code that the mention meant. A range of a very different length is not:
// it was a part of what was found, or held more. What is to be deleted keeps its length exactly.
func (f *finding) mayTakeLines(to source.LineRange) bool {
	const slack = 5
	was, now := lengthOf(f.Lines), lengthOf(to)
	switch {
	case !f.citesLines() || to.Start == f.Lines.Start && now <= was && f.State != Mismatch: // at most it is cut to the file's end
		return true
	case f.Mention.Symbol != nil && len(f.Mention.Symbol.OrAt) > 0: // any range of the list may be the name's
		return false
	case f.Mention.Intent == claim.Delete:
		return was == now
	}
	return f.EndAt.IsEmpty() || distance(was, now) <= max(slack, max(was, now)/3)
}

func lengthOf(lines source.LineRange) int { return lines.End - lines.Start + 1 }

// planPaths is what a plan as a whole says of its paths.
type planPaths struct {
	// strongest is the strongest intent with which each is mentioned.
	strongest map[string]claim.Intent
	onLine    map[pathOnLine]bool
}

type pathOnLine struct {
	path       string
	text, line int
}

func pathsOf(findings []*finding) planPaths {
	plan := planPaths{map[string]claim.Intent{}, map[pathOnLine]bool{}}
	for _, f := range findings {
		file := f.Citation.Path
		if slices.Index(intents, f.Mention.Intent) > slices.Index(intents, plan.strongest[file]) {
			plan.strongest[file] = f.Mention.Intent
		}
		plan.onLine[pathOnLine{file, f.Text, f.Mention.Line}] = true
	}
	return plan
}

// marks reports whether the plan means to do one of some things to one of two paths.
func (p planPaths) marks(one, other string, with ...claim.Intent) bool {
	return slices.Contains(with, p.strongest[one]) || slices.Contains(with, p.strongest[other])
}

// ofPackageOrVariable matches a name such as os.WriteFile or s.save, whose first part does not say where it is defined.
var ofPackageOrVariable = regexp.MustCompile(`^[a-z]\w*\.`)

// mayTakePath reports whether a mention can have meant another file. That the two share a name is never enough.
func (c *check) mayTakePath(f *finding, to string, plan planPaths) bool {
	from, name := f.Citation.Path, f.Mention.Symbol
	isForeign := func(r rune) bool { return r > unicode.MaxASCII }
	switch {
	case plan.marks(from, to, claim.New, claim.Delete), plan.onLine[pathOnLine{to, f.Text, f.Mention.Line}]:
		return false // the plan acts on just that path, or tells the two apart
	case f.Form == claim.Prose && strings.ContainsFunc(f.pathAsWritten(), isForeign):
		return false // it may have taken in a word of its sentence
	case f.Form == claim.InBlock && f.Mention.Intent == claim.Edit:
		return false // a diff names its file several times
	case f.SpeaksOfRemoval:
		return false // the other file may be the one to keep
	case f.State == Missing && c.isSlipFor(from, to):
		// A bare path may be the subject of any sentence, even one that takes it away in words that we do not know.
		isToBeRead := f.claimsText() || f.InLink || f.Form == claim.LinkTarget || strings.HasPrefix(f.pathAsWritten(), "@")
		return isToBeRead || plan.marks(from, to, claim.Edit) || strings.EqualFold(from, to)
	case plan.marks(from, to, claim.Edit), f.Hedged, f.Above, f.Form == claim.LinkTarget:
		return false // it may tell how things will be, or be written from another folder
	case f.State == Missing && !startsWithLetterOrDigit(from):
		return false // it may have taken in the sentence's punctuation
	case filekind.OfPath(from) != filekind.OfPath(to) || path.Ext(from) != path.Ext(to):
		return false
	case name != nil && (name.Role == claim.Use || name.Role == claim.Import || ofPackageOrVariable.MatchString(name.String())):
		return false
	case f.State == Missing:
		return f.claimsText()
	}
	// The file exists, so either it or the claim is wrong.
	return !f.Proposed && (f.lostQuote != nil && name == nil || f.lostName != nil && name.Role == claim.Definition)
}

func startsWithLetterOrDigit(file string) bool { return syntax.IsWordByte(file[0]) && file[0] != '_' }

// isSlipFor reports whether a path that does not exist is another but for its case, or for one letter that is added, dropped or
// swapped in one folder. A letter in the place of another is how people tell folders apart, as in service-a and service-b.
func (c *check) isSlipFor(written, meant string) bool {
	if strings.EqualFold(written, meant) {
		return true
	}
	ours, theirs := strings.Split(written, "/"), strings.Split(meant, "/")
	at := 0
	for at < min(len(ours), len(theirs))-1 && ours[at] == theirs[at] {
		at++
	}
	_, folderExists := c.tree.Find(path.Join(ours[:at+1]...))
	sorted := func(name string) []rune { return slices.Sorted(slices.Values([]rune(name))) }
	isReplacement := len(ours[at]) == len(theirs[at]) && !slices.Equal(sorted(ours[at]), sorted(theirs[at]))
	// Any other character may be the sentence's own punctuation, as in [x]src/a.go.
	isOfLetters := withoutLetters(ours[at]) == withoutLetters(theirs[at])
	return !folderExists && slices.Equal(ours[at+1:], theirs[at+1:]) && isTypoOf(ours[at], theirs[at]) && isOfLetters && !isReplacement
}

func withoutLetters(name string) string {
	return strings.Join(strings.FieldsFunc(name, unicode.IsLetter), "")
}

// holdsOnceFixed judges a mention as it would be after its correction.
func (c *check) holdsOnceFixed(ctx context.Context, f *finding) (bool, error) {
	m := f.Mention
	m.Lines, m.PathImplied = f.fix.Lines(), false
	trial := newFinding(m, f.fix.Path, Unread)
	if err := c.judgeIn(ctx, trial); err != nil {
		return false, err
	}
	switch {
	case f.State != Missing:
		return trial.Holds(), nil
	case c.isSlipFor(f.Citation.Path, f.fix.Path): // its lines can be corrected next
		return trial.Holds() || trial.fix != nil, nil
	}
	// Any file may use a name or have some lines, so a namesake must have the code, or the name's definition.
	return trial.Holds() && (slices.Contains(trial.Checked, OfQuote) || c.isDefinedAt(ctx, trial)), nil
}

// isDefinedAt reports whether a finding's name has its definition at the finding's place.
func (c *check) isDefinedAt(ctx context.Context, f *finding) bool {
	in := c.files[f.Citation.Path]
	if in == nil || f.Mention.Symbol == nil {
		return false
	}
	parsed, _ := c.parse(ctx, in) // without one, the correction stays a suggestion
	if parsed == nil {
		return false
	}
	meant, _ := definitionsOf(f.Mention.Symbol.Name, in, parsed)
	return slices.ContainsFunc(meant, func(s syntax.Symbol) bool { return !f.citesLines() || overlap(linesOf(s), f.sought()) })
}
