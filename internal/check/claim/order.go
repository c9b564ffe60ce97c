package claim

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/groundplan/groundplan/internal/check/code"
	"github.com/groundplan/groundplan/internal/check/lang"
	"github.com/groundplan/groundplan/internal/repo/symbol"
)

// Deed is what an order does.
type Deed uint8

// The deeds.
const (
	Defines Deed = iota
	Removes
	Renames
	Resigns // it gives a definition another signature
	Moves   // it takes a definition to another file
)

// Order is what a sentence, or some proposed code, says will become of a name. Only a tree can tell whether that is a change.
type Order struct {
	Deed Deed
	Name symbol.Name
	// To is the new name.
	To string
	Reshaping
	// Owner is the type that a new name is added to, if its sentence gives one.
	Owner string
	// IsDefinition says that the name is plainly that of a function or a type. Any other may be a key, a column or a parameter.
	IsDefinition bool
	// MayBeUse says that no word tells a function to define from one to call.
	MayBeUse bool
	// IsCode says that it comes from a listing, and IsDoubted that its words leave it open whether it is to be done.
	IsCode, IsDoubted bool
	// IsPrivate says that a listing keeps it from other files, so that it is a detail of the work.
	IsPrivate bool
	// Files are the offsets of the mentions of the files that it may be in, the likeliest first. The first IsFileSure.
	Files      []int
	IsFileSure bool

	At
}

// orders finds what a passage says will become of its names.
func (r *reader) orders(p *passage) {
	for i := 0; i < len(p.atoms); i++ {
		a := p.atoms[i]
		if a.form != CodeSpan || a.kind != symbolAtom && (a.kind != pathAtom || a.symbol == nil) || !p.isProposed(a) {
			continue
		}
		order, isOrder := p.orderAt(i, r.isRemovedAsOutdated(p, i))
		if !isOrder && r.isSaidToTake(p, i) {
			order, isOrder = Order{Deed: Resigns}, true
		}
		if !isOrder && i == 0 {
			order, isOrder = p.orderOfItem()
			r.introduce(order.To)
		}
		if !isOrder {
			continue
		}
		switch isConstant := a.symbol.Last == strings.ToUpper(a.symbol.Last); {
		case order.Deed == Resigns && order.Parameters == nil:
			order.Reshaping = r.reshapingAt(p, i)
		case order.Deed == Removes && (!code.IsIdentifier(a.symbol.Last) || isConstant):
			order.IsDoubted = order.IsDoubted || r.isAbout(r.proseAfter(p, i), lang.OfPiece)
		case order.Deed == Defines:
			order.Owner = p.ownerAt(i)
			order.IsOptional = order.Owner != "" && r.isAbout(r.sentenceBefore(p, i)+r.proseAfter(p, min(i+1, len(p.atoms)-1)), lang.OfOptional)
		}
		order.Name, order.At = a.symbol.Name, r.at(a.place.Start)
		order.IsDoubted = order.IsDoubted || p.setting.isDoubted || p.contextOf(a).LeavesOpen()
		order.Files, order.IsFileSure = r.filesAround(p, i)
		r.plan.Orders = append(r.plan.Orders, order)
	}
}

