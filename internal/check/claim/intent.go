package claim

import (
	"slices"

	"github.com/groundplan/groundplan/internal/check/lang"
)

const (
	// fileWords may stand between a verb and its path, as in "create a new test file".
	fileWords = lang.Article | lang.File | lang.Test | lang.New | lang.Today
	// labelWords are all that a label such as "Files to be created or changed" is made of.
	labelWords = fileWords | lang.Action | lang.To | lang.Is | lang.Own | lang.Object | lang.And | lang.Or | lang.Will
	clauseEnds = lang.Stop | lang.Comma | lang.Colon | lang.Dash | lang.Open | lang.Close
)

// purposeAt says what is to be done to the path at an index. The surest sign counts: a mark, a label, a list, and then the verbs.
func (p *passage) purposeAt(i int, earlier []Mention) Purpose {
	a := p.atoms[i]
	after := a.after
	if i+1 < len(p.atoms) && p.atoms[i+1].sentence == a.sentence && p.atoms[i+1].isPartOfPlace() {
		after = p.atoms[i+1].after.Skip(lang.Close)
	}
	purpose, isKnown := Purpose{a.intent, Stated}, a.intent != ""
	if !isKnown {
		purpose, isKnown = markIn(after)
	}
	if isKnown {
		if after.Until(lang.Close).Has(lang.Maybe) { // "(extend, or create if absent)"
			purpose.Basis = max(purpose.Basis, Implied)
		}
		return purpose
	}
	purpose, isKnown = labelIn(a.before, after)
	previous := p.previousInList(i)
	switch {
	case isKnown:
	case previous >= 0 && earlier[previous].Intent != "":
		purpose = earlier[previous].Purpose
		if _, isMarked := markIn(p.atoms[previous].after); isMarked || p.atoms[previous].before.Last().Is(lang.New) { // that may be of one alone
			purpose.Basis = max(purpose.Basis, Implied)
		}
	case a.sentence == p.sentences[0] && a.before.Only(opening) && p.setting.purpose.Intent != "":
		purpose = p.setting.purpose
	default:
		purpose = purposeOfVerbs(a.before, after, p.setting.stance)
	}
	isUnsure := a.sentence.says.Is(lang.Maybe|lang.Example) || a.before.Last().Is(lang.Or) || after.Skip(lang.Open).First().Is(lang.Or)
	if isUnsure && purpose.Intent != "" {
		purpose.Basis = max(purpose.Basis, Implied)
	}
	return purpose
}

// isPartOfPlace reports whether an atom belongs to the path before it, as its lines or its link's target.
func (a atom) isPartOfPlace() bool {
	return a.kind == linesAtom && a.gap.Only(betweenPathAndLines) || a.form == LinkTarget && len(a.gap) == 0
}

// previousInList returns the index of the path that the one at an index is listed after, or -1. Remarks in brackets may part them.
func (p *passage) previousInList(i int) int {
	a := p.atoms[i]
	for j := i - 1; j >= 0 && a.at-p.atoms[j].at < reach; j-- {
		if p.atoms[j].kind == pathAtom && p.words[p.atoms[j].at+1:a.at].Outside().Only(listing) && !a.gap.Last().Is(lang.Open) &&
			(a.gap.Last().Is(listing) || j == i-1 && a.form == LinkTarget) {
			return j
		}
	}
	return -1
}

// purposeOfWords returns what some words of a label or a mark say.
func purposeOfWords(words lang.Words) Purpose {
	says := words.Union()
	switch {
	case says.Is(lang.Makes) && says.Is(lang.Edit|lang.Delete), says.Is(lang.Edit) && says.Is(lang.Delete):
		return Purpose{New, Suspected}
	case says.Is(lang.Makes) && says.Is(lang.Test) && !says.Is(lang.File): // new tests may go into an old file
		return Purpose{New, Suspected}
	case says.Is(lang.Create | lang.New):
		return Purpose{New, Stated}
	case says.Is(lang.Add):
		return Purpose{New, Implied}
	case says.Is(lang.Delete):
		return Purpose{Delete, Stated}
	}
	return Purpose{Edit, Stated}
}

