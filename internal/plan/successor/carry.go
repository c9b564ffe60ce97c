package successor

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/check/verify"

	"github.com/groundplan/groundplan/internal/check/citation"
	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/drift"
	"github.com/groundplan/groundplan/internal/plan/watch"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// carrier rewrites a plan's texts for its successor. It changes only numbers and paths where it can, so that each citation
// keeps its form.
type carrier struct {
	watch.Drift
	web *url.URL
	// createdNames are the names of the files that the head has gained, which a short name might now be taken for.
	createdNames map[string]bool
	// named are the paths that the plan cites or creates.
	named map[string]bool
}

func newCarrier(d watch.Drift, web *url.URL) carrier {
	c := carrier{d, web, map[string]bool{}, map[string]bool{}}
	for _, cited := range d.Plan.Citations {
		c.named[cited.Path] = true
	}
	for path := range d.Created {
		c.createdNames[source.Base(path)] = true
	}
	return c
}

// carried is a mention, and what the successor is to say in its place.
type carried struct {
	claim.Mention
	drifted drift.Drifted
	// to has the lines only if the mention does.
	to citation.Target
	// rewritesPath says that the path, as it is written, would not lead to the file any more.
	rewritesPath bool
	note         string
}

func (c carrier) carried(text string, m claim.Mention) carried {
	cited, isCited := c.Plan.Own(m)
	next := carried{Mention: m, drifted: c.Of(m), to: citation.Target{Path: m.Path, StartLine: m.Lines.Start, EndLine: m.Lines.End}}
	if now := next.drifted.Now; m.Intent == claim.Delete && now != nil && now.Path != cited.Path && c.named[now.Path] {
		// It went where the plan wanted it. To follow it would order the deletion of what is to be kept.
		next.drifted = drift.Drifted{Target: next.drifted.Target, Change: drift.Deleted, IsOwn: true}
	}
	earlier, since := text[m.Note.Start:m.Note.End], c.Plan.Commit.Short()
	if next.keepsCommit() {
		next.note = earlier
		return next
	}
	if isCited && cited.Path != "" {
		next.to.Path = cited.Path
	}
	if now := next.drifted.Now; now != nil {
		next.to.Path, next.rewritesPath = now.Path, now.Path != cited.Path
		if m.HasLines() && now.HasLines() {
			next.to = *now
		}
	}
	if cited.IsPlace() && !m.Absolute && len(m.Path) < len(cited.Path) && (c.CreatedIsPartial || c.createdNames[source.Base(cited.Path)]) {
		next.rewritesPath = true
	}
	// A mention has one note. An earlier one stays, since it names the last commit at which the plan was known to hold.
	switch {
	case m.Form == claim.InCommand: // which must still run
	case c.isDone(next, cited):
		next.note = fmt.Sprintf(" (done at %s)", c.Head.Commit.Short())
	case next.drifted.MayHaveMoved:
		next.note = fmt.Sprintf(" (deleted or moved since %s)", since)
	case next.drifted.Change == drift.Deleted, next.drifted.Stale() && !strings.Contains(earlier, "edited"):
		next.note = fmt.Sprintf(" (%s since %s)", next.drifted.Change, since)
	case earlier != "":
		next.note = earlier
	case cited.State == citation.New && c.Created[cited.Path] && (c.Taken[cited.Path] || m.Intent == claim.New):
		next.note = fmt.Sprintf(" (created since %s)", since)
	case cited.State == citation.OutOfRange:
		next.note = fmt.Sprintf(" (out of range at %s)", since)
	}
	return next
}

// isDone reports whether a mention asks for work that the head has: it is of a file that the plan's work has created, deleted or moved,
// or of anything that this has changed in a step that is merged.
func (c carrier) isDone(m carried, cited citation.Citation) bool {
	isCreated := cited.State == citation.New && c.Created[cited.Path] && !c.Taken[cited.Path]
	if m.Intent == claim.New && m.Basis == claim.Stated && isCreated || m.Intent == claim.Delete && m.drifted.IsOwn && m.drifted.Change == drift.Deleted {
		return true
	}
	isInStep := func(step verify.Step) bool {
		return m.Text == 0 && step.Start <= m.Place.Start && m.Place.Start < step.End
	}
	return (isCreated || m.drifted.IsOwn) && slices.ContainsFunc(c.Merged, isInStep)
}

