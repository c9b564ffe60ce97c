package fix

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// correction moves a citation from one place to another.
type correction struct {
	from, to citation.Target
	// mentions are where the citation is written: in one place, or in a link's label and its target.
	mentions []claim.Mention
}

func (c correction) movesPath() bool  { return c.from.Path != c.to.Path }
func (c correction) movesLines() bool { return c.from.Lines() != c.to.Lines() }

func (c correction) hasQuote() bool {
	return slices.ContainsFunc(c.mentions, func(m claim.Mention) bool { return m.Quote != nil && (m.Quote.Asserted || m.Quote.Likely) })
}

// Apply returns a text with each citation rewritten that has one certain correction, and how many those are. It changes only paths and
// numbers. mentions are the text's own, and the report is of them.
func Apply(text string, mentions []claim.Mention, report citation.Report) (fixed string, count int) {
	var corrections []correction
	// pathsAt has the paths that the citations which share a written path are to have.
	pathsAt := map[doc.Span]map[string]bool{}
	// unclaimed has the mentions of lines that hold only because nothing is said of them.
	unclaimed := map[citation.Target][][]claim.Mention{}
	for _, written := range byLink(mentions) {
		c, isCorrected := correctionOf(written, report)
		if isCorrected {
			corrections = append(corrections, c)
		} else if lines, isUnclaimed := unclaimedLines(written, report); isUnclaimed {
			unclaimed[lines] = append(unclaimed[lines], written)
		}
		for _, m := range written {
			if pathsAt[m.PathAt] == nil {
				pathsAt[m.PathAt] = map[string]bool{}
			}
			for _, place := range report.PlacesOf(m) {
				pathsAt[m.PathAt][cmp.Or(c.to.Path, report.Citations[place.Citation].Path)] = true
			}
		}
	}
	var replacements []doc.Replacement
	for _, together := range withTwins(corrections, unclaimed) {
		var changes []doc.Replacement
		isPossible := true
		for _, c := range together {
			own := c.replacements(text)
			sharesPath := func(m claim.Mention) bool { return len(pathsAt[m.PathAt]) > 1 }
			isPossible = isPossible && len(own) > 0 && (!c.movesPath() || !slices.ContainsFunc(c.mentions, sharesPath))
			changes = append(changes, own...)
		}
		if isPossible {
			replacements, count = append(replacements, changes...), count+len(together)
		}
	}
	return doc.Apply(text, replacements), count
}

// unclaimedLines returns the lines that a mention or a link cites, if all that is checked of them is that the file has as many.
func unclaimedLines(written []claim.Mention, report citation.Report) (lines citation.Target, isUnclaimed bool) {
	for _, m := range written {
		cited, _ := report.Of(m)
		if m.HasLines() && cited.Holds() && !slices.Contains(cited.Checked, citation.OfSymbol) && !slices.Contains(cited.Checked, citation.OfQuote) {
			return cited.Target, true
		}
	}
	return citation.Target{}, false
}

// withTwins returns the corrections in sets that must be made whole or not at all. A plan often shows what some lines hold, and
// later gives an order by their numbers alone. Were only the first corrected, no check could tell that the order is wrong. So such
// twins move along where a quote or a range of the same length shows that the code only shifted. Otherwise everything stays.
func withTwins(corrections []correction, unclaimed map[citation.Target][][]claim.Mention) (sets [][]correction) {
	var origins []citation.Target
	from := map[citation.Target][]correction{}
	for _, c := range corrections {
		switch {
		case len(unclaimed[c.from]) == 0:
			sets = append(sets, []correction{c})
			continue
		case from[c.from] == nil:
			origins = append(origins, c.from)
		}
		from[c.from] = append(from[c.from], c)
	}
	for _, origin := range origins {
		set, to := from[origin], from[origin][0].to
		isShift := to.Path == origin.Path && to.Lines().Length() == origin.Lines().Length()
		isShown := to.Lines().Length() > 1 || slices.ContainsFunc(set, correction.hasQuote)
		if !isShift || !isShown || slices.ContainsFunc(set, func(c correction) bool { return c.to != to }) {
			continue
		}
		for _, twin := range unclaimed[origin] {
			set = append(set, correction{origin, to, twin})
		}
		sets = append(sets, set)
	}
	return sets
}

