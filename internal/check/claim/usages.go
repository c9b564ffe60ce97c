package claim

import (
	"strings"

	"github.com/groundplan/groundplan/internal/check/lang"
	"github.com/groundplan/groundplan/internal/repo/source"
	"github.com/groundplan/groundplan/internal/repo/symbol"
)

// Usage is a plan's word that a definition is unused today, or used only in some places.
type Usage struct {
	At
	Name symbol.Name
	// Files are as in Order.
	Files []int
	// IsOfItsFile says that the words may mean only that its file has no use for it, as in "remove the unused `limit`".
	IsOfItsFile bool
	// Users are the names that may use it, and UserFiles the offsets of the mentions of the files that may. With neither it is unused.
	Users     []symbol.Name
	UserFiles []int
}

// usages finds what a passage says of who uses its names.
func (r *reader) usages(p *passage) {
	for i, a := range p.atoms {
		isOfOtherTime := a.sentence.says.Is(lang.Will | lang.If | lang.Maybe | lang.Absent | lang.Old | lang.Example | lang.About)
		isOfOtherThing := a.sentence.says.Is(lang.Import | lang.Parameter | lang.Test)
		if a.form != CodeSpan || a.kind != symbolAtom || isOfOtherTime || isOfOtherThing || p.setting.isAside || p.setting.isDoubted || p.setting.isOutcome {
			continue
		}
		last := p.lastOfList(i)
		before, after := r.proseBefore(p, i), r.proseAfter(p, last)
		clause := p.atoms[last].after.Skip(lang.Close | lang.Comma | lang.Open | lang.Dash | lang.Thing)
		isSaidOfIt := clause.First().Is(lang.Is|lang.Has) || clause.First().Is(lang.Then) && !p.isProposed(a)
		lead := a.before.Trim(lang.Atom | listing).Trim(nameWords | lang.Today).Last()
		isSaidOfIt = isSaidOfIt && !lead.Is(lang.In|lang.Of|lang.From|lang.To|lang.With)
		usage := Usage{At: r.at(a.place.Start), Name: a.symbol.Name}
		switch head := firstWords(after, 6); {
		case isSaidOfIt && r.isAbout(head, lang.OfNoUse) && !clause.Until(clauseEnds).Has(lang.In|lang.Atom):
		case r.isAbout(lastWords(before, 1), lang.OfNoUse) && a.after.Skip(lang.Thing).First().Is(clauseEnds|lang.From|lang.In):
			usage.IsOfItsFile = true
		case isSaidOfIt && r.isAbout(head, lang.OfOnlyUse), r.isAbout(before, lang.OfOnlyUser):
			if !r.readUsers(p, last+1, &usage) {
				continue
			}
		default:
			continue
		}
		if !r.isAbout(r.sentenceBefore(p, i), lang.OfAfterwards) {
			usage.Files, _ = r.filesAround(p, i)
			r.plan.Usages = append(r.plan.Usages, usage)
		}
	}
}

// sentenceBefore returns the prose of a sentence up to the atom at an index.
func (r *reader) sentenceBefore(p *passage, i int) (prose string) {
	for j := i; j >= max(0, i-maxTied) && p.atoms[j].sentence == p.atoms[i].sentence; j-- {
		prose = r.proseBefore(p, j) + " " + prose
	}
	return prose
}

// readUsers reads the list that starts at an index, and reports whether it is all that its clause names.
func (r *reader) readUsers(p *passage, first int, usage *Usage) bool {
	const link = listing | lang.In | lang.From | lang.Open | lang.Close | lang.Thing | lang.Article | lang.Own | lang.Line
	if first == len(p.atoms) || p.atoms[first].sentence != p.atoms[first-1].sentence || len(p.atoms[first].gap) > 8 {
		return false
	}
	end := first
	for ; end < min(len(p.atoms), first+maxTied) && p.atoms[end].sentence == p.atoms[first].sentence; end++ {
		switch user := p.atoms[end]; {
		case user.isPlace():
			usage.UserFiles = append(usage.UserFiles, r.plan.Mentions[user.mentions[0]].Place.Start)
		case user.symbol != nil:
			usage.Users = append(usage.Users, user.symbol.Name)
		case end == first:
			return false
		}
	}
	for _, user := range p.atoms[first:end] {
		if rest := user.after.Skip(link &^ listing); rest.First().Is(lang.And|lang.Or) && !rest.Skip(link).First().Is(lang.Atom) {
			return false // "and in the tests"
		}
	}
	return !p.atoms[first].gap.Has(listing)
}

func firstWords(text string, count int) string {
	words := strings.Fields(text)
	return strings.Join(words[:min(len(words), count)], " ")
}

func lastWords(text string, count int) string {
	words := strings.Fields(text)
	return strings.Join(words[max(0, len(words)-count):], " ")
}

// Bridge is a passage that keeps something working under its old name or path, as an alias or a re-export does.
type Bridge struct {
	At
	// Names are the names and the last parts of the paths that it has.
	Names []string
}

// bridges notes a passage that speaks of one, unless it does so to deny or to remove it.
func (r *reader) bridges(p *passage) {
	text := string(r.prose[p.whole.Start:p.whole.End])
	if !r.isAbout(text, lang.OfBridge) {
		return
	}
	for _, sentence := range sentenceEnd.Split(text, -1) {
		words := r.document.Lexicon().Append(nil, sentence)
		if !r.isAbout(sentence, lang.OfBridge) || words.Has(lang.Not) || words.Skip(opening).First().Is(lang.Delete) && !words.Has(lang.And|lang.Comma) {
			continue
		}
		bridge := Bridge{At: r.at(p.whole.Start), Names: p.names()}
		for _, a := range p.atoms[:min(len(p.atoms), maxTied)] {
			if a.isFile() {
				bridge.Names = append(bridge.Names, source.Base(a.paths[0]))
			} else if alias, _, isAssigned := strings.Cut(a.code, " = "); isAssigned {
				bridge.Names = append(bridge.Names, alias)
			}
		}
		r.plan.Bridges = append(r.plan.Bridges, bridge)
		return
	}
}

// isNeeded reports whether something is what the order of its sentence calls, uses or imports.
func (c Context) isNeeded() bool {
	clause := c.Before.Skip(opening)
	if clause.First().Is(lang.In) {
		clause = clause.Since(lang.Comma)
	}
	isOrdered := clause.First().Is(lang.Order) && clause.First().Is(lang.Use|lang.Import)
	isItsObject := clause.SkipOne().Only(nameWords | lang.New | lang.Atom | lang.From | lang.File | listing)
	return isOrdered && isItsObject && !c.Sentence.Is(lang.Test|lang.Will|lang.Not) && !c.LeavesOpen()
}

// needs notes the names that a passage says to call.
func (r *reader) needs(p *passage) {
	for _, a := range p.atoms {
		if a.form == CodeSpan && a.kind == symbolAtom && p.contextOf(a).isNeeded() {
			r.plan.Needed = append(r.plan.Needed, Name{a.symbol.Word(), r.at(a.place.Start)})
		}
	}
}