// keepsCommit reports whether the mention is a permalink that would not hold at the head. It stays true as it is.
func (m carried) keepsCommit() bool {
	return m.Form == claim.Permalink && (m.drifted.Stale() || m.drifted.Change == "")
}

// carry returns the replacements that rewrite a text for the drift's head.
func (c carrier) carry(text string, mentions []claim.Mention) (replacements []doc.Replacement) {
	var places [][]carried
	// The mentions that share a written path have parted if they are now in different files.
	destinations, parted := map[doc.Span]string{}, map[doc.Span]bool{}
	for run := range claim.ByPlace(mentions) {
		var place []carried
		for i, m := range run {
			isAnotherName := i > 0 && run[i-1].Offset() == m.Offset() && run[i-1].Path == m.Path
			if m.Path == "" || m.Place.IsEmpty() || isAnotherName {
				continue
			}
			next := c.carried(text, m)
			if first, isShared := destinations[m.PathAt]; !isShared {
				destinations[m.PathAt] = next.to.Path
			} else if first != next.to.Path && !m.PathAt.IsEmpty() {
				parted[m.PathAt] = true
			}
			place = append(place, next)
		}
		if slices.ContainsFunc(place, func(m carried) bool { return len(c.Plan.PlacesOf(m.Mention)) > 0 || !m.Note.IsEmpty() }) {
			places = append(places, place)
		}
	}
	// A link's text and its target share what follows them.
	notes, tails := map[doc.Span]string{}, map[doc.Span]string{}
	for _, place := range places {
		changes, rest := c.rewritePlace(text, place, parted[place[0].PathAt])
		replacements = append(replacements, changes...)
		at := place[0].Note
		// A target whose lines were deleted now leads to the old commit, so its note must not be taken for that of the link's text.
		if note, isShared := notes[at]; !isShared || note == "" && place[0].drifted.Change != drift.Deleted {
			notes[at] = place[0].note
		}
		if len(rest) == 0 {
			continue
		}
		if paragraph, hasRoom := afterBlock(text, place[0].Mention, spelledOut(rest)); hasRoom {
			replacements = append(replacements, paragraph)
		} else {
			tails[at] = ", " + spelledOut(rest)
		}
	}
	for at, note := range notes {
		replacements = append(replacements, doc.Replacement{Span: at, Text: note + tails[at]})
	}
	return replacements
}

var openingFence = regexp.MustCompile("```+|~~~+")

// afterBlock writes a paragraph after the block of code whose first line has a mention, since that line has no room for a second
// citation. It reports false for any other mention, and for a block that is never closed.
func afterBlock(text string, head claim.Mention, paragraph string) (_ doc.Replacement, hasRoom bool) {
	at := strings.LastIndexByte(text[:head.Place.Start], '\n') + 1
	if head.Form != claim.InBlock || at == 0 {
		return doc.Replacement{}, false
	}
	fence := openingFence.FindString(text[strings.LastIndexByte(text[:at-1], '\n')+1 : at])
	for line := range strings.Lines(text[at:]) {
		at += len(line)
		content := strings.TrimLeft(line, " \t>")
		if fence == "" || !strings.HasPrefix(content, fence) || strings.Trim(content, fence+" \t\n") != "" {
			continue
		}
		margin := strings.TrimSuffix(line, content) // that of the lists and quotations which the block is in
		gap := "\n" + strings.TrimRight(margin, " \t")
		written := gap + "\n" + margin + paragraph
		if next, _, _ := strings.Cut(text[at:], "\n"); strings.Trim(next, " \t>") != "" {
			written += gap
		}
		end := len(strings.TrimSuffix(text[:at], "\n"))
		return doc.Replacement{Span: doc.Between(end, end), Text: written}, true
	}
	return doc.Replacement{}, false
}

