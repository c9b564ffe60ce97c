package claim

import (
	"strings"
)

// passage is a paragraph, a heading or a table's row: atoms, and the sentences that they stand in.
type passage struct {
	atoms     []atom
	sentences []sentence
	// tail is the words after the last atom.
	tail    string
	setting setting
}

// sentence has a placeholder for each of its atoms.
type sentence struct {
	words string
	// These say which of the patterns of the same names it matches.
	proposed, hedged, present, speaksOfMaking, speaksOfRemoval, mixedLabel, mayBeAbsent bool
	// openings holds, for each of its atoms by where that starts, the length of words before it.
	openings map[int]int
}

func (s sentence) isOrder() bool { return s.proposed && !s.present }

const (
	// nearBytes is how much of the words on either side of an atom is looked at.
	nearBytes = 120
	// maxSentenceBytes cuts a longer sentence into several.
	maxSentenceBytes = 1000
)

// split cuts the text of a passage into sentences, and gives each atom the words before it.
func (r *reader) split(atoms []atom, whole Span) *passage {
	p := &passage{atoms: atoms}
	var words strings.Builder
	openings := map[int]int{}
	closeSentence := func() {
		p.sentences = append(p.sentences, sentence{words: strings.TrimSpace(words.String()), openings: openings})
		words.Reset()
		openings = map[int]int{}
	}
	write := func(prose string) {
		if text := plain(prose); text != "" {
			words.WriteString(text + " ")
		}
	}
	take := func(prose string) {
		done := 0
		for _, end := range sentenceEnds(prose) {
			write(prose[done:end])
			closeSentence()
			done = end
		}
		if write(prose[done:]); words.Len() > maxSentenceBytes {
			closeSentence()
		}
	}
	done := whole.Start
	for i := range atoms {
		a := &atoms[i]
		prose := r.text[min(done, a.place.Start):a.place.Start]
		take(prose)
		a.gap, a.sentence, openings[a.place.Start] = gapOf(prose), len(p.sentences), words.Len()
		words.WriteString(placeholder + " ")
		done = max(done, a.place.End)
	}
	prose := r.text[min(done, whole.End):whole.End]
	take(prose)
	if p.tail = gapOf(prose); words.Len() > 0 || len(p.sentences) == 0 {
		closeSentence()
	}
	for i := range p.sentences {
		if s := &p.sentences[i]; len(s.openings) > 0 || i == len(p.sentences)-1 {
			s.words = s.words[:min(len(s.words), 2*maxSentenceBytes)]
			s.proposed, s.hedged, s.present = proposal.MatchString(s.words), hedge.MatchString(s.words), present.MatchString(s.words)
			s.speaksOfRemoval = speaksOfRemoval.MatchString(s.words)
			s.speaksOfMaking, s.mixedLabel = speaksOfMaking.MatchString(s.words), mixedLabel.MatchString(s.words)
			if notEnglish.MatchString(s.words) {
				s.proposed, s.speaksOfMaking = true, true
			}
			s.mayBeAbsent = mayBeAbsent.MatchString(s.words)
		}
	}
	return p
}

// sentenceEnds returns the offsets at which new sentences start. A label in bold at the start of a line starts one.
func sentenceEnds(prose string) (ends []int) {
	for at := 0; ; at++ {
		next := strings.IndexAny(prose[at:], ".!?\n")
		if next < 0 {
			return ends
		}
		at += next
		rest := strings.TrimLeft(prose[at+1:min(len(prose), at+nearBytes)], "*")
		isAbbreviation := at >= 2 && (prose[at-2] == '.' || prose[at-2] == ' ' && prose[at-1] > '9') // e.g. and i.e.
		switch {
		case prose[at] == '\n':
			if line, _, _ := strings.Cut(prose[at+1:min(len(prose), at+nearBytes)], "\n"); boldLabel.MatchString(line) {
				ends = append(ends, at)
			}
		case rest != "" && (rest[0] == ' ' || rest[0] == '\n' || rest[0] == '\r') && !isAbbreviation:
			ends = append(ends, at+1)
		}
	}
}

var boldLabel = pattern(`^\s*\*\*[^*]{1,40}(?::\*\*|\*\*:)`)

func gapOf(prose string) string {
	if len(prose) > 2*nearBytes {
		prose = prose[:nearBytes] + " … " + prose[len(prose)-nearBytes:]
	}
	return strings.TrimPrefix(plain(prose), "[")
}

