package citation

import (
	"context"
	"slices"

	"github.com/groundplan/groundplan/internal/repo/source"
)

// approximateLines is how far off lines may be that are given as "about".
const approximateLines = 30

// judge holds what is claimed of a place that exists. A short name is tried on each file that it may mean.
func (c *check) judge(ctx context.Context, f *finding) error {
	isUnsettled := len(f.Suggestions) > 0
	rivals := f.rivals
	if len(rivals) == 0 {
		rivals = []string{f.Citation.Path}
	}
	var tries []*finding
	best := 0
	for _, path := range rivals {
		try := *f
		try.Suggestions, try.Checked = nil, slices.Clone(f.Checked)
		try.setPath(path)
		if err := c.judgeIn(ctx, &try); err != nil {
			return err
		}
		if tries = append(tries, &try); try.fit() > tries[best].fit() {
			best = len(tries) - 1
		}
		// The file that the plan means is given up only for one that has the name or the code.
		if !isUnsettled && (tries[0].fit() >= fitsPlace || len(tries) > 1 && try.fit() == fitsClaim) {
			break
		}
	}
	if !isUnsettled && tries[best].fit() < fitsClaim && tries[0].fit() != fitsNothing {
		best = 0
	}
	equals := slices.DeleteFunc(tries, func(try *finding) bool { return try.fit() != tries[best].fit() })
	if isUnsettled && len(equals) > 1 && !equals[0].State.IsWrong() {
		f.Citation.Path, f.Written, f.Folder, f.Suggestions = f.pathAsWritten(), "", false, nil
		for _, try := range equals[:min(len(equals), mostMeant+1)] {
			f.Suggestions = append(f.Suggestions, try.Citation.Path)
		}
		f.wrong(Ambiguous, "may mean several files. Write one in full: %s.", codeList(f.Suggestions))
		f.dropped = f.PathImplied
		return nil
	}
	*f = *equals[0]
	return nil
}

// How well a file bears a citation out.
const (
	fitsNothing = iota // it has too few lines
	fitsLines          // it has the lines, but not what is claimed of them
	fitsFile           // it has what is claimed, but at other lines
	fitsPlace          // nothing is wrong
	fitsClaim          // nothing is wrong, and it has the name or the code
)

func (f *finding) fit() int {
	switch {
	case f.State.IsWrong() && f.Found != nil:
		return fitsFile
	case f.State == OutOfRange || f.dropped:
		return fitsNothing
	case f.State == Mismatch:
		return fitsLines
	case slices.Contains(f.Checked, OfSymbol) || slices.Contains(f.Checked, OfQuote):
		return fitsClaim
	}
	return fitsPlace
}

// judgeIn holds a finding's lines, name and quote against the file that its path names.
func (c *check) judgeIn(ctx context.Context, f *finding) error {
	entry, _ := c.tree.Find(f.Citation.Path)
	in, name, hasLines := c.files[entry.Path], f.Mention.Symbol, f.citesLines()
	if f.Gone {
		f.wrong(Missing, "was deleted before this commit, so its numbers mean nothing here. Cite what replaces it, and drop the note.")
		return nil
	}
	isAsserted := name != nil && name.Asserted || f.Quote != nil && f.Quote.Asserted
	switch {
	case f.Glob || !hasLines && name == nil && f.Quote == nil:
		return nil
	case entry.Type != source.TypeFile:
		if f.dropped = f.PathImplied; hasLines {
			f.wrong(OutOfRange, "has no lines, since it is a %s.", entry.Type)
		}
		return nil
	case in == nil || c.scanned > maxScannedBytes:
		if f.dropped = f.PathImplied; hasLines || isAsserted {
			f.State = Unchecked
		}
		return nil
	}
	if total := len(in.lineEnds); hasLines {
		f.Checked = append(f.Checked, OfLines)
		slack := 0
		if f.Approximate {
			slack = approximateLines
		}
		if f.StartLine < 1 || f.EndLine < f.StartLine || f.EndLine > total+slack {
			f.TotalLines = total
			f.wrong(OutOfRange, "is out of range: lines run upwards from 1 to %d.", total)
		} else {
			f.StartLine, f.EndLine = min(f.StartLine, total), min(f.EndLine, total)
		}
	}
	if name != nil {
		if err := c.judgeName(ctx, f, in); err != nil {
			return err
		}
	}
	if f.Quote != nil && f.State != Mismatch {
		c.judgeQuote(f, in)
	}
	f.fixLastLine()
	// Where the file was only guessed, an alarm needs a sign that the guess was right.
	isBorneOut := f.Found != nil || f.lostQuote != nil || f.lostName != nil && hasLines && f.TotalLines == 0
	isBare := !hasLines && !slices.Contains(f.Checked, OfQuote)
	f.dropped = f.PathImplied && (f.State.IsWrong() && !isBorneOut || isBare)
	return nil
}

// fixLastLine corrects a range that ends one line past the end of its file, where editors show an empty line. If what is claimed
// of the range is elsewhere, that is the correction.
func (f *finding) fixLastLine() {
	within := Target{f.Citation.Path, f.StartLine, f.TotalLines}
	isOnePast := f.State == OutOfRange && f.EndLine == f.TotalLines+1 && 1 <= f.StartLine && f.StartLine <= f.TotalLines
	if isOnePast && (f.Found == nil || overlap(f.Found.Lines(), within.Lines())) {
		f.fix = &within
	}
}

// sought returns the lines within which a claim is looked for.
func (f *finding) sought() source.LineRange {
	lines := f.Target.Lines()
	if f.Approximate {
		lines.Start, lines.End = lines.Start-approximateLines, lines.End+approximateLines
	}
	return lines
}

func overlap(a, b source.LineRange) bool { return a.Start <= b.End && b.Start <= a.End }

// misplaced reports that something is in the file, but not at the cited lines. The verb says how it is there, as "is used" does.
// If no other place can be meant, that one is proposed as the correction.
func (f *finding) misplaced(what, verb string, at source.LineRange, isOnly bool) {
	f.Found = &Target{f.Citation.Path, at.Start, at.End}
	if isOnly {
		f.fix = f.Found
	}
	if f.State == OutOfRange {
		f.Problem += " " + capitalised(what) + " " + verb + " at " + Code(f.Found.String()) + "."
	} else {
		f.wrong(Mismatch, "does not have %s, which %s at %s.", what, verb, Code(f.Found.String()))
	}
}

func capitalised(words string) string {
	if words[0] < 'a' || words[0] > 'z' {
		return words
	}
	return string(words[0]-'a'+'A') + words[1:]
}
