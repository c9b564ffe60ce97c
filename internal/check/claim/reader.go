package claim

import (
	"cmp"
	"slices"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"

	"github.com/groundplan/groundplan/internal/check/doc"
	"github.com/groundplan/groundplan/internal/check/lang"
	"github.com/groundplan/groundplan/internal/repo/source"
)

// extractors each find one kind of claim in a passage. A later one may add to the mentions of an earlier one.
var extractors = []func(*reader, *passage){
	(*reader).commits, (*reader).places, (*reader).arguments, (*reader).ties, (*reader).names, (*reader).orders, (*reader).excuses,
	(*reader).inlineCommands, (*reader).values, (*reader).usages, (*reader).bridges, (*reader).needs, (*reader).unnamedTests,
}

// mostFiles is how many files a passage or a section is taken to be about.
const mostFiles = 6

// reader reads one text, block by block.
type reader struct {
	plan     *Plan
	document *doc.Document
	number   int
	site     Site
	// text is the document's without the notes of successors. In prose, the syntax of links and HTML is blanked out too.
	text  string
	prose []byte

	sections []section
}

// section is what a heading says of all that stands under it.
type section struct {
	level int
	setting
	// recent are mentions of the last files that were named under it, the latest first.
	recent []int
	// firstOrder is the index of the first of the plan's orders that is under it, and has not been taken back.
	firstOrder int
}

// setting is what a block inherits from the headings, labels and list items above it.
type setting struct {
	// purpose is for a path that opens a passage.
	purpose Purpose
	stance  Stance
	// These are as in Context.
	isAside, isDoubted, isInRowOfChange bool
	// isOutcome says that it tells how things are to be once the work is done.
	isOutcome bool
	// listedVerb is lang.Rename or lang.Delete below a lead such as "Rename these:", whose items then need no verb of their own.
	listedVerb lang.Class
	// files are mentions of those that the section or the item is about.
	files []int
}

func (r *reader) at(offset int) At { return At{r.number, r.document.LineAt(offset), offset} }

func (r *reader) section() *section { return &r.sections[len(r.sections)-1] }

// within returns a setting with what it does not say itself taken from the section.
func (r *reader) within(inner setting) setting {
	outer := r.section().setting
	if inner.files == nil {
		inner.files = outer.files
	}
	return setting{
		purpose: cmp.Or(inner.purpose, outer.purpose), stance: cmp.Or(inner.stance, outer.stance), files: inner.files,
		isAside: inner.isAside || outer.isAside, isDoubted: inner.isDoubted || outer.isDoubted, isOutcome: r.section().isOutcome,
		listedVerb: inner.listedVerb,
	}
}

func (r *reader) blocks(parent ast.Node, inherited setting) {
	var lead *passage // the passage just before the present block, if there is one
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		var read *passage
		switch node := node.(type) {
		case *ast.Heading:
			read = r.heading(node)
		case *ast.Paragraph, *ast.TextBlock, *ast.LinkReferenceDefinition:
			read = r.read(r.inline(node), doc.Extent(node), r.within(inherited))
			r.noteSubjects(read)
			r.takeBack(doc.Extent(node))
		case *ast.FencedCodeBlock:
			r.codeBlock(node, lead, r.within(inherited))
		case *ast.List:
			under := lead.passedOn(inherited)
			for item := node.FirstChild(); item != nil; item = item.NextSibling() {
				r.blocks(item, under)
			}
		case *east.Table:
			r.table(node, r.within(lead.passedOn(inherited)))
		case *ast.Blockquote:
			r.blocks(node, inherited)
		case *ast.HTMLBlock:
			if doc.FileMarkedBy(string(node.Lines().Value(r.document.Source))) != "" { // which is under no heading of the file before
				r.sections = r.sections[:1]
			}
			r.silenceNext(node)
			read = lead
		}
		lead = read
	}
}

// read finds the claims of a paragraph, a heading or a cell.
func (r *reader) read(atoms []atom, whole doc.Span, within setting) *passage {
	p := r.newPassage(atoms, whole, within)
	for _, extract := range extractors {
		extract(r, p)
	}
	return p
}