func (p *passage) last() sentence { return p.sentences[len(p.sentences)-1] }

func (p *passage) sentenceOf(a atom) sentence {
	return p.sentences[min(a.sentence, len(p.sentences)-1)]
}

// before returns the words of an atom's sentence up to the atom. Of many it keeps the first and the last.
func (p *passage) before(a atom) string {
	s := p.sentenceOf(a)
	words := s.words[:min(len(s.words), s.openings[a.place.Start])]
	if len(words) > 2*nearBytes {
		words = words[:nearBytes] + " … " + words[len(words)-nearBytes:]
	}
	return strings.TrimSuffix(words, "[ ")
}

// after returns the words between an atom and the next.
func (p *passage) after(i int) string {
	if i+1 < len(p.atoms) {
		return p.atoms[i+1].gap
	}
	return p.tail
}

// passedOn returns the setting of the list, table or section that a passage leads to. The passage may be nil.
func (p *passage) passedOn(inherited setting) setting {
	if p == nil {
		return inherited
	}
	last := p.last()
	if match := label.FindStringSubmatch(strings.TrimLeft(last.words, "-[]x ")); match != nil {
		inherited.intent = intentOfWord(match[1])
		// "New" and "Add" may head a list of features, and "Remove" one of things within files.
		inherited.intentImplied = !strings.Contains(last.words, "file") && !strings.HasPrefix(match[1], "creat") && inherited.intent == New
	} else if last.mixedLabel {
		inherited.intent, inherited.intentImplied = New, true
	}
	inherited.proposed = inherited.proposed || last.isOrder()
	inherited.hedged = inherited.hedged || last.hedged && strings.HasSuffix(last.words, ":")
	var files []subject
	for _, a := range p.atoms {
		if a.kind == pathAtom && len(a.mentions) > 0 && len(files) < 8 {
			files = append(files, subject{a.mentions[0]})
		}
	}
	if files != nil {
		inherited.files = files
	}
	return inherited
}

// read finds the claims of a passage.
func (r *reader) read(atoms []atom, whole Span, within setting) *passage {
	p := r.split(atoms, whole)
	if within.proposed = within.proposed || strings.HasPrefix(r.text[whole.Start:], "[ ]") ||
		strings.HasPrefix(r.text[whole.Start:], "[x]"); len(atoms) == 0 {
		return p
	}
	p.setting = within
	r.places(p)
	r.ties(p)
	r.noteNames(p)
	return p
}

// isProposed reports whether an atom's sentence tells what is to be.
func (p *passage) isProposed(a atom) bool {
	s := p.sentenceOf(a)
	return s.proposed || p.setting.proposed && !s.present
}

// identifier is a word that cannot be English.
var identifier = pattern(`[a-z\d][A-Z]|[A-Za-z\d]_[A-Za-z\d]|^[A-Z]{2,}[a-z]{2}`)

// noteNames records the identifiers of a passage, and which of them it asks to add.
func (r *reader) noteNames(p *passage) {
	const shortest = 4
	for _, a := range p.atoms {
		if a.form != CodeSpan || a.kind != symbolAtom && a.kind != otherCode {
			continue
		}
		if before := p.before(a); introduces.MatchString(before) && !objectOfChange.MatchString(before) && !isPlaceOfChange(before) ||
			p.setting.intent == New {
			r.introduce(a.code)
		}
		if a.kind == symbolAtom && !p.sentenceOf(a).hedged && !denial.MatchString(p.before(a)) {
			word := a.symbol.Word()
			if len(word) >= shortest && (identifier.MatchString(word) || strings.HasSuffix(a.code, ")") || a.code != strings.ToLower(a.code) &&
				len(a.symbol.Qualifiers) > 0) {
				r.names = append(r.names, Name{Word: word, Line: a.place.Start})
			}
		}
	}
}

var placeOfChange = pattern(`\b(?:to|in|into|inside|after|before|from|beside|next to|like|using|via|calls?|of|on)(?: the)? $`)

// isPlaceOfChange reports whether the words before a name make it where a change goes, as in "add a check to save".
func isPlaceOfChange(before string) bool {
	return placeOfChange.MatchString(before) && !strings.Contains(before, "renam") && !strings.Contains(before, "extract")
}

// introduce notes every word of some code as the plan's own.
func (r *reader) introduce(code string) {
	for word := range strings.FieldsFuncSeq(code, isNotOfWord) {
		r.claims.Introduced[word] = true
	}
}
