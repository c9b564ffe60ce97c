package claim

import (
	"regexp"
	"slices"
	"strings"

	"github.com/groundplan/groundplan/internal/check/lang"
	"github.com/groundplan/groundplan/internal/repo/syntax"
)

// Reshaping is what a plan says of the signature that a function is to have.
type Reshaping struct {
	// Parameters are all that it is to have, or nil if they are not given.
	Parameters []string `json:"parameters,omitzero"`
	// Adds says that it is given one more, and Drops is the name of one that is taken away.
	Adds  bool   `json:"adds,omitempty"`
	Drops string `json:"drops,omitempty"`
	// IsOptional and IsRequired are set if the plan says so of what it adds.
	IsOptional bool `json:"optional,omitempty"`
	IsRequired bool `json:"required,omitempty"`
}

// isResigned reports whether the words are such as "change the signature of f" and "add a parameter to f".
func isResigned(name atom, lead lang.Words) bool {
	clause := name.before.Trim(lang.Atom | listing).Since(clauseEnds)
	isOrdered := clause.Skip(opening).First().Is(lang.Order) && clause.Skip(opening).First().Is(lang.Action)
	link := name.before.Trim(lang.Atom | listing).Trim(lang.Article | lang.Thing)
	isAfterNoun := link.Last().Is(lang.Of|lang.To|lang.From) && link.TrimOne().Trim(lang.Atom).Last().Is(lang.Parameter)
	rest := name.after.Skip(lang.Own)
	isElsewhere := rest.SkipOne().First().Is(lang.In) && rest.Head(4).Has(lang.Other) // "in the trace line"
	isBeforeNoun := lead.Last().Is(lang.Edit) && rest.First().Is(lang.Parameter) && (!isElsewhere || rest.Head(3).Has(lang.Atom))
	return isOrdered && (isAfterNoun || isBeforeNoun)
}

// lastOfList returns the index of the last atom that goes with the name at an index: the names that are listed after it, and their file.
func (p *passage) lastOfList(i int) int {
	for first := i; i+1 < min(len(p.atoms), first+maxTied) && p.atoms[i+1].sentence == p.atoms[i].sentence; i++ {
		next := p.atoms[i+1]
		isItsFile := next.isPlace() && next.gap.Only(lang.In|lang.Open|lang.Thing|lang.Comma|lang.Article|lang.File)
		if !isItsFile && (!next.isListed() || next.kind != symbolAtom) {
			break
		}
	}
	return i
}

// isSaidToTake reports whether the name at an index is followed as in "to take a `limit` parameter" or "gains a `limit` argument".
func (r *reader) isSaidToTake(p *passage, i int) bool {
	last := p.atoms[p.lastOfList(i)]
	clause := last.after.Skip(lang.Close).Until(lang.Colon | lang.Dash)
	lead := p.atoms[i].before.Trim(lang.Atom | listing).Trim(nameWords | lang.Today).Last()
	isSubject := lead.Is(lang.Order|clauseEnds|opening) && !lead.Is(lang.Makes|lang.Use|lang.Test)
	hasWhat := clause.Head(8).Has(lang.Parameter) || lead.Is(lang.Edit) && clause.Head(5).Has(lang.Atom)
	return isSubject && hasWhat && !clause.Head(3).Has(lang.Not) && r.isAbout(r.proseAfter(p, p.lastOfList(i)), lang.OfTaking)
}

// optionalMark is how a parameter in a code span shows that a call may leave it out.
var optionalMark = regexp.MustCompile(`=[^>]|\w\?|^\*|\.\.\.`)

// reshapingAt reads what the sentence of the name at an index says of its parameters.
func (r *reader) reshapingAt(p *passage, i int) (shape Reshaping) {
	name, prose := p.atoms[i], ""
	for j := max(0, i-maxTied); j < min(len(p.atoms), i+maxTied); j++ {
		other := p.atoms[j]
		if other.sentence != name.sentence {
			continue
		}
		prose += r.proseBefore(p, j) + " " + r.proseAfter(p, j) + " "
		if j == i || other.form != CodeSpan || other.isPlace() {
			continue
		}
		isWhole := strings.HasPrefix(other.code, "(") || strings.Contains(other.code, name.symbol.Last)
		parameters, hasList := syntax.Parameters(name.symbol.Last+other.code, name.symbol.Last)
		if !hasList {
			parameters, hasList = syntax.Parameters(other.code, name.symbol.Last)
		}
		if isWhole && hasList && j > i && other.gap.Has(lang.To|lang.Arrow|lang.Named|lang.Colon) && !slices.ContainsFunc(parameters, isElision) {
			return Reshaping{Parameters: append([]string{}, parameters...)}
		}
		shape.IsOptional = shape.IsOptional || optionalMark.MatchString(other.code)
		if other.symbol != nil && j < i && other.before.Trim(nameWords|lang.Parameter|lang.Other).Last().Is(lang.Delete) {
			shape.Drops = other.symbol.Last
		}
	}
	shape.Adds = name.before.Has(lang.Makes) || r.isAbout(r.proseAfter(p, p.lastOfList(i)), lang.OfTaking)
	shape.IsOptional = shape.IsOptional || r.isAbout(prose, lang.OfOptional)
	shape.IsRequired = !shape.IsOptional && r.isAbout(prose, lang.OfRequired)
	return shape
}

func isElision(parameter string) bool { return parameter == "..." || parameter == "…" }
