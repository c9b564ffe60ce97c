package claim

import (
	"slices"

	"github.com/groundplan/groundplan/internal/check/lang"
)

// This file reads orders whose verb stands once, above a list or a table of names.

// verbOfList returns lang.Rename or lang.Delete if a passage ends by ordering that of the definitions which follow it, and else 0.
func (p *passage) verbOfList() lang.Class {
	const notDefinitions = lang.Use | lang.Import | lang.Test | lang.Comment | lang.Part | lang.Parameter | lang.Line
	last := p.last()
	clause := last.words.Trim(lang.Colon).Since(clauseEnds).Skip(opening)
	namesNoFile := func(a atom) bool { return a.sentence == last && !a.isFile() } // "remove from `Store`:" lists members
	switch verb := clause.First(); {
	case !last.words.Last().Is(lang.Colon) || !verb.Is(lang.Order) || clause.Has(notDefinitions) || slices.ContainsFunc(p.atoms, namesNoFile):
		return 0
	case verb.Is(lang.Rename):
		return lang.Rename
	case verb.Is(lang.Delete) && (!clause.Has(lang.From|lang.In) || isOfFile(clause)): // and not "from the list"
		return lang.Delete
	}
	return 0
}

// isOfFile reports whether a clause ends as in "from `a.go`".
func isOfFile(clause lang.Words) bool {
	return clause.Last() == lang.Atom && clause.TrimOne().Trim(lang.Article|lang.File).Last().Is(lang.From|lang.In)
}

// orderOfItem reads an item that opens with a name, under the verb of its list.
func (p *passage) orderOfItem() (order Order, isOrder bool) {
	name, next := p.atoms[0], p.nameAfter(0)
	switch {
	case !name.before.Only(lang.Tag) || isCall(name):
		return order, false
	case p.setting.listedVerb == lang.Rename && next.symbol != nil && next.symbol.Last != name.symbol.Last && leadsToNewName(next.gap):
		return Order{Deed: Renames, To: next.symbol.Last}, true
	case p.setting.listedVerb == lang.Delete && name.after.Skip(lang.Thing).Until(lang.Open|lang.Dash|lang.Stop).Only(0):
		return Order{Deed: Removes, IsDoubted: len(name.symbol.Parameters) > 0}, true
	}
	return order, false
}

// renamingOfRow reads a row that has a name and then its new one, in a table whose columns are such as "Old" and "New".
func (r *reader) renamingOfRow(cells []cell, within setting) {
	isName := func(c cell) bool {
		return len(c.words) == 1 && len(c.atoms) == 1 && c.atoms[0].kind == symbolAtom && !isCall(c.atoms[0])
	}
	old := slices.IndexFunc(cells, isName)
	if within.listedVerb != lang.Rename || old < 0 || old+1 == len(cells) || !isName(cells[old+1]) || cells[old].isOfLater() || !cells[old+1].isOfLater() {
		return
	}
	from, to := cells[old].atoms[0], cells[old+1].atoms[0]
	order := Order{Deed: Renames, Name: from.symbol.Name, To: to.symbol.Last, IsDoubted: within.isDoubted, At: r.at(from.place.Start)}
	order.Files, order.IsFileSure = r.offsetsOf(within.files, r.section().recent)
	r.introduce(to.code)
	r.plan.Orders = append(r.plan.Orders, order)
}