func (r *reader) heading(heading *ast.Heading) *passage {
	for len(r.sections) > 1 && r.section().level >= heading.Level {
		r.sections = r.sections[:len(r.sections)-1]
	}
	outer, whole := r.section().setting, doc.Extent(heading)
	outer.files = slices.Clip(outer.files)
	r.sections = append(r.sections, section{level: heading.Level, firstOrder: len(r.plan.Orders)})
	atoms := r.inline(heading)
	words, within := r.wordsAround(atoms, whole), outer
	isAbout := func(topic lang.Topic) bool { return r.document.Lexicon().IsAbout(words, topic) }
	switch {
	case lang.StepNumber().MatchString(words):
		within.stance = Proposed
	case isAbout(lang.OfToday):
		within.stance = Current
	case isAbout(lang.OfChange):
		within.stance = Proposed
	}
	within.stance, within.isAside = max(within.stance, Unclear), within.isAside || isAbout(lang.OfAside)
	says := r.document.Lexicon().Append(nil, words)
	within.isDoubted = within.isDoubted || hasDoubt(says) || says.Since(lang.Open).Has(lang.If) && says.Last().Is(lang.Close) ||
		isAbout(lang.OfUnplanned) && !lang.StepNumber().MatchString(words)
	title := r.read(atoms, whole, within)
	own := title.passedOn(within)
	if heading.Level == 1 { // a title is over everything, so it says nothing
		own = setting{purpose: own.purpose}
	}
	own.isOutcome = heading.Level > 1 && (outer.isOutcome || isAbout(lang.OfOutcome))
	r.section().setting = own
	return title
}

// wordsAround returns the prose of a passage without its atoms.
func (r *reader) wordsAround(atoms []atom, whole doc.Span) string {
	var words []byte
	for _, a := range atoms {
		words = append(append(words, r.prose[min(whole.Start, a.place.Start):a.place.Start]...), ' ')
		whole.Start = max(whole.Start, a.place.End)
	}
	return string(append(words, r.prose[min(whole.Start, whole.End):whole.End]...))
}

// noteSubjects adds the files that a passage labels as those to work on to its section.
func (r *reader) noteSubjects(p *passage) {
	own := r.section()
	for _, a := range p.atoms {
		if a.isFile() && len(own.files) < mostFiles && isFileLabel(a.before) {
			own.files = append(own.files, a.mentions[0])
		}
	}
}

// guess returns a mention of the file that some lines or some code are likeliest to be of. Those that are named are in order of
// likelihood. Otherwise it is one that the item or the section is about, or else one that the section has named.
func (r *reader) guess(named []int, within setting) (m Mention, exists bool) {
	var files []Mention
	recent, favourites := r.section().recent, 0
	if len(named) == 0 && len(within.files) > 1 && len(recent) > 0 && recent[0] > slices.Max(within.files) {
		named = recent[:1] // a step has turned to one of its task's files
	}
	for _, group := range [][]int{named, within.files, recent} {
		for _, index := range group {
			file := r.plan.Mentions[index]
			if !slices.ContainsFunc(files, func(other Mention) bool { return source.Base(other.Path) == source.Base(file.Path) }) {
				files = append(files, file)
			}
		}
		favourites = cmp.Or(favourites, len(files))
	}
	if len(files) == 0 {
		return m, false
	}
	m = Mention{Path: files[0].Path, PathAt: files[0].PathAt, Style: files[0].Style, Purpose: files[0].Purpose, Naming: Guessed}
	if favourites > 1 && len(named) == 0 {
		m.Naming, m.Purpose = AnyOf, Purpose{}
	}
	for _, other := range files[1:min(len(files), mostFiles)] {
		m.OrPaths = append(m.OrPaths, other.Path)
	}
	return m, true
}

// add records a mention for each path and range, and returns their indexes.
func (r *reader) add(m Mention, paths []string, ranges []numbers) (added []int) {
	if len(ranges) == 0 {
		ranges = []numbers{{LineRange: m.Lines, startAt: m.StartAt, endAt: m.EndAt}}
	}
	if len(paths) > 1 && len(paths)*len(ranges) > maxAlternatives || len(ranges)*len(paths[0]) > maxListedBytes {
		return nil
	}
	m.Text, m.Line, m.Intent = r.number, r.document.LineAt(m.Place.Start), cmp.Or(m.Intent, Evidence)
	for _, m.Path = range paths {
		for _, n := range ranges {
			m.Lines, m.StartAt, m.EndAt = n.LineRange, n.startAt, n.endAt
			added, r.plan.Mentions = append(added, len(r.plan.Mentions)), append(r.plan.Mentions, m)
		}
	}
	return added
}
