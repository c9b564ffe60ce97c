package claim

import (
	"slices"

	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/check/lang"
)

// LeavesOpen reports whether the words around something deny it, or make it a condition, an example or one of two ways. What they say
// of the code itself leaves nothing open: "to fail if it is empty", "to take an optional limit".
func (c Context) LeavesOpen() bool {
	const near = 4
	lead := c.Before.Trim(lang.Atom | listing)
	rest := c.After.Skip(lang.Atom | listing | lang.Close)
	remark := rest.Skip(lang.Open | lang.Dash | lang.Colon | lang.Comma | lang.Then).Until(clauseEnds)
	isDenied := lead.Since(lang.Comma|lang.Dash).Tail(near).Has(lang.Not) || lead.Skip(opening).First().Is(lang.Not) ||
		remark.First().Is(lang.Not) && !remark.Has(lang.Atom) ||
		lead.Has(lang.Strike) && rest.Has(lang.Strike)
	isOneWay := c.Before.Trim(lang.Article|lang.Action|lang.In|lang.To|lang.File|lang.Open).Last().Is(lang.Or) ||
		c.After.Skip(lang.Close|lang.Open|lang.Comma).First().Is(lang.Or) || hasOtherWay(rest)
	isCondition := lead.Skip(opening|lang.Open).First().Is(lang.If) || lead.Since(lang.Comma).Skip(opening).First().Is(lang.If) || remark.First().Is(lang.If) ||
		lead.Until(lang.Comma).Last().Is(lang.If)
	return c.IsDoubted || isDenied || isOneWay || isCondition || lead.Tail(near).Has(lang.Example) || hasDoubt(c.Before) || hasDoubtAfter(c.After)
}

// hasDoubtAfter is hasDoubt for the words after a path. Once they turn to what the code is to do, as in "so that it fails only if it is
// empty", a condition is the code's.
func hasDoubtAfter(words lang.Words) bool {
	own := words.Until(lang.To | lang.Then | lang.Is)
	rest := slices.DeleteFunc(slices.Clone(words[len(own):]), func(word lang.Class) bool { return word.Is(lang.If) && !word.Is(lang.Not) })
	return hasDoubt(own) || hasDoubt(rest)
}

// hasOtherWay reports whether a remark in brackets starts with "or" or "and/or".
func hasOtherWay(words lang.Words) bool {
	for i, word := range words {
		if word.Is(lang.Open) && words[i+1:].Skip(lang.And).First().Is(lang.Or) {
			return true
		}
	}
	return false
}

// hasDoubt reports whether some words doubt that work is to be done. A word that may as well describe code, as "optional" may, counts
// only on its own or before a verb.
func hasDoubt(words lang.Words) bool {
	for i, word := range words {
		isAlone := words[:i].Last().Is(clauseEnds) && words[i+1:].First().Is(clauseEnds)
		isBeforeVerb := i+1 < len(words) && words[i+1].Is(clauseEnds|lang.Order|lang.Will|lang.Is|lang.Action) && !words[:i].Last().Is(lang.Article)
		if word.Is(lang.Maybe) && (!word.Is(lang.Other) || isAlone || isBeforeVerb) {
			return true
		}
	}
	return false
}

// excuses leaves open the change of the files that a passage is about, if it says that they may need none.
func (r *reader) excuses(p *passage) {
	isExcuse := func(s *sentence) bool { // one that orders something for some code speaks of that code
		return (!s.says.Is(lang.Atom) || !s.isProposal) && slices.ContainsFunc(s.words, func(word lang.Class) bool { return word.Is(lang.Maybe) && word.Is(lang.If) })
	}
	if !slices.ContainsFunc(p.sentences, isExcuse) || slices.ContainsFunc(p.atoms, atom.isFile) {
		return
	}
	files := p.setting.files
	if len(files) == 0 {
		files = r.section().recent
	}
	for _, index := range files {
		r.plan.Mentions[index].IsDoubted = true
	}
}

// takeBack leaves open what a section has said of names so far, if a paragraph of it has second thoughts.
func (r *reader) takeBack(paragraph doc.Span) {
	const openingBytes = 30
	own, start := r.section(), r.text[paragraph.Start:min(paragraph.End, paragraph.Start+openingBytes)]
	if own.firstOrder == len(r.plan.Orders) || !r.document.Lexicon().IsAbout(start, lang.OfSecondThoughts) {
		return
	}
	for ; own.firstOrder < len(r.plan.Orders) && r.plan.Orders[own.firstOrder].Offset < paragraph.Start; own.firstOrder++ {
		r.plan.Orders[own.firstOrder].IsDoubted = true
	}
}
