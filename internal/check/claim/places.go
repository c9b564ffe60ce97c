package claim

import (
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/lang"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// places turns a passage's paths and lines into mentions.
func (r *reader) places(p *passage) {
	p.takeSpacedPaths()
	owners := ownersOfLines(p)
	hasOwnLines := map[int]bool{}
	for _, owner := range owners {
		hasOwnLines[owner.atom] = hasOwnLines[owner.atom] || owner.naming == Named
	}
	bases := make([]Mention, len(p.atoms))
	for i := range p.atoms {
		if a := &p.atoms[i]; len(a.paths) > 0 {
			bases[i] = p.pathAt(i, bases)
			if len(a.ranges) > 0 || !hasOwnLines[i] {
				a.mentions = r.add(bases[i], a.paths, a.ranges)
			}
		}
	}
	var named []int // the files so far, the latest first
	for i := range p.atoms {
		if owner, isOwned := owners[i]; isOwned {
			r.addLines(p, i, owner, bases, named)
		}
		if a := p.atoms[i]; a.isFile() || a.isPlace() && owners[i].naming == Named && a.kind == linesAtom {
			named = append([]int{a.mentions[0]}, named[:min(len(named), mostFiles)]...)
		}
	}
	own := r.section()
	own.recent = append(named, own.recent[:min(len(own.recent), mostFiles)]...)
}

func (p *passage) takeSpacedPaths() {
	for i, a := range p.atoms {
		if a.spaced == nil || !IsFileName(a.spaced.paths[0]) || strings.ContainsAny(a.code, `"'=|&;`) || strings.Contains(a.code, " -") {
			continue
		}
		mark, isMarked := markIn(a.after)
		label, isLabelled := labelIn(a.before, a.after)
		if a.spaced.intent != "" || isMarked && mark.Basis == Stated || isLabelled && label.Basis == Stated && a.before.Last().Is(lang.Colon) {
			p.atoms[i].kind, p.atoms[i].reference = pathAtom, *a.spaced
		}
	}
}

// pathAt returns the mention of the path at an index, without lines.
func (p *passage) pathAt(i int, earlier []Mention) Mention {
	a := p.atoms[i]
	m := p.mentionAt(a)
	m.Style, m.PathAt = a.Style, a.pathAt
	if _, isMarked := markIn(a.after); a.kind != pathAtom && (a.code[0] != '.' || !isMarked) {
		m.Naming = Word
		return m
	}
	m.Purpose, m.IsMarkedInside = p.purposeAt(i, earlier), a.intent != ""
	if a.symbol != nil && a.kind == pathAtom {
		name := *a.symbol
		name.Asserted = m.Intent != New && (m.Stance != Proposed || len(a.ranges) > 0 || !isBroughtIn(a))
		m.Symbol = &name
		if m.Intent == New { // it may be only the name that is new
			m.Basis = max(m.Basis, Implied)
		}
	}
	return m
}

// owner is the path that some lines belong to. Named says that the two are written as one citation.
type owner struct {
	atom   int // -1 if the passage names no file before the lines
	naming Naming
}

// betweenPathAndLines is all that may stand between the two parts of one citation.
const betweenPathAndLines = lang.Comma | lang.Colon | lang.Dash | lang.Open | lang.In | lang.About | lang.Today | lang.See | lang.Line |
	lang.Own | lang.Within | lang.From | lang.Of | lang.Article

// ownersOfLines returns the path of each atom of lines that has one.
func ownersOfLines(p *passage) map[int]owner {
	owners, latest, files := map[int]owner{}, -1, map[string]bool{}
	for i, a := range p.atoms {
		if a.kind == pathAtom && (strings.Contains(source.Base(a.paths[0]), ".") || IsFileName(a.paths[0]) || len(a.ranges) > 0) {
			latest, files[a.paths[0]] = i, true
		}
		if a.kind != linesAtom {
			continue
		}
		previous, hasOwner := owners[i-1]
		isBare := a.form == CodeSpan && '0' <= a.code[0] && a.code[0] <= '9'
		followsPath := latest == i-1 && latest >= 0
		switch {
		case a.isListed() && hasOwner:
			owners[i] = previous
		case a.isListed() && followsPath && len(p.atoms[latest].ranges) > 0:
			owners[i] = owner{latest, Earlier}
		case isBare && !a.gap.Last().Is(lang.Line):
		case i+1 < len(p.atoms) && p.atoms[i+1].ownsLinesBefore():
			owners[i] = owner{i + 1, Named}
		case followsPath && a.gap.Only(betweenPathAndLines):
			owners[i] = owner{latest, Named}
		case a.needsPath:
		case len(files) == 1 && (a.code[0] == ':' || a.sentence == p.atoms[latest].sentence && p.atoms[latest].form != Prose):
			owners[i] = owner{latest, Earlier}
		default:
			owners[i] = owner{latest, Guessed}
		}
	}
	return owners
}

// ownsLinesBefore reports whether an atom is the path in "lines 9-12 of a.go".
func (a atom) ownsLinesBefore() bool {
	gap := a.gap.Skip(lang.Close)
	return a.kind == pathAtom && len(a.ranges) == 0 && (gap.First().Is(lang.Of|lang.In|lang.From) || gap.Last().Is(lang.File)) &&
		gap.Skip(lang.Of|lang.In|lang.From).Only(lang.Article|lang.File)
}

func (r *reader) addLines(p *passage, i int, of owner, bases []Mention, named []int) {
	a := &p.atoms[i]
	m := p.mentionAt(*a)
	if of.naming == Guessed {
		if file, exists := r.guess(named, p.setting); exists {
			m.Naming, m.OrPaths, m.PathAt, m.Style, m.Purpose = file.Naming, file.OrPaths, file.PathAt, file.Style, file.Purpose
			a.mentions = r.add(m, []string{file.Path}, a.ranges)
		}
		return
	}
	path, base := &p.atoms[of.atom], bases[of.atom]
	m.Naming, m.PathAt, m.Style, m.Purpose = of.naming, base.PathAt, base.Style, base.Purpose
	for _, index := range path.mentions {
		r.plan.Mentions[index].LinesFollow = true
	}
	// The first lines that are written beside a path share its place, so that the two are shown as one citation.
	sharesPlace := of.naming == Named && len(path.mentions) == 0
	if sharesPlace {
		base.Approximate = m.Approximate
		m = base
	}
	a.mentions = r.add(m, path.paths, a.ranges)
	if sharesPlace {
		path.mentions = slices.Clone(a.mentions)
	}
}
