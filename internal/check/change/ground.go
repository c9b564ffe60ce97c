package change

import (
	"strings"

	"github.com/groundplan/groundplan/internal/check/claim"
	"github.com/groundplan/groundplan/internal/check/lang"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// Ground is why a change is firm, or why it is not. The survey measures each by how often real work made the change.
type Ground string

// rule gives its ground to the changes of files that it applies to.
type rule struct {
	ground  Ground
	isFirm  bool
	applies func(c candidate) bool
}

// candidate is a place that may stand for a change.
type candidate struct {
	Place
	kind Kind
	// hasSteps is of the plan. isInBackground says that the place is in a text that only explains it.
	hasSteps, isInStep, isInBackground bool
	// isOutside says that it is a bare name which the plan also gives in full, outside the repository.
	isOutside bool
	// isSaid says that its intent is from a sentence such as "a.go should be deleted".
	isSaid bool
}

const (
	// notThere is the ground of an edit to a file that neither the commit nor the plan has.
	notThere Ground = "not-there"
	// suggested is that of a change which nothing makes firm, and nothing speaks against.
	suggested Ground = "suggested"
)

const firm, tentative = true, false

// rules are tried in order, and the first that applies counts.
var rules = []rule{
	{"background", tentative, func(c candidate) bool { return c.isInBackground }},
	{"left-open", tentative, func(c candidate) bool { return c.LeavesOpen() }},
	{"ambiguous", tentative, func(c candidate) bool {
		return c.IsAmbiguous || !c.Absolute && c.Form != claim.LinkTarget && !strings.HasSuffix(c.Meant, strings.TrimPrefix(c.Path, "@"))
	}},
	{notThere, tentative, func(c candidate) bool { return !c.Exists && c.kind != Create && !c.IsMade }},
	{"another-repository", tentative, func(c candidate) bool { return c.isOutside || c.IsInSubmodule }},
	{"not-tracked", tentative, func(c candidate) bool { return c.IsIgnored || isMadeAtRunTime(c) || isStray(c) }},
	{"folder", tentative, func(c candidate) bool {
		return (c.IsFolder || c.EndSlash || !c.Exists && !isFile(c)) && (!isMarked(c) || c.kind == Create)
	}},
	{"package-mark", tentative, func(c candidate) bool { return source.Base(c.Meant) == "__init__.py" }},
	{"part-of-a-name", tentative, func(c candidate) bool {
		return c.kind == Delete && c.After.First() == lang.Other || c.Before.Has(lang.Delete) && c.After.First().Is(lang.Own)
	}},
	{"added-to-something", tentative, func(c candidate) bool { // "add a.c to the sources"
		return !c.Exists && c.Before.Trim(lang.Atom|lang.Comma|lang.And).Last().Is(lang.Add) && c.After.Skip(lang.Atom|lang.Comma|lang.And).First().Is(lang.To) &&
			c.After.Skip(lang.Atom|lang.Comma|lang.And).SkipOne().First().Is(lang.Atom)
	}},
	{"in-passing", tentative, func(c candidate) bool { return c.Form == claim.Prose && !claim.IsProgram(c.Meant) && c.Meant != c.Path }},
	{"marked", firm, isMarked},
	{"said-of-it", firm, func(c candidate) bool { return c.isSaid && (c.isInStep || !c.hasSteps) }},
	{"no-such-folder", tentative, func(c candidate) bool {
		return !c.Exists && !c.IsRooted && strings.Contains(c.Meant, "/") && !c.Before.Has(lang.Makes) && !c.After.Head(3).Has(lang.Makes)
	}},
	{"short-name", tentative, func(c candidate) bool {
		isLoose := c.Meant != c.Path || c.Form == claim.Prose && !strings.Contains(c.Path, "/") || strings.HasPrefix(c.Path, ".")
		return !claim.IsProgram(c.Meant) && isLoose || c.IsPattern
	}},
	{"row-of-changes", firm, func(c candidate) bool { return c.IsInRowOfChange && len(c.Before) == 0 && claim.IsProgram(c.Meant) }},
	{"under-heading", firm, isUnderHeading},
	{"file-of-step", firm, func(c candidate) bool {
		// "Test:" may also name tests that are only to be run.
		isLabel := c.Before.Has(lang.Where) && !c.Before.Has(lang.Today|lang.Test) || c.Before.Has(lang.Test) && c.kind == Create
		return c.isInStep && c.opensItem() && c.Before.Has(lang.Colon) && isLabel && claim.IsProgram(c.Meant)
	}},
	{"ordered-in-step", firm, func(c candidate) bool { return c.isInStep && isOrdered(c) }},
	{"worked-in", firm, func(c candidate) bool { return c.isInStep && isWorkedIn(c) }},
	{"ordered", firm, func(c candidate) bool {
		return !c.hasSteps && isOrdered(c) && startsWithVerb(c.Before)
	}},
	{suggested, tentative, func(candidate) bool { return true }},
}

func (c candidate) judge() (Ground, bool) {
	for _, r := range rules {
		if r.applies(c) {
			return r.ground, r.isFirm
		}
	}
	return "", false
}

// startsWithVerb reports whether a sentence opens with an order, or with "we will" and one.
func startsWithVerb(words lang.Words) bool {
	words = words.Skip(lang.Tag | lang.Then)
	return words.First().Is(lang.Order|lang.In) || words.First().Is(lang.Will) && words.SkipOne().Skip(lang.Then).First().Is(lang.Order)
}

const labelWords = lang.Tag | lang.Then | lang.Dash | lang.Colon | lang.And | lang.Comma | lang.Atom | lang.Article | lang.File | lang.Where | lang.Test |
	lang.Action | lang.In | lang.To | lang.Today

// opensItem reports whether no more than a label, or other paths with their remarks, stand before a place in its sentence.
func (p Place) opensItem() bool { return p.Before.Outside().Only(labelWords) && !p.isInBrackets() }

func (p Place) isInBrackets() bool {
	return len(p.Before.Since(lang.Open)) < len(p.Before.Since(lang.Close))
}

// isMarked reports whether structure gives the intent: a label, a mark, a column or a heading.
func isMarked(c candidate) bool {
	hasMark := c.After.Skip(lang.Atom|lang.Close).First().Is(lang.Open) && c.After.Skip(lang.Atom|lang.Close|lang.Open).First().Is(lang.Action)
	return c.Basis == claim.Stated && c.Intent != claim.Evidence && (c.opensItem() || hasMark || c.IsMarkedInside)
}

// isUnderHeading reports whether a program opens an item under a heading such as "Files to change", which says less than a label does.
func isUnderHeading(c candidate) bool {
	return c.Basis == claim.Implied && c.Intent == claim.Edit && c.Before.Only(lang.Tag) && c.IsListed && claim.IsProgram(c.Meant)
}

// intentSaidOf reads the sentences that give no order: "a.go should be deleted", and "we will add a new file, a.go".
func intentSaidOf(p Place) (intent claim.Intent, isSaid bool) {
	rest := p.After.Skip(lang.Atom | lang.Comma | lang.And)
	verb := rest.Skip(lang.Then).SkipOne().Skip(lang.Is | lang.To | lang.Then)
	noun := p.Before.Trim(lang.Comma | lang.Colon | lang.Dash)
	switch isPassive := p.opensItem() && rest.First().Is(lang.Will) && !rest.First().Is(lang.Action) && rest.Head(4).Has(lang.Is); {
	case isPassive && verb.First().Is(lang.Delete):
		return claim.Delete, true
	case isPassive && verb.First().Is(lang.Create|lang.Add):
		return claim.New, !p.Exists
	case isPassive && verb.First().Is(lang.Edit):
		return claim.Edit, true
	}
	isNewFile := noun.Last().Is(lang.File) && noun.Trim(lang.File|lang.Test).Last().Is(lang.New) && noun.Has(lang.Order)
	return claim.New, isNewFile && !p.Exists
}

func isFile(c candidate) bool { return claim.IsFileName(c.Meant) || claim.Extension(c.Meant) != "" }

// isStray reports whether a new file could be anywhere: its folder is not known, and no label or mark of its own says that it is created.
func isStray(c candidate) bool {
	isHidden := strings.HasPrefix(c.Meant, ".") && !c.opensItem()
	isSaid := isMarked(c) && (c.Before.Has(lang.Action) || c.After.Head(3).Has(lang.Action) && c.Form != claim.Prose || c.IsMarkedInside)
	isProgram := claim.IsProgram(c.Meant) && (c.isSaid || strings.Contains(c.Meant, "/") || c.Before.Has(lang.Makes) || c.After.Head(3).Has(lang.Makes))
	return !c.Exists && !c.IsRooted && (isHidden || !isSaid && !isProgram)
}

// isMadeAtRunTime reports whether it is the program that is said to make a file, as in "on exit it creates".
func isMadeAtRunTime(c candidate) bool {
	verb := c.Before.Trim(lang.Article | lang.File | lang.New).Last()
	return c.kind == Create && !isMarked(c) && !claim.IsProgram(c.Meant) && (c.Sentence.Is(lang.Runtime) || verb.Is(lang.Create) && !verb.Is(lang.Order))
}

func isOrdered(c candidate) bool {
	return c.Basis != claim.Suspected && c.Intent != claim.Evidence && c.Stance == claim.Proposed && isObjectOfOrder(c) && (claim.IsProgram(c.Meant) || c.Exists || c.States(claim.New))
}

// isObjectOfOrder reports whether a place is what the main verb of its sentence works on, and not something that this work uses.
func isObjectOfOrder(c candidate) bool {
	lead := c.Before.Outside().Trim(lang.Atom | lang.Comma | lang.And).Trim(lang.Article | lang.File | lang.Today)
	if lead.Last().Is(lang.From | lang.Of) {
		return lead.Skip(lang.Tag|lang.Then).First().Is(lang.Delete) && lead.Last().Is(lang.From)
	}
	if clause := c.Before.Skip(lang.Tag | lang.Then); clause.First().Is(lang.In) && clause.SkipOne().First() == lang.Atom && len(lead) > 2 && !lead.Last().Is(lang.In|lang.To) {
		return false // "in CLAUDE.md, update the a.rb entry"
	}
	isBracketed := c.isInBrackets() && !c.Before.Last().Is(lang.Open)
	aside := lang.With | lang.Like | lang.See | lang.Use | lang.Defined | lang.Is
	if c.Before.Has(lang.Find) { // "replace this with that in"
		aside &^= lang.With
	}
	return !isBracketed && !c.Before.Since(lang.Order).Has(aside)
}

// isWorkedIn reports whether a place is where some order is carried out, whatever its verb: "wire the route in a.go", "in a.go, make it
// round", "make `Total` (a.go:7) round".
func isWorkedIn(c candidate) bool {
	clause := c.Before.Skip(lang.Tag | lang.Then)
	verb := clause.First()
	switch last := clause.Trim(lang.Article | lang.File).Last(); {
	case len(clause) == 1 && verb.Is(lang.In):
		verb = orderAmong(c.After.Outside().Skip(lang.Atom | lang.Comma | lang.Colon | lang.Then))
	case last.Is(lang.Open) && len(clause) == 3 && clause[1] == lang.Atom:
	case !last.Is(lang.In) || !isObjectOfOrder(c) || clause.Has(lang.Comma|lang.Colon|lang.Dash):
		return false
	}
	return c.Exists && (claim.IsProgram(c.Meant) || claim.IsDocument(c.Meant)) && verb.Is(lang.Order) && !verb.Is(lang.If|lang.Like|lang.Use|lang.Test)
}

// orderAmong returns the verb that some words open with. If that is on no list, it returns a later one that edits, as in "join the
// two, and drop the error".
func orderAmong(words lang.Words) lang.Class {
	if words.First() != lang.Other || !words.SkipOne().First().Is(lang.Article|lang.Atom) {
		return words.First()
	}
	for i, word := range words {
		if word.Is(lang.Order) && word.Is(lang.Action) && words[:i].Last().Is(lang.Comma|lang.And) {
			return word
		}
	}
	return words.First()
}

// isOnlyUsed reports whether an order takes something from a place, or takes it as a model.
func isOnlyUsed(c candidate) bool {
	lead := c.Before.Trim(lang.Atom | lang.Comma | lang.And).Trim(lang.Article | lang.File | lang.Today).Last()
	isSource := lead.Is(lang.From) && !c.Before.Has(lang.Delete|lang.Move) || lead.Is(lang.To) && c.After.First().Is(lang.Has)
	return c.Intent == claim.Edit && c.Basis != claim.Stated && isSource
}