// orderAt reads the words around the name at an index.
func (p *passage) orderAt(i int, isOutdated bool) (order Order, isOrder bool) {
	a := p.atoms[i]
	next := p.nameAfter(i)
	listed := a.before.Trim(lang.Atom | listing)
	lead := listed.Trim(nameWords | lang.New | lang.Today | lang.Old | lang.Defined)
	noun := a.after.Skip(lang.Atom | listing).Until(clauseEnds | lang.To | lang.In | lang.From | lang.With | lang.Is).Head(2)
	verb := lead.Last()
	if isOutdated {
		verb = lang.Order | lang.Delete
	}
	if rest := a.after.Skip(lang.Thing | lang.Article); rest.First().Is(lang.Object) { // the verb comes last
		verb = rest.SkipOne().Skip(lang.Atom | lang.Within).First()
	}
	isOfUse := (noun.Union() | listed[len(lead):].Union()).Is(lang.Use | lang.Import | lang.Test | lang.Comment | lang.Part)
	switch {
	case isCall(a) && !a.sentence.says.Is(lang.Rename|lang.Delete):
		return order, false
	case a.sentence.says.Is(lang.Rename) && next.symbol != nil && next.symbol.Last != a.symbol.Last && leadsToNewName(next.gap):
		isDenied := a.sentence.words.Until(lang.Rename).Since(lang.Comma).Has(lang.Not)
		isOfSeveral := a.isListed() && next.after.First().Is(listing) && !p.isNewName(i-1) // "`a` and `b` to `c` and `d`"
		return Order{Deed: Renames, To: next.symbol.Last, IsDoubted: isDenied || isOfSeveral}, !isOwnerOfRenamed(a)
	case next.symbol != nil && next.symbol.Last == a.symbol.Last && next.symbol.Parameters != nil && leadsToNewName(next.gap):
		return Order{Deed: Resigns, Reshaping: Reshaping{Parameters: next.symbol.Parameters}}, true
	case isResigned(a, lead):
		return Order{Deed: Resigns}, true
	case verb.Is(lang.Edit) && verb.Is(lang.Order) && a.symbol.Typed && !a.after.First().Is(lang.To|lang.With):
		return Order{Deed: Resigns, Reshaping: Reshaping{Parameters: a.symbol.Parameters}, IsDoubted: true}, true
	case isOfUse || noun.Has(lang.Parameter):
		return order, false
	case verb.Is(lang.Delete):
		// With its parameters it may be one of several, or give way to another of its name.
		isOfPart := a.after.First().Is(lang.Own|lang.Other) || isTakenFromPart(p, i) || len(a.symbol.Parameters) > 0
		return Order{Deed: Removes, IsDoubted: !verb.Is(lang.Order) || isOfPart}, true
	case verb.Is(lang.Makes) || listed[len(lead):].Has(lang.New):
		// "Add it to the list" and "build it with a factory" are about a thing that is there.
		rest := a.after.Skip(lang.Atom | listing)
		isOfOther := rest.First().Is(lang.Other|lang.Own) ||
			rest.First().Is(lang.To|lang.With) && !rest.SkipOne().Skip(lang.Article|lang.Thing|lang.File).First().Is(lang.Atom)
		isOrdered := verb.Is(lang.Order) && verb.Is(lang.Makes)
		order = Order{Deed: Defines, IsDefinition: seemsDefinition(a)}
		order.IsDoubted = !isOrdered || isOfOther && (!order.IsDefinition || len(a.symbol.Qualifiers) > 0)
		order.MayBeUse = !verb.Is(lang.Create) && !a.symbol.Typed && len(a.symbol.Qualifiers) == 0 && !noun.Has(lang.Thing) && !listed[len(lead):].Has(lang.Thing|lang.New)
		return order, true
	case verb.Is(lang.Move) && verb.Is(lang.Order) && !verb.Is(lang.Like|lang.Rename) && isMovedToFile(p, i):
		return Order{Deed: Moves, IsDefinition: true}, true
	case isContentOfNewFile(a):
		isName := code.IsIdentifier(a.symbol.Last) || seemsDefinition(a) || unicode.IsUpper(rune(a.symbol.Last[0]))
		return Order{Deed: Defines, IsDefinition: seemsDefinition(a), IsDoubted: a.after.First().Is(lang.Other | lang.From)}, isName
	}
	return order, false
}

// isNewName reports whether the atom at an index ends a pair such as "`a` to `b`".
func (p *passage) isNewName(i int) bool {
	return i > 0 && p.atoms[i-1].sentence == p.atoms[i].sentence && p.atoms[i].gap.Has(lang.To|lang.Arrow) && leadsToNewName(p.atoms[i].gap)
}