// markIn reads the words after a path for a mark such as "(new)" or "— delete".
func markIn(after lang.Words) (purpose Purpose, isMarked bool) {
	after = after.Skip(lang.Close)
	mark := after.SkipOne().Until(clauseEnds)
	switch {
	case after.First().Is(lang.Open) && after.SkipOne()[len(mark):].First().Is(lang.Colon) && mark.Has(lang.New): // "(new: two keys)"
	case after.First().Is(lang.Open|lang.Dash|lang.Colon) && mark.Has(lang.Action) && mark.Only(labelWords) && !mark.Has(lang.Today) &&
		(!mark.First().Is(lang.Add) || mark.SkipOne().Only(lang.Where|lang.Action|listing)): // "add a new page" puts one into the file
		purpose = purposeOfWords(mark)
		if purpose.Basis == Implied { // "(add)" may as well mean that the file is added to
			purpose.Basis = Suspected
		}
		return purpose, true
	case after.First().Is(lang.Open) && after.SkipOne().Head(2).Has(lang.Create|lang.New) && !mark.Has(lang.Atom|lang.Thing|lang.Today|lang.Add):
		return Purpose{New, Implied}, true // (new adapter, about 40 lines)
	}
	return purpose, false
}

// labelIn reads the words before a path for a label such as "Create:" or "update the file".
func labelIn(before, after lang.Words) (purpose Purpose, isLabelled bool) {
	words := before.Trim(lang.Colon | lang.Close | lang.Dash)
	label := words.Since(clauseEnds | lang.Atom).Skip(opening)
	isOrder := label.Has(lang.Order|lang.New) && !words[:len(words)-len(label)].Last().Is(lang.Atom)
	isSetOff := len(words) < len(before) || len(label) == len(words.Skip(opening))
	if !label.Has(lang.Action) || !label.Only(labelWords) || label.Last().Is(lang.To) || !isOrder && !isSetOff {
		return purpose, false
	}
	purpose = purposeOfWords(label)
	// In "remove a.go from the list" and "new a.go tests" it is not the file that goes or comes.
	isOfPart := after.First().Is(lang.Thing | lang.Own | lang.Within | lang.From | lang.Edit)
	switch {
	case purpose.Intent == Delete && after.First().Is(lang.From):
		return purpose, false
	case purpose.Intent == Delete && isOfPart:
		return Purpose{Edit, Implied}, true
	case purpose.Intent == New && isOfPart && !after.First().Is(lang.From), label.First().Is(lang.Article), label.Has(lang.Vague) && !isOrder:
		purpose.Basis = max(purpose.Basis, Implied)
	}
	return purpose, true
}

// purposeOfHeading reads a heading, a column's name or a line for what happens to the paths under it.
func purposeOfHeading(words lang.Words) (purpose Purpose, isLabel bool) {
	words = words.Outside().Skip(lang.Tag).Trim(lang.Colon)
	others := words.Skip(labelWords).Trim(labelWords)
	if !words.Has(lang.Action) || len(others) > 1 || len(others) == 1 && (!words.Has(lang.File) || others.Has(lang.Atom)) {
		return purpose, false
	}
	purpose = purposeOfWords(words)
	// "New" may head a list of features, and "Changed files" one with new files too.
	if words.Has(lang.Vague) || purpose.Intent == New && !words.Has(lang.File|lang.Create) {
		purpose.Basis = max(purpose.Basis, Implied)
	}
	return purpose, true
}

