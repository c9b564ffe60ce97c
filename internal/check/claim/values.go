package claim

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/groundplan/groundplan/internal/check/lang"
)

// Value is what a plan says that a constant, a setting or a dependency is today.
type Value struct {
	At
	// Name is as it is written. IsProse says that it is in no code span, so that it can only be a dependency's.
	Name    string
	IsProse bool
	// Is has a number, a version, true, false, or a string with its quotes. It is "" if the plan only takes a setting for granted.
	Is string
	// To is the value that the plan changes it to, if it gives one.
	To string
	// HasUnit says that a word follows the number, which may be that of a unit.
	HasUnit bool
	// Files are the offsets of the mentions of the files that its sentence names.
	Files []int
}

const literalPattern = `[\^~>=]{0,2}v?-?\d+(?:[._,]\d+)*|[Tt]rue|[Ff]alse|"[^"\n]*"|'[^'\n]*'`

var (
	literal = regexp.MustCompile(literalPattern)
	// settingName is that of a constant, a key or a package.
	settingName = regexp.MustCompile(`^[A-Za-z_@][\w@./:-]*$`)
	// assignment is a code span with both a name and its value.
	assignment = regexp.MustCompile(`^(?:(?:export|const|let|var|static|final) )*"?([A-Za-z_@][\w@./-]*?)"?\s*(?:=|: |==|@|>=|~=)\s*(` + literalPattern + `)[;,]?$`)
	// valueAfter captures the words after a name, the first value after those, and what follows it.
	valueAfter = regexp.MustCompile("^((?:[^`\"'\\d.;|]|`[^`]*[./][A-Za-z][^`]*`){0,60}?)[`*]*(" + literalPattern + ")[`*]*([^`]{0,20})")
	// proseVersion is a dependency that is named in prose, as in "React from 17 to 18" and "Flask 2.3".
	proseVersion = regexp.MustCompile(`([A-Za-z][\w.-]+) (\pL+ )?v?(\d+(?:\.\d+)*)(\.x)?(.{0,12})`)
)

// values finds what a passage says that some names are today.
func (r *reader) values(p *passage) {
	if p.setting.isAside || p.setting.isDoubted {
		return
	}
	for i, a := range p.atoms {
		if a.form != CodeSpan || a.sentence.says.Is(lang.Example|lang.If|lang.Elsewhere) || a.before.Tail(3).Has(lang.Not) || a.isFile() {
			continue
		}
		if value, isSaid := r.valueAt(p, i); isSaid {
			value.At, value.Files = r.at(a.place.Start), r.filesOfSentence(p, i)
			r.plan.Values = append(r.plan.Values, value)
		}
	}
	r.proseVersions(p)
}

func (r *reader) valueAt(p *passage, i int) (value Value, isSaid bool) {
	a := p.atoms[i]
	stance, verb := p.contextOf(a).Stance, a.before.Trim(nameWords|lang.Today).Last()
	isAltered := verb.Is(lang.Order) && verb.Is(lang.Edit|lang.Delete)
	if strings.ContainsAny(a.code, "=:@") {
		if match := assignment.FindStringSubmatch(a.code); match != nil {
			isReplaced := isAltered && a.after.First().Is(lang.To|lang.Arrow|lang.With) && a.after.SkipOne().First().Is(lang.Atom)
			isOfToday := a.before.Since(clauseEnds).Has(lang.Today) && !a.sentence.isProposal
			return Value{Name: match[1], Is: match[2]}, isReplaced || isOfToday
		}
	}
	if !a.after.Head(8).Has(lang.Atom|lang.Tag|lang.Other) || !settingName.MatchString(a.code) {
		return value, false
	}
	value.Name = a.code
	rest := r.text[a.place.End:min(max(p.whole.End, a.place.End), a.place.End+longestGap)]
	if match := valueAfter.FindStringSubmatch(rest); match != nil {
		prose := codeSpans.ReplaceAllString(match[1], "")
		gap, following := r.document.Lexicon().Append(nil, prose), r.document.Lexicon().Append(nil, match[3])
		const filler = lang.Thing | lang.Open | lang.Close | lang.In | lang.Comma | lang.Colon | lang.Article | lang.File
		isChanged := following.First().Is(lang.Arrow) && gap.Only(filler|lang.From) ||
			gap.Last().Is(lang.From) && gap.TrimOne().Only(filler) && following.Head(2).Has(lang.To|lang.Arrow) && a.before.Has(lang.Order|lang.Edit|lang.Other) &&
				!verb.Is(lang.With)
		isStated := gap.Only(filler|lang.Is|lang.Today) && gap.Last().Is(lang.Is|lang.Today) || r.isAbout(prose, lang.OfDefault)
		value.Is, value.HasUnit = match[2], match[3] != "" && !following.First().Is(clauseEnds|lang.To|lang.Arrow|lang.In|lang.And|lang.Today)
		if isChanged {
			value.To = cmp.Or(literal.FindString(rest[len(match[0])-len(match[3]):]), "another")
		}
		if isChanged || isStated && (gap.Has(lang.Today) || stance == Current || stance == Described) && !following.First().Is(lang.Or) {
			return value, true
		}
	}
	isKey := strings.Contains(a.code, ".") && a.after.Skip(lang.Thing).First().Is(lang.In|lang.From)
	return Value{Name: a.code}, isAltered && isKey
}

var codeSpans = regexp.MustCompile("`[^`]*`")

func (r *reader) filesOfSentence(p *passage, i int) (offsets []int) {
	for _, other := range p.atoms[max(0, i-maxTied):min(len(p.atoms), i+maxTied)] {
		if other.sentence == p.atoms[i].sentence && other.isFile() {
			offsets = append(offsets, r.plan.Mentions[other.mentions[0]].Place.Start)
		}
	}
	return offsets
}

// proseVersions finds the versions that a passage gives to words. They count if it changes them, or says that they are today's.
func (r *reader) proseVersions(p *passage) {
	says := p.words.Union()
	if !says.Is(lang.Today|lang.From) || says.Is(lang.Example|lang.If|lang.Elsewhere) {
		return
	}
	text, lexicon := string(r.prose[p.whole.Start:p.whole.End]), r.document.Lexicon()
	for done := 0; done < len(text); {
		at := proseVersion.FindStringSubmatchIndex(text[done:])
		if at == nil {
			break
		}
		part := func(n int) string { return text[done+max(0, at[2*n]) : done+max(0, at[2*n+1])] }
		name, link, following := part(1), lexicon.Append(nil, part(2)), lexicon.Append(nil, part(5))
		lead := lexicon.Append(nil, text[max(0, done+at[0]-30):done+at[0]]).Since(clauseEnds)
		if len(link) > 0 && !link.First().Is(lang.From) { // the first word is only what leads to the name
			name, lead = strings.TrimSpace(part(2)), append(lead, lexicon.Append(nil, name)...)
		}
		isChanged := link.First().Is(lang.From) && following.First().Is(lang.To|lang.Arrow)
		isOfToday := lead.Tail(3).Has(lang.Today) && lead.Last().Is(lang.Today|lang.Use|lang.In) && !link.First().Is(lang.From) && !strings.HasPrefix(part(5), "+")
		if isChanged || isOfToday {
			value := Value{At: r.at(p.whole.Start + done + at[0]), Name: name, IsProse: true, Is: part(3)}
			if isChanged {
				value.To = literal.FindString(part(5))
			}
			r.plan.Values = append(r.plan.Values, value)
		}
		done += at[7]
	}
}
