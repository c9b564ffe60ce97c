package evidence

import (
	"context"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
)

const (
	// approximateLines is how far off lines may be that are given as "about".
	approximateLines = 30
	// FilesTried is how many other files a lost name or quote is looked for in.
	FilesTried = 6
)

// Verdict is how one claim fares in a file. They are in the order of how well the file bears it out.
type Verdict uint8

// The verdicts.
const (
	Lost      Verdict = iota + 1 // the file does not have it
	Misplaced                    // it has it, but at other lines
	Hidden                       // a credential that is hidden keeps it from being compared
	Near                         // it is a line off, is abridged without a sign, or is a paraphrase
	Holds
)

// IsWrong reports whether the file contradicts the claim.
func (v Verdict) IsWrong() bool { return v == Lost || v == Misplaced }

// Fact is how a name or a quote fares. Its verdict is 0 if none is claimed, or nothing can be told.
type Fact struct {
	Verdict Verdict
	// At is where it is instead, How the verb for that ("is used"), and IsOnly says that no other place can be meant.
	At     *citation.Target
	How    string
	IsOnly bool
	// Instead is the line of a quote that the file lacks, or the member of another type that has a name's last part.
	Instead string
	// InComment says that a lost name stands in the file's comments, and InOtherCase that the file has it only with other capitals.
	InComment, InOtherCase bool
	// IsOnlyCalled says that the place has calls of a name that is said to be defined there.
	IsOnlyCalled bool
	// IsCopy says that the file has all but one of a quote's lines, and they are several.
	IsCopy bool
	// SeemsDefined says that a file which has no parser seems to define it.
	SeemsDefined bool
	// Elsewhere is where the commit has the word of something that is lost. It is nil if it was not searched.
	Elsewhere *symbol.Sighting
}

// Facts is all that one file says of one mention.
type Facts struct {
	// Target has the lines as they were cited, but no further than the file goes if they hold. For path::Name they are the definition's.
	citation.Target
	// IsUnread says that something is claimed of a text that could not be had.
	IsUnread   bool
	TotalLines int
	Range      Verdict
	Name, Code Fact
	// Signature is the definition's, if the plan gives it other parameters. Name.At is then its place.
	Signature string
}

// Examine holds a mention against a file, which must have been loaded if anything is claimed of its text.
func (r *Reader) Examine(ctx context.Context, m claim.Mention, path string) Facts {
	facts := Facts{Target: citation.At(path, m.Lines)}
	in := r.files[path]
	switch entry, _ := r.Commit.Tree().Find(path); {
	case !m.ClaimsText():
		return facts
	case entry.Type != source.TypeFile && m.HasLines():
		facts.Range = Lost
		return facts
	case in == nil || r.scanned > maxScannedBytes, len(in.text) == 0 && entry.Bytes() > 0 && claim.IsProgram(path): // as with a stray NUL
		facts.IsUnread = entry.Type == source.TypeFile && m.AssertsText()
		return facts
	}
	sought, total := m.Lines, len(in.lineEnds)
	if m.Approximate {
		sought.Start, sought.End = sought.Start-approximateLines, sought.End+approximateLines
	}
	switch start, end := m.Lines.Start, m.Lines.End; {
	case !m.HasLines():
		sought = source.LineRange{Start: 1, End: total}
	case start < 1 || end < start || end > total+(sought.End-end) && (end > total+1 || start > total):
		facts.Range, facts.TotalLines, sought = Lost, total, source.LineRange{}
	default:
		facts.Range, facts.StartLine, facts.EndLine = Holds, min(start, total), min(end, total)
		if end > total && !m.Approximate { // editors show an empty line after the last
			facts.Range, facts.TotalLines = Near, total
		}
	}
	if m.Symbol != nil {
		r.examineName(ctx, m, in, sought, &facts)
	}
	if m.Quote != nil {
		facts.Code = r.examineQuote(m, in, sought)
	}
	return facts
}

// How well a file bears a mention out.
const (
	FitsNothing = iota // it has too few lines
	FitsLines          // it has the lines, but not what is claimed of them
	FitsFile           // it has what is claimed, but at other lines
	FitsPlace          // nothing is wrong
	FitsClaim          // nothing is wrong, and it has the name or the code
)

// Fit says how well the file bears a mention out. A name that only may be there counts only in its favour.
func (f Facts) Fit(m claim.Mention) int {
	verdicts := []Verdict{f.Code.Verdict}
	if m.Symbol != nil && (m.Symbol.Asserted || !f.Name.Verdict.IsWrong() || m.IsGuess()) {
		verdicts = append(verdicts, f.Name.Verdict)
	}
	switch {
	case slices.Contains(verdicts, Misplaced):
		return FitsFile
	case f.Range == Lost:
		return FitsNothing
	case slices.Contains(verdicts, Lost):
		return FitsLines
	case slices.Max(verdicts) >= Near:
		return FitsClaim
	}
	return FitsPlace
}

// HasLostName reports whether the file lacks a name that the plan says or suggests that it has.
func (f Facts) HasLostName(m claim.Mention) bool {
	return f.Name.Verdict == Lost && (m.Symbol.Asserted || m.Symbol.Likely)
}

// LostWord returns the word by which to look for a lost name or quote in other files, or "".
func (f Facts) LostWord(m claim.Mention) string {
	switch {
	case f.HasLostName(m):
		return m.Symbol.Word()
	case f.Code.Verdict == Lost:
		return newQuote(m.Quote.Text).longestWord()
	}
	return ""
}

// Locate returns the facts with where a lost name or quote really is, given the files that have its word.
func (r *Reader) Locate(ctx context.Context, m claim.Mention, facts Facts, sighting symbol.Sighting) Facts {
	lost, isName := &facts.Code, facts.HasLostName(m)
	if isName {
		lost = &facts.Name
	}
	r.Load(ctx, sighting.Files...)
	var places []citation.Target
	for _, path := range sighting.Files {
		in := r.files[path]
		switch {
		case in == nil || path == facts.Path || claim.IsDocument(path) && !claim.IsDocument(facts.Path): // a document only quotes the code
		// A short name may mean a file that was not tried, and lines that stand apart may be of another file that has the name there.
		case strings.HasSuffix(path, "/"+m.Path) && m.Path != facts.Path && r.Examine(ctx, m, path).Fit(m) >= FitsFile,
			(m.IsGuess() || m.Naming == claim.Earlier && m.Stance != claim.Proposed) && m.HasLines() && r.Examine(ctx, m, path).Fit(m) == FitsClaim:
			return r.Examine(ctx, m, path)
		case isName && r.parse(ctx, in) == nil:
			lost.SeemsDefined = lost.SeemsDefined || in.seemsToDefine(m.Symbol.Word())
		case isName:
			places = append(places, r.DefinitionsIn(ctx, m.Symbol.Name, path)...)
		default:
			places = append(places, r.placesOf(newQuote(m.Quote.Text), in, 1)...)
		}
	}
	lost.Elsewhere = &sighting
	if len(places) > 0 {
		// Definitions are tried first, but a quote may be in any of the files that were not tried.
		lost.At, lost.How, lost.IsOnly = &places[0], "is", len(places) == 1 && (isName || len(sighting.Files) < FilesTried)
	}
	return facts
}