// byLink returns the mentions one by one, but those of one link together.
func byLink(mentions []claim.Mention) (groups [][]claim.Mention) {
	for i, m := range mentions {
		if i > 0 && !m.LinkLabel.IsEmpty() && m.LinkLabel == mentions[i-1].LinkLabel {
			groups[len(groups)-1] = append(groups[len(groups)-1], m)
		} else {
			groups = append(groups, []claim.Mention{m})
		}
	}
	return groups
}

// correctionOf returns the correction of one mention or of one link, if it has just one.
func correctionOf(written []claim.Mention, report citation.Report) (c correction, exists bool) {
	c.mentions = written
	for _, m := range written {
		places := report.PlacesOf(m)
		if len(places) > 1 { // several names may not agree on the lines
			return correction{}, false
		}
		if len(places) == 0 || places[0].Fix == nil {
			continue
		}
		from, to := citation.At(report.Citations[places[0].Citation].Path, m.Lines), *places[0].Fix
		if exists && (to.Path != c.to.Path || m.HasLines() && c.to.HasLines() && to != c.to) {
			return correction{}, false
		}
		if !exists || m.HasLines() {
			c.from, c.to, exists = from, to, true
		}
	}
	return c, exists
}

// replacements returns what makes the correction, or nothing if it cannot be made wherever the citation is written.
func (c correction) replacements(text string) (changes []doc.Replacement) {
	if !c.isAllInSight(text) {
		return nil
	}
	for _, m := range c.mentions {
		if c.movesLines() && m.HasLines() {
			if m.Lines != c.from.Lines() {
				return nil
			}
			changes = append(changes, m.MoveLines(text, c.to.Lines())...)
		}
		// A label may have only the lines, or only as much of the path as stays.
		isInLabel := !m.LinkLabel.IsEmpty() && m.LinkLabel.Holds(m.Place)
		if !c.movesPath() || isInLabel && (!m.LinkLabel.Holds(m.PathAt) || strings.HasSuffix("/"+c.to.Path, "/"+m.Path)) {
			continue
		}
		// What stands before the path in the repository, such as @ or the author's own folders, stays.
		before, isInFull := strings.CutSuffix(m.Path, c.from.Path)
		if !isInFull {
			before = ""
		}
		move, isPossible := m.MovePath(before + c.to.Path)
		if !isPossible || !isInFull && len(c.mentions) > 1 && m.Path != c.to.Path {
			return nil
		}
		changes = append(changes, move)
	}
	return changes
}

// isAllInSight reports whether the mentions are all that says where the citation leads. In a link that takes a target which is one of
// them, and a label that has no other numbers or folders.
func (c correction) isAllInSight(text string) bool {
	last := c.mentions[len(c.mentions)-1]
	if last.LinkLabel.IsEmpty() {
		isReferenceDefinition := last.Form == claim.Prose && last.IsAddress(text) // its labels are elsewhere
		return !isReferenceDefinition && (!last.InLink || last.Form == claim.LinkTarget || last.Form == claim.Permalink)
	}
	if last.LinkLabel.Holds(last.Place) || !c.movesPath() && source.Base(last.Path) != source.Base(c.to.Path) {
		return false
	}
	rest := []byte(text[last.LinkLabel.Start:last.LinkLabel.End])
	for _, m := range c.mentions {
		for _, span := range []doc.Span{m.Place, m.Numbers()} {
			if !span.IsEmpty() && last.LinkLabel.Holds(span) {
				clear(rest[span.Start-last.LinkLabel.Start : span.End-last.LinkLabel.Start])
			}
		}
	}
	hasOtherLines, hasOtherPath := c.movesLines() && bytes.ContainsAny(rest, "0123456789"), c.movesPath() && bytes.ContainsAny(rest, "/")
	return !hasOtherLines && !hasOtherPath
}