// isOwnerOfRenamed reports whether a name only says where the renamed thing is, as in "rename the parameter of `save` to `id`".
func isOwnerOfRenamed(name atom) bool {
	clause := name.before.Trim(lang.Article | lang.Thing).Since(lang.Rename | clauseEnds)
	isOfUses := clause.TrimOne().Last().Is(lang.Use) // "all uses of `save`"
	return len(clause) > 1 && (clause.Last().Is(lang.Of|lang.In) || clause.Tail(2).Has(lang.Test|lang.Named)) && !isOfUses || name.after.First().Is(lang.Own)
}

// isRemovedAsOutdated reports whether the name at an index is led to as in "remove the deprecated helper", or followed by "will be removed".
func (r *reader) isRemovedAsOutdated(p *passage, i int) bool {
	const another = lang.In | lang.Of | lang.From | lang.To | lang.And | lang.Atom | lang.Use | lang.Import | lang.Test | lang.Parameter | lang.Comment | lang.Part
	clause, rest := p.atoms[i].before.Since(clauseEnds).Skip(opening), p.atoms[p.lastOfList(i)].after.Skip(lang.Close|lang.Thing)
	if clause.Only(nameWords) {
		return rest.First().Is(lang.Will) && rest.SkipOne().Skip(lang.Is).First().Is(lang.Delete) && rest.Until(clauseEnds).Only(lang.Will|lang.Is|lang.Delete)
	}
	isOrdered := clause.First().Is(lang.Order) && clause.First().Is(lang.Delete) && len(clause) <= 6 && !clause.Has(another)
	return isOrdered && r.isAbout(lastWords(r.proseBefore(p, i), 3), lang.OfOutdated)
}

// nameAfter returns the name that the one at an index may become, or the zero atom. Its file may stand between the two, as in
// "rename `a` in `a.go` to `b`".
func (p *passage) nameAfter(i int) atom {
	for j := i + 1; j < min(len(p.atoms), i+4) && p.atoms[j].sentence == p.atoms[i].sentence; j++ {
		if next := p.atoms[j]; next.kind == symbolAtom {
			next.gap = next.gap.Skip(lang.Close)
			return next
		} else if !next.isPlace() || !next.gap.Only(lang.In|lang.Open|lang.Thing|lang.Comma|lang.Article|lang.File) {
			break
		}
	}
	return atom{}
}

// isContentOfNewFile reports whether a name is listed as in "create a.go with a `Refund` type and `NewRefund`", or after "that defines".
func isContentOfNewFile(name atom) bool {
	lead := name.before.Trim(lang.Atom | listing | nameWords | lang.New)
	if lead.Last().Is(lang.Has) && lead.Last().Is(lang.Defined) {
		lead = lead.TrimOne()
	} else if !lead.Last().Is(lang.With) {
		return false
	}
	return lead.TrimOne().Trim(lang.Comma|lang.Close|lang.New|lang.Open).Last() == lang.Atom && lead.Has(lang.Create|lang.New)
}

// isMovedToFile reports whether the name at an index is followed as in "from a.go to b.go", or just "to b.go".
func isMovedToFile(p *passage, i int) bool {
	for _, next := range p.atoms[i+1 : min(len(p.atoms), i+maxTied)] {
		if next.sentence == p.atoms[i].sentence && next.isFile() && next.gap.Trim(lang.Article|lang.New|lang.File).Last().Is(lang.To) {
			return true
		}
	}
	return false
}

// isCall reports whether a name is written as code uses it, as in "add `log.Flush()`", or is no name of code at all.
func isCall(name atom) bool {
	qualifiers := name.symbol.Qualifiers
	isOfValue := len(qualifiers) > 0 && !unicode.IsUpper(rune(qualifiers[0][0])) && !name.symbol.Typed && name.kind == symbolAtom
	return isOfValue || strings.ContainsAny(name.code, ";!") || name.code[0] == '.' || name.symbol.Last[0] >= utf8.RuneSelf
}

