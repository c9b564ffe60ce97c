package claim

import (
	"slices"
	"strings"
)

// places turns a passage's paths, lines and commits into mentions.
func (r *reader) places(p *passage) {
	owners := r.ownersOfLines(p)
	hasOwnLines := map[int]bool{}
	for _, owner := range owners {
		hasOwnLines[owner.atom] = hasOwnLines[owner.atom] || owner.adjacent
	}
	bases := make([]Mention, len(p.atoms))
	for i := range p.atoms {
		a := &p.atoms[i]
		switch {
		case a.kind == commitAtom && opensNote.MatchString(a.gap):
		case a.kind == commitAtom:
			isSaid := saysCommit.MatchString(a.gap) && !p.sentenceOf(*a).hedged
			r.add(Mention{Commit: a.code, Form: a.form, Place: a.place, Node: a.node, InLink: a.inLink, LinkLabel: a.label,
				Doubts: Doubts{Hedged: !isSaid}})
		case len(a.paths) > 0:
			bases[i] = r.base(p, i, bases)
			if len(a.ranges) > 0 || !hasOwnLines[i] {
				a.mentions = r.addEach(bases[i], a.paths, a.ranges)
			}
		}
	}
	for i := range p.atoms {
		if owner, isOwned := owners[i]; isOwned {
			r.addLines(p, i, owner, bases)
		}
	}
}

// base returns the mention of the path at an index, without lines.
func (r *reader) base(p *passage, i int, earlier []Mention) Mention {
	a := p.atoms[i]
	m := Mention{Style: a.Style, Form: a.form, Place: a.place, PathAt: a.pathAt, Node: a.node, InLink: a.inLink, LinkLabel: a.label}
	isMarkedDotfile := strings.HasPrefix(a.code, ".") && markAfter.MatchString(p.after(i))
	if a.kind != pathAtom && !isMarkedDotfile {
		m.IsWord = true
		return m
	}
	m.MayCreate = p.sentenceOf(a).speaksOfMaking
	m.Hedged, m.Proposed = p.sentenceOf(a).hedged || p.setting.hedged, p.isProposed(a)
	m.SpeaksOfRemoval = p.sentenceOf(a).speaksOfRemoval
	m.Hedged = m.Hedged && a.form != LinkTarget || a.gap == "or" || p.after(i) == "or" // one of two may be the one that exists
	isStruckOut := strings.HasSuffix(a.gap, "~~") && strings.HasPrefix(p.after(i), "~~")
	m.Hedged = m.Hedged || isStruckOut || hedgesNext.MatchString(a.gap)
	m.Approximate = strings.Contains(a.code, ":~") || len(a.ranges) > 0 && (approximate.MatchString(a.gap) || startsWithAbout(a.code))
	m.Intent, m.IntentImplied = p.intent(i, earlier)
	m.IntentImplied = m.IntentImplied || a.gap == "or" || p.after(i) == "or"
	if a.symbol != nil && a.kind == pathAtom {
		symbol := *a.symbol
		symbol.Asserted = m.Intent != New && (!m.Proposed || len(a.ranges) > 0 || !introducesNext.MatchString(p.before(a)))
		m.Symbol = &symbol
	}
	return m
}

// addEach adds a mention for each path and range.
func (r *reader) addEach(m Mention, paths []string, ranges []numbers) (added []int) {
	if len(ranges) == 0 {
		ranges = []numbers{{}}
	}
	if len(paths) > 1 && len(paths)*len(ranges) > maxAlternatives || len(ranges)*len(paths[0]) > maxListedBytes {
		return nil
	}
	for _, m.Path = range paths {
		for _, n := range ranges {
			m.Lines, m.StartAt, m.EndAt = n.LineRange, n.startAt, n.endAt
			added = append(added, r.add(m))
		}
	}
	return added
}

// owner is the path that some lines belong to.
type owner struct {
	atom int // -1 for the file that the section is about
	// adjacent says that the two are written as one citation, and implied that the path is only the likeliest.
	adjacent, implied bool
}

// ownersOfLines returns the path of each atom of lines that has one.
func (r *reader) ownersOfLines(p *passage) map[int]owner {
	owners, latest, files := map[int]owner{}, -1, map[string]bool{}
	for i, a := range p.atoms {
		if a.kind == pathAtom && !a.EndSlash {
			latest, files[a.paths[0]] = i, true
		}
		if a.kind != linesAtom {
			continue
		}
		previous, hasOwner := owners[i-1]
		isBare := a.form == CodeSpan && a.code[0] >= '0' && a.code[0] <= '9'
		followsPath := latest == i-1 && latest >= 0
		isListed := listed.MatchString(a.gap)
		switch next := p.pathAfterLines(i); {
		case isListed && hasOwner:
			owners[i] = previous
		case isBare && followsPath && isListed && len(p.atoms[latest].ranges) > 0:
			owners[i] = owner{atom: latest}
		case isBare && !strings.HasSuffix(a.gap, "line") && !strings.HasSuffix(a.gap, "lines"):
		case next >= 0:
			owners[i] = owner{atom: next, adjacent: true}
		case followsPath && linesOfPath.MatchString(strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(a.gap, "lines"), "line"), " ")):
			owners[i] = owner{atom: latest, adjacent: true}
		case latest >= 0:
			isSure := len(files) == 1 && (a.code[0] == ':' || a.sentence == p.atoms[latest].sentence && p.atoms[latest].form != Prose) ||
				a.code[0] == ':' && isListed
			owners[i] = owner{atom: latest, implied: !isSure}
		default:
			owners[i] = owner{atom: -1, implied: true}
		}
	}
	return owners
}