// purposeOfVerbs reads a path's sentence, whether its verbs come before the path or after it.
func purposeOfVerbs(before, after lang.Words, stance Stance) Purpose {
	clause := before.Since(lang.Comma | lang.Dash).Trim(lang.Open | lang.Colon)
	lead := clause.Trim(lang.Article | lang.File | lang.Today)
	rest := after.Skip(lang.Close | lang.File)
	verb := rest.Skip(lang.Object | lang.Is | lang.Article | lang.Within)
	beyond := verb.SkipOne().Skip(lang.Action | lang.Is | lang.File)
	isPlaceOfChange := lead.Last().Is(lang.In|lang.To|lang.From|lang.Of) || rest.First().Is(lang.Within|lang.Own)
	isOrderedAfter := rest.Outside().First().Is(lang.Comma|lang.Colon|lang.Dash) && rest.Outside().SkipOne().First().Is(lang.Order)
	switch {
	case clause.Has(lang.Not) || beyond.First().Is(lang.Not), clause.Has(lang.About) && verb.First().Is(lang.Vague): // "after any a.go change"
	case rest.First().Is(lang.Object) && verb.First().Is(lang.Action) && verb.Head(2).Has(lang.Order): // a.go を作成する
		return purposeOfWords(verb.Head(1))
	case verb.First().Is(lang.Action) && beyond.First().Is(clauseEnds|lang.And) && (!isPlaceOfChange || verb.First().Is(lang.Create)):
		purpose := purposeOfWords(verb.Head(1))
		if !verb.First().Is(lang.Order) || !verb.First().Is(lang.Create) || !before.Only(opening|lang.Article|lang.File) { // a.go is new
			purpose.Basis = Implied
		}
		return purpose
	case lead.Last().Is(lang.Move) && !lead.Last().Is(lang.Like) && lead.Last().Is(lang.Order), rest.First().Is(lang.Object) && after.Has(lang.Move):
		return Purpose{Delete, Implied}
	case makesNext(clause) && (!before.Last().Is(lang.Open) || clause.Has(lang.Create|lang.New)),
		lead.Last().Is(lang.To) && before.Has(lang.Move), rest.First().Is(lang.Within) && verb.First().Is(lang.Move):
		return Purpose{New, Implied}
	case before.Last().Is(lang.Arrow), lead.Skip(opening).Only(lang.Test|lang.Other) && lead.Has(lang.Test) && before.Last().Is(lang.Colon):
		return Purpose{New, Suspected}
	case clause.Tail(3).Has(lang.Like | lang.See): // it is only the model
	case lead.Last().Is(lang.Edit) && lead.Last().Is(lang.Order),
		isPlaceOfChange && (before.Skip(opening).First().Is(lang.Action) && isOrder(before) || isVerbLast(rest)),
		isOrderedAfter && rest.Outside().SkipOne().First().Is(lang.Action|lang.Move) && (before.Only(opening) || isFileLabel(before)):
		return Purpose{Edit, Implied}
	case stance == Proposed && isFileLabel(before) && before.Last().Is(lang.Colon):
		return Purpose{New, Suspected}
	}
	return Purpose{}
}

// makesNext reports whether a clause ends as "create the handler in", "a new module at" and "add a script named" do.
func makesNext(clause lang.Words) bool {
	const longestObject = 5
	object := clause.Since(lang.Makes)
	verb := clause[:len(clause)-len(object)]
	switch {
	case len(verb) == 0 || object.Has(lang.Like|lang.See|lang.From|lang.Of|lang.With|lang.Today):
		return false
	case verb.Tail(3).Has(lang.Create):
		return object.Last().Is(lang.In|lang.To|lang.Named) || len(object) < longestObject && !object.Has(lang.Atom|lang.In)
	}
	noun := object.Trim(lang.In | lang.Named)
	return len(object) < longestObject && (noun.Last().Is(lang.File) || len(object) == 0 || object.Last().Is(lang.Named))
}

// isVerbLast reports whether the words after a place go on to an order that does something there. Where verbs come last, they are
// all words of the future too.
func isVerbLast(after lang.Words) bool {
	return !after.Has(lang.Not) && slices.ContainsFunc(after.Until(lang.Comma), func(word lang.Class) bool {
		return word.Is(lang.Action) && word.Is(lang.Order) && word.Is(lang.Will)
	})
}

// isFileLabel reports whether the words before a path make it the file to work on, as "File:" and "In" do.
func isFileLabel(before lang.Words) bool {
	label := before.Skip(opening).Trim(lang.Colon)
	return len(label) > 0 && label.Only(lang.Where|lang.Edit|lang.In)
}