// isTakenFromPart reports whether the name at an index is only taken out of something, as in "drop it from the list".
func isTakenFromPart(p *passage, i int) bool {
	rest := p.atoms[i].after.Skip(lang.Atom | listing | lang.Thing)
	if rest.First().Is(lang.In) && i+1 < len(p.atoms) && p.atoms[i+1].kind == symbolAtom && p.atoms[i+1].gap.Only(lang.In|nameWords) {
		return true
	}
	return rest.First().Is(lang.From) && (i+1 == len(p.atoms) || !slices.ContainsFunc(p.atoms[i+1:min(len(p.atoms), i+maxTied)], atom.isFile))
}

// leadsToNewName reports whether the words between two names are such as "to", "→" or "in a.go to".
func leadsToNewName(gap lang.Words) bool {
	gap = gap.Outside()
	return gap.Has(lang.To|lang.Arrow|lang.Object|lang.Rename) && gap.Only(lang.To|lang.Arrow|lang.Object|lang.Rename|lang.Thing|lang.Is|lang.Article)
}

// ownerAt returns the type to which the new name at an index is added, as in "add `Count` to the `Store` interface".
func (p *passage) ownerAt(i int) string {
	if qualifiers := p.atoms[i].symbol.Qualifiers; len(qualifiers) > 0 {
		return qualifiers[len(qualifiers)-1]
	}
	for _, next := range p.atoms[i+1 : min(len(p.atoms), i+maxTied)] {
		isPlace := next.gap.Trim(nameWords | lang.Today).Last().Is(lang.To | lang.In)
		if next.sentence != p.atoms[i].sentence || !next.isListed() && !isPlace {
			break
		} else if isPlace && next.kind == symbolAtom {
			return next.symbol.Last
		}
	}
	for _, earlier := range slices.Backward(p.atoms[max(0, i-maxTied):i]) { // "extend `Store` with `Count`"
		if earlier.sentence == p.atoms[i].sentence && earlier.kind == symbolAtom && !earlier.isListed() && !earlier.before.Trim(nameWords).Last().Is(lang.Makes) {
			return earlier.symbol.Last
		}
	}
	return ""
}

// seemsDefinition reports whether a name is written as a function's, or with a keyword.
func seemsDefinition(name atom) bool {
	return strings.Contains(name.code, name.symbol.Last+"(") && (name.symbol.Typed || strings.HasSuffix(name.code, "()")) || declares.MatchString(name.code)
}

// filesAround returns the files that the atom at an index may be about: those of its sentence, the nearest first, or else those of its
// passage, its item or its section.
func (r *reader) filesAround(p *passage, i int) (offsets []int, isSure bool) {
	var own, nearby []int
	for distance := range 2 * maxTied {
		for _, j := range []int{i + distance, i - distance - 1} {
			switch {
			case j < 0 || j >= len(p.atoms) || !p.atoms[j].isFile() || p.atoms[j].before.Tail(3).Has(lang.Like|lang.See) || p.atoms[j].before.Last().Is(lang.With):
			case p.atoms[j].sentence == p.atoms[i].sentence:
				own = append(own, p.atoms[j].mentions[0])
			default:
				nearby = append(nearby, p.atoms[j].mentions[0])
			}
		}
	}
	return r.offsetsOf(own, nearby, p.setting.files, r.section().recent)
}

// offsetsOf returns where the mentions of some groups are, one for each file. It is sure if the first group that has any has just one.
func (r *reader) offsetsOf(groups ...[]int) (offsets []int, isSure bool) {
	var paths []string
	for _, group := range groups {
		isFirst := len(paths) == 0
		for _, index := range group {
			if m := r.plan.Mentions[index]; len(paths) < mostFiles && !slices.Contains(paths, m.Path) {
				paths, offsets = append(paths, m.Path), append(offsets, m.Place.Start)
			}
		}
		if isFirst {
			isSure = len(paths) == 1
		}
	}
	return offsets, isSure
}