// pathAfterLines returns the index of the path in "lines 9-12 of a.go", or -1.
func (p *passage) pathAfterLines(i int) int {
	if i+1 < len(p.atoms) && p.atoms[i+1].kind == pathAtom && len(p.atoms[i+1].ranges) == 0 && linesBeforePath.MatchString(p.atoms[i+1].gap) {
		return i + 1
	}
	return -1
}

func (r *reader) addLines(p *passage, i int, of owner, bases []Mention) {
	a := &p.atoms[i]
	var (
		m     Mention
		paths []string
	)
	if of.atom >= 0 {
		m, paths = bases[of.atom], p.atoms[of.atom].paths
	} else if file, isOne := r.onlyFile(p.setting.files); isOne {
		m, paths = file, []string{file.Path}
	} else {
		return
	}
	// The first lines that are written beside a path share its place, so that the two are shown as one citation.
	if takesPlace := of.adjacent && len(p.atoms[of.atom].mentions) == 0; !takesPlace {
		m.Form, m.Place, m.Node, m.InLink, m.LinkLabel, m.Symbol, m.Quote = a.form, a.place, a.node, a.inLink, a.label, nil, nil
	}
	if !of.adjacent {
		m.Hedged, m.Proposed = p.sentenceOf(*a).hedged, p.isProposed(*a)
	}
	m.Apart = !of.adjacent
	m.PathImplied, m.Approximate = of.implied, approximate.MatchString(a.gap) || strings.Contains(a.code, "~")
	a.mentions = r.addEach(m, paths, a.ranges)
	if of.adjacent && len(p.atoms[of.atom].mentions) == 0 {
		p.atoms[of.atom].mentions = slices.Clone(a.mentions)
	}
}

// intent says what is to be done to the path at an index, and whether that is only implied.
func (p *passage) intent(i int, earlier []Mention) (intent Intent, implied bool) {
	a, after := p.atoms[i], p.after(i)
	if i+1 < len(p.atoms) && p.atoms[i+1].kind == linesAtom || i+1 < len(p.atoms) && p.atoms[i+1].form == LinkTarget && after == "" {
		after = p.after(i + 1)
	}
	before, sentence := p.before(a), p.sentenceOf(a)
	isUnsure := sentence.hedged || sentence.mixedLabel || markUnsure.MatchString(after) && strings.Contains(after, " or ")
	opensPassage := a.sentence == 0 && opensItem.MatchString(before)
	if i+1 < len(p.atoms) && p.atoms[i+1].sentence == a.sentence && !strings.HasSuffix(after, ")") && p.atoms[i+1].kind != linesAtom {
		after += " " + placeholder // so that "(new `helper`" is no mark
	}
	mark, labelled := markAfter.FindStringSubmatch(after), labelBefore.FindStringSubmatch(before)
	switch {
	case a.intent != "":
		return a.intent, false
	case mark != nil:
		return intentOfWord(mark[1]), strings.HasPrefix(mark[1], "add")
	case markUnsure.MatchString(after) || mixedLabel.MatchString(before):
		return New, true
	case labelled != nil && (intentOfWord(labelled[1]) != Delete || !strings.HasPrefix(after, "from") && !strings.HasPrefix(after, "'s")):
		intent = intentOfWord(labelled[1])
		return intent, isUnsure || strings.HasPrefix(labelled[1], "add") || intent == New && describesPart.MatchString(after)
	case i > 0 && p.atoms[i-1].kind == pathAtom && (listed.MatchString(a.gap) || a.form == LinkTarget && a.gap == ""):
		return earlier[i-1].Intent, earlier[i-1].IntentImplied
	case opensPassage && p.setting.intent != "":
		return p.setting.intent, p.setting.intentImplied || isUnsure
	case moveBefore.MatchString(before):
		return Delete, true
	case newBefore.MatchString(before), destination.MatchString(before):
		return New, true
	case editBefore.MatchString(before), editAfter.MatchString(after) && (opensPassage || fileLabel.MatchString(before)):
		return Edit, true
	case p.setting.proposed && fileLabel.MatchString(before) && strings.Contains(before, ":"):
		return New, true // "File:" stands before new files and old ones alike
	}
	return Evidence, false
}

var (
	// opensNote stands before the commit in the note of a successor.
	opensNote = pattern(`\((?:edited|deleted|created|out of range) (?:since|at)$`)
	opensItem = pattern(opening, `$`)
	// describesPart follows a path of which only something within is new, as in "new a.go tests".
	describesPart = pattern(`^(?:`, things, `|entry|entries|section|option|flag)\b`)
)