// rewritePlace rewrites the mentions of one place, but for their note. Where they no longer have one file and one note, only the
// first stays, and the rest are returned to be written after it.
func (c carrier) rewritePlace(text string, place []carried, hasParted bool) (changes []doc.Replacement, rest []carried) {
	first, last := place[0], place[len(place)-1]
	changesText := func(m carried) bool { return m.note != first.note || m.rewritesPath || m.to.Lines() != m.Lines }
	isLeftAlone := !slices.ContainsFunc(place, changesText) && !hasParted && first.drifted.Change != drift.Deleted
	if isLeftAlone && first.Form != claim.Permalink || slices.ContainsFunc(place, carried.keepsCommit) {
		return nil, nil
	}
	if slices.ContainsFunc(place, func(m carried) bool { return m.note != first.note || m.to.Path != first.to.Path }) {
		place, rest = place[:1], place[1:]
	}
	if first.drifted.Change == drift.Deleted && first.IsAddress(text) { // it goes on leading to the lines that it meant
		return []doc.Replacement{{Span: first.Place, Text: citation.Permalink(c.web, c.Plan.Pin, first.drifted.Target)}}, rest
	}
	move, canMove := first.MovePath(c.pathAsWritten(first))
	hasOwnPath := first.Place.Holds(first.PathAt)
	if first.Form == claim.InCommand { // which must still run
		rest = nil
	}
	if hasParted && !hasOwnPath || hasOwnPath && !canMove && (first.rewritesPath || len(rest) > 0 && first.PathAt.IsEmpty()) {
		return c.replacePlace(place, last), rest
	}
	if first.rewritesPath && hasOwnPath {
		changes = append(changes, move)
	}
	if first.Form == claim.Permalink {
		changes = append(changes, first.MoveCommit(text, c.Head.Commit))
	}
	for _, m := range place {
		changes = append(changes, m.MoveLines(text, m.to.Lines())...)
	}
	if kept := place[len(place)-1].Numbers(); kept != last.Numbers() {
		changes = append(changes, doc.Replacement{Span: doc.Span{Start: kept.End, End: last.Numbers().End}})
	}
	return changes, rest
}

// pathAsWritten returns a mention's new path, after an @ or under the folder of the author's machine if it was written so.
func (c carrier) pathAsWritten(m carried) string {
	if m.Path == "@"+m.drifted.Path {
		return "@" + m.to.Path
	}
	if clone, isBelow := strings.CutSuffix(m.Path, "/"+m.drifted.Path); m.Absolute && isBelow {
		return clone + "/" + m.to.Path
	}
	return m.to.Path
}

// replacePlace writes mentions in full, in the place of all that was written of them up to the last one.
func (c carrier) replacePlace(place []carried, last carried) []doc.Replacement {
	first := place[0]
	whole := doc.Span{Start: first.Place.Start, End: first.Place.End}
	switch numbers := last.Numbers(); {
	case first.Form == claim.InBlock || first.Form == claim.InCommand:
		return []doc.Replacement{{Span: first.PathAt, Text: strings.ReplaceAll(first.to.Path, "`", "")}}
	case first.Form == claim.LinkTarget && !first.InCode, first.Form == claim.Permalink:
		return []doc.Replacement{{Span: whole, Text: citation.Permalink(c.web, c.Head.Pin, first.to)}}
	case numbers.End > whole.End:
		whole.End = first.Note.Start
	case !numbers.IsEmpty() && first.StartAt.Start < whole.Start:
		whole.Start = first.StartAt.Start
	}
	unnoted := slices.Clone(place)
	unnoted[len(unnoted)-1].note = "" // that one is written where the place's note goes
	return []doc.Replacement{{Span: whole, Text: spelledOut(unnoted)}}
}

// spelledOut writes each mention as a code span with its whole path, and its note.
func spelledOut(mentions []carried) string {
	spans := make([]string, len(mentions))
	for i, m := range mentions {
		written := m.to.String()
		if m.Symbol != nil && m.Symbol.Addressed && !m.HasLines() {
			written += "::" + m.Symbol.String()
		} else if m.EndSlash {
			written += "/"
		}
		spans[i] = citation.Code(written) + m.note
	}
	return strings.Join(spans, ", ")
}
